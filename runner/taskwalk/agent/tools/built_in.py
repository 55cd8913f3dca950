"""The tools that every task has. Their descriptions are short, as every request carries them."""

import codecs
import io
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from PIL import Image

from taskwalk.agent.tools import Tool
from taskwalk.agent.tools.fence import Fence
from taskwalk.errors import StepError

FILES = "files"
"""Tools write only here, inside the task's folder of the run, so they can't replace a report."""

_MOST_BYTES_READ = 1_000_000
_MOST_NAMES = 200
_PICTURES = (".png", ".jpg", ".jpeg", ".gif", ".webp", ".bmp")


@dataclass(frozen=True)
class Desktop:
    """What the tools may reach of a desktop. The default serves for listing the tools."""

    windows: Callable[[], Sequence[str]] = tuple
    processes: Callable[[], Sequence[str]] = tuple
    focus: Callable[[str], object] = str
    """Takes a window's title, and goes through the guards as any action does."""


@dataclass
class Desk:
    """What the built-in tools may reach of one task."""

    task_folder: Path
    out_folder: Path
    """The task's folder inside the run's. It need not exist yet."""
    screenshot: Callable[[], Image.Image | None]
    mask: Callable[[str], str]
    say: Callable[[str], None]
    note: Callable[[str, str], None]
    """Takes a finding's name and value."""
    files: list[Path] = field(default_factory=list)
    """What the tools wrote, each once, under `out_folder`."""
    desktop: Desktop | None = None


def builtin_tools(desk: Desk) -> dict[str, Tool]:
    rows = _TOOLS | (_DESKTOP_TOOLS if desk.desktop else {})
    return {name: _Builtin(desk, name, *row) for name, row in rows.items()}


class _Builtin(Tool):
    def __init__(
        self, desk: Desk, name: str, work: Callable[..., object], takes: str, description: str
    ) -> None:
        names = takes.split()
        schema: dict[str, object] = {
            "type": "object",
            "properties": {one.rstrip("?"): {"type": "string"} for one in names},
            "additionalProperties": False,
        }
        if required := [one for one in names if not one.endswith("?")]:
            schema["required"] = required
        # The others carry, or lead to, what a model made of one night's screen.
        super().__init__(
            name, description, schema, is_cacheable=work in (_save_screenshot, _focus_window)
        )
        self._desk = desk
        self._work = work

    def __call__(self, **arguments: Any) -> object:
        try:
            return self._work(self._desk, **arguments)
        except OSError as error:
            # Its own text would tell a model where on the disk the folder is.
            raise StepError(f"{error.strerror or 'the file is damaged'}.") from error


def _task_folder(desk: Desk) -> Fence:
    return Fence(desk.task_folder.resolve(), "the task's folder")


def _workspace(desk: Desk) -> Fence:
    return Fence(desk.out_folder.resolve() / FILES, "the workspace")


def _read_file(desk: Desk, path: str) -> str | Image.Image:
    file = _task_folder(desk).path(path)
    # Also true of a pipe, which would wait for a writer for ever.
    if not file.is_file():
        raise StepError(f'there is no file "{path}" in the task\'s folder.')
    if file.suffix.lower() in _PICTURES:
        with Image.open(file, formats=("PNG", "JPEG", "GIF", "WEBP", "BMP")) as picture:
            return picture.copy()
    with file.open("rb") as stream:
        data = stream.read(_MOST_BYTES_READ)
    text = _decoded(data)
    if "\0" in text or text.startswith("%PDF-"):
        raise StepError(f'"{path}" is neither plain text nor a picture.')
    return text.replace("\r\n", "\n") or "The file is empty."


def _decoded(data: bytes) -> str:
    if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return data.decode("utf-16", "replace")
    try:
        # Piece by piece, as the limit may have cut the last character in two.
        decoder = codecs.getincrementaldecoder("utf-8-sig")()
        return decoder.decode(data, final=len(data) < _MOST_BYTES_READ)
    except UnicodeDecodeError:
        return data.decode("cp1252", "replace")


def _list_files(desk: Desk, path: str = "") -> str:
    return _listing(_task_folder(desk), path)


def _list_workspace(desk: Desk, path: str = "") -> str:
    return _listing(_workspace(desk), path)


def _listing(fence: Fence, path: str) -> str:
    folder = fence.path(path)
    if folder != fence.root and not folder.is_dir():
        raise StepError(f'there is no folder "{path}" in {fence.called}.')
    return _lines(list(fence.names(folder)) if folder.is_dir() else [], "files")


def _lines(names: list[str], what: str) -> str:
    if len(names) > _MOST_NAMES:
        names[_MOST_NAMES:] = [f"… and {len(names) - _MOST_NAMES:,} more"]
    return "\n".join(names) or f"There are no {what}."


def _write_file(desk: Desk, path: str, text: str) -> str:
    return _write(desk, path, desk.mask(text).encode("utf-8", "replace"))


def _save_screenshot(desk: Desk, name: str = "") -> str:
    picture = desk.screenshot()
    if picture is None:
        raise StepError("there is no screen to take a picture of.")
    if not name:
        taken = {file.name for file in desk.files}
        names = (f"screenshot-{number}.png" for number in range(1, len(taken) + 2))
        name = next(one for one in names if one not in taken)
    data = io.BytesIO()
    picture.save(data, "PNG")
    return _write(desk, name if name.lower().endswith(".png") else f"{name}.png", data.getvalue())


def _write(desk: Desk, name: str, data: bytes) -> str:
    fence = _workspace(desk)
    file = fence.path(desk.mask(name))
    if file == fence.root or file.is_dir():
        raise StepError(f'"{name}" is a folder. Name a file.')
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_bytes(data)
    inside = file.relative_to(fence.root)
    if (written := desk.out_folder / FILES / inside) not in desk.files:
        desk.files.append(written)
    return f"Saved {inside.as_posix()}."


def _print(desk: Desk, text: str) -> None:
    desk.say(desk.mask(text))


def _note(desk: Desk, name: str, value: str) -> None:
    desk.note(desk.mask(name), desk.mask(value))


def _list_windows(desk: Desk) -> str:
    assert desk.desktop
    return _lines(list(desk.desktop.windows()), "windows")


def _list_processes(desk: Desk) -> str:
    assert desk.desktop
    return _lines(list(desk.desktop.processes()), "processes")


def _focus_window(desk: Desk, title: str) -> str:
    assert desk.desktop
    if not title.strip():
        raise StepError("give the window's title.")
    desk.desktop.focus(title)
    return "It is in front."


# A name that ends with `?` may be left out.
_TOOLS: dict[str, tuple[Callable[..., object], str, str]] = {
    "read_file": (_read_file, "path", "Read a text file or picture in the task's folder."),
    "list_files": (_list_files, "path?", "List the task's folder."),
    "list_workspace": (_list_workspace, "path?", "List the files saved for the report."),
    "write_file": (_write_file, "path text", "Save a text file for the report."),
    "save_screenshot": (_save_screenshot, "name?", "Save a screenshot for the report."),
    "print": (_print, "text", "Print to the console."),
    "note": (_note, "name value", "Note a finding for the report."),
}
_DESKTOP_TOOLS: dict[str, tuple[Callable[..., object], str, str]] = {
    "list_windows": (_list_windows, "", "List the titles of the open windows."),
    "list_processes": (_list_processes, "", "List the programs that are running."),
    "focus_window": (_focus_window, "title", "Bring a window to the front, to work in it."),
}
