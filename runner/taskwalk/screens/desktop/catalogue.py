"""Finds the program that an app's name stands for. No name ever reaches a shell."""

import os
import re
import shlex
import shutil
import struct
import sys
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path

from taskwalk.errors import StepError, did_you_mean
from taskwalk.screens.desktop.installed import Program, installed, registered
from taskwalk.settings import Settings

# What testers call a kind of app, and the names that Windows and macOS have for theirs.
_KINDS = {
    "text editor": ("Notepad", "TextEdit"),
    "file manager": ("File Explorer", "Finder"),
    "calculator": ("calc",),
}
_FILLERS = re.compile(r"^(?:the|an?) +| +(?:app|application|program)$", re.IGNORECASE)
_TOOLKITS = re.compile(rb"lib(?:X11|xcb|gtk|Qt\dGui|SDL|wx_|fltk|tk)[-\w.]*\.so")
_WINDOWS_GUI = 2
_NEARLY = 85


def resolve(name: str, settings: Settings) -> Program:
    """Only the settings may give a path or arguments, since a model chooses names too."""
    words = _FILLERS.sub("", name.strip())
    for known, command in settings.apps.items():
        if _key(known) in (_key(name), _key(words)):
            return _command(known, command) or _by_name(command, settings)
    if name == settings.app and (program := _command(name, name)):
        return program
    return _by_name(name, settings)


def _by_name(name: str, settings: Settings) -> Program:
    programs, words = installed(), _FILLERS.sub("", name.strip())
    key = _key(words)
    others = {_key(one) for one in _KINDS.get(words.casefold(), ())}
    searches: tuple[Callable[[], Sequence[Program]], ...] = (
        lambda: [one for one in programs if _key(one.name) in (key, _key(name))],
        lambda: _on_path(words),
        lambda: [one for one in programs if key in map(_key, one.aliases)],
        lambda: [one for one in programs if _key(one.name) in others],
        lambda: [one for other in _KINDS.get(words.casefold(), ()) for one in _on_path(other)],
        lambda: [one for one in programs if _is_pun(words, one)],
        lambda: [one for one in programs if key in map(_key, one.kinds)],
    )
    for search in searches if key else ():
        found = list({one.command: one for one in search()}.values())
        # An app's menu may have further entries that open it at some page.
        found = [one for one in found if not any(_extends(one, other) for other in found)]
        if len(found) == 1:
            return found[0]
        if found:
            names = " and ".join(sorted(f'"{one.name}"' for one in found))
            raise StepError(
                f'Several apps fit "{name}": {names}. Name one, or say in a rules file which is '
                f'meant: apps: {{"{words}": "{found[0].name}"}}'
            )
    hint = did_you_mean(words, [*settings.apps, *(one.name for one in programs)])
    raise StepError(
        f'No app called "{name}" is installed.{hint} For one that is in no menu, give its command '
        f'in a rules file: apps: {{"{words}": "path/to/program --option"}}'
    )


def _command(name: str, line: str) -> Program | None:
    """None where the line is an app's name and no command."""
    whole = Path(line).expanduser()
    if os.path.isfile(whole) and re.search(r"[/\\]", line):  # noqa: PTH113 (it may be too long)
        first, rest = line, []
    else:
        try:
            first, *rest = split(line)
        except ValueError as error:
            raise StepError(f'The command for "{name}" can\'t be read: {error}.') from error
    path = Path(first).expanduser()
    if sys.platform == "darwin" and path.suffix == ".app" and path.is_dir():
        # Without --args, `open` takes them for files.
        command = ("open", "-a", str(path.resolve()), *["--args"] * bool(rest), *rest)
        return Program(path.stem, command, hands_over=True)
    is_path = bool(re.search(r"[/\\]", first))
    # "Text Editor" is a name, also where there is a program called "text".
    if not is_path and any(_key(one.name) == _key(line) for one in installed()):
        return None
    # Python 3.11 tries Windows's endings only on a bare name.
    names = (str(path.absolute()), f"{path.absolute()}.exe") if is_path else (first,)
    if found := next(filter(None, map(shutil.which, names)), None) or registered(first):
        return Program(name, (found, *rest))
    if is_path:
        raise StepError(
            f'"{first}" is not there, or is no program. Correct the command for the app.'
        )
    return None


def split(line: str) -> list[str]:
    """A backslash is a part of a path on Windows."""
    lexer = shlex.shlex(line, posix=True)
    lexer.whitespace_split, lexer.commenters = True, ""
    if sys.platform == "win32":
        lexer.escape, lexer.quotes = "", '"'
    if words := list(lexer):
        return words
    raise ValueError("it is empty")


def _on_path(name: str) -> list[Program]:
    """A program with windows, so that "Open the shutdown app" opens nothing."""
    if not re.fullmatch(r"\w[\w.+ -]*", name):
        return []
    found = registered(name) or shutil.which(name) or shutil.which(name.lower())
    return [Program(name, (found,))] if found and _has_windows(Path(found)) else []


def _has_windows(program: Path) -> bool:
    with suppress(OSError, struct.error), program.open("rb") as file:
        start = file.read(2_000_000)
        if start.startswith(b"MZ"):
            header = struct.unpack_from("<I", start, 0x3C)[0]
            return bool(struct.unpack_from("<H", start, header + 0x5C)[0] == _WINDOWS_GUI)
        return start.startswith(b"\x7fELF") and bool(_TOOLKITS.search(start))
    return False


def _is_pun(words: str, program: Program) -> bool:
    """Many a name is a letter away from what the app says that it does."""
    from rapidfuzz import fuzz

    is_near = fuzz.ratio(_key(words), _key(program.name)) >= _NEARLY
    return is_near and _key(words)[:-2] in _key(program.about)


def _extends(one: Program, other: Program) -> bool:
    return one is not other and one.command[: len(other.command)] == other.command


def _key(name: str) -> str:
    return re.sub(r"[\W_]", "", name).casefold().removesuffix("s")
