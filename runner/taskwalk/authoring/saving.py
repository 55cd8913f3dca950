"""Writes steps into a task folder as a file that reads back as just those steps."""

import json
import os
import re
import uuid
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from pathlib import Path

import yaml

from taskwalk.errors import StepError, UnreadableFile, UsageError
from taskwalk.language.understand import Wording, lines_of
from taskwalk.plan.declared import BadSetting
from taskwalk.plan.listing import nearly_special, special_name
from taskwalk.plan.model import Step
from taskwalk.plan.readers import reader_for
from taskwalk.plan.readers.reading import Reading
from taskwalk.secrets import MASK, Secrets

_LONGEST_NAME = 60
LOGIN_IN_ADDRESS = re.compile(r"(://[^/\s:@]*:)(?!\$\{[^{}]*\}@)([^/\s@]+)@")
_TAKEN_BY_WINDOWS = re.compile(r"con|prn|aux|nul|com\d|lpt\d")


class Exists(UsageError):
    def __init__(self, path: Path) -> None:
        message = "{file} exists already. Choose another name."
        super().__init__(message.format(file=path.name))
        self.path = path


def stem_for(name: str) -> str:
    """A file's name without its ending, which every system takes and every run reads as a task."""
    words = re.findall(r"[^\W_]+", re.sub(r"\.(?:md|json)$", "", name.strip().lower()))
    stem = "_".join(words)[:_LONGEST_NAME].rstrip("_")
    if not stem:
        raise UsageError("A task's name needs a letter or a digit.")
    file = Path(f"{stem}.md")
    is_special = special_name(file) or nearly_special(file) or re.match(r"read_?me", stem)
    is_taken = is_special or stem == "context" or _TAKEN_BY_WINDOWS.fullmatch(stem)
    return f"task_{stem}" if is_taken else stem


def existing(folder: Path, name: str) -> Path | None:
    """The file, in a format that is written here, that saving under this name would replace."""
    names = {f"{stem_for(name)}{suffix}" for suffix in _WRITERS}
    listed = sorted(folder.iterdir()) if folder.is_dir() else ()
    return next((one for one in listed if one.name.casefold() in names), None)


def spells_login(text: str) -> bool:
    """Whether it has an address with a password in it."""
    return bool(LOGIN_IN_ADDRESS.search(text))


def url_from(folder: Path, url: str, project: Path) -> str:
    """A folder of pages is named from the project, and a task names it from its own place."""
    if not url or "://" in url or not os.path.exists(site := project / url):  # noqa: PTH110
        return url
    return way_to(site, folder)


def way_to(path: Path, start: Path) -> str:
    """Absolute only where it is on another drive."""
    try:
        return Path(os.path.relpath(path, start)).as_posix()
    except ValueError:
        return path.as_posix()


def as_steps(sentences: Iterable[str]) -> list[Step]:
    """A literal check that follows an action becomes its expected result."""
    steps: list[Step] = []
    for text in sentences:
        if steps and not steps[-1].expected and _is_check(text) and not _is_check(steps[-1].action):
            steps[-1] = Step(steps[-1].action, text)
        else:
            steps.append(Step(text))
    return steps


def _is_check(text: str) -> bool:
    return all(one.meaning and one.is_claim for one in lines_of(Wording().step(text)))


def save_task(
    folder: Path,
    name: str,
    steps: Sequence[Step],
    *,
    secrets: Secrets,
    title: str = "",
    front_matter: Mapping[str, object] | None = None,
    overwrite: bool = False,
) -> Path:
    """As Markdown, or as JSON where Markdown would change a word. Raises `UsageError`."""
    title, settings = " ".join((title or name).split()), dict(front_matter or {})
    if not steps:
        raise UsageError("There are no steps to save.")
    if (old := existing(folder, name)) and not overwrite:
        raise Exists(old)
    texts = [title, json.dumps(settings), *(f"{one.action}\n{one.expected}" for one in steps)]
    if any(secrets.shows(re.sub(r"\$\{[^{}]*\}", " ", one)) or MASK in one for one in texts):
        raise UsageError("That would write a secret into the file. Use ${secret:NAME} for it.")
    for suffix, write in _WRITERS.items():
        path = old if old and old.suffix.lower() == suffix else folder / f"{stem_for(name)}{suffix}"
        data = write(title, steps, settings).encode(errors="replace")
        if _reads_back(path, data, title, steps):
            write_file(path, data, overwrite=path == old)
            if old and old != path:
                old.unlink()
            return path
    raise UsageError("These steps can't be saved, because the file would not read back the same.")


def _markdown(title: str, steps: Sequence[Step], settings: Mapping[str, object]) -> str:
    head = yaml.safe_dump(json.loads(json.dumps(settings)), allow_unicode=True, sort_keys=False)
    lines = [f"---\n{head}---"] * bool(settings) + [f"# {title}", ""]
    for number, step in enumerate(steps, 1):
        expected = step.expected.splitlines()
        lines.append(f"{number}. {step.action or expected.pop(0)}")
        lines += (f"{' ' * len(f'{number}. ')}Expected: {one}" for one in expected)
    return "\n".join(lines) + "\n"


def _json(title: str, steps: Sequence[Step], settings: Mapping[str, object]) -> str:
    pairs = ({"action": one.action, "expected": one.expected} for one in steps)
    listed = [{key: text for key, text in pair.items() if text} for pair in pairs]
    whole = {"name": title, **settings, "steps": listed}
    return json.dumps(whole, indent=2, ensure_ascii=False) + "\n"


_WRITERS: dict[str, Callable[[str, Sequence[Step], Mapping[str, object]], str]] = {
    ".md": _markdown,
    ".json": _json,
}


def _reads_back(path: Path, data: bytes, title: str, steps: Sequence[Step]) -> bool:
    with suppress(UnreadableFile, BadSetting, StepError):
        cases = reader_for(path).read_cases(data, Reading(file=path, root=path.parent))
        if len(cases) == 1 and (path.suffix != ".md" or cases[0].title == title):
            return _said(cases[0].steps) == _said(steps) and not cases[0].preconditions
    return False


def _said(steps: Sequence[Step]) -> list[tuple[str, bool, bool]]:
    """A reader may pair a check with the action before it, and it means the same there."""
    return [
        (text, line.is_claim, step.optional)
        for step in steps
        for line in lines_of(Wording().step(step.action, step.expected))
        for text in line.text.split("\n")
    ]


def write_file(path: Path, data: bytes, *, overwrite: bool) -> None:
    """All of it or nothing. Raises `Exists`, or another `UsageError`."""
    draft = path.with_name(f".{uuid.uuid4().hex}.tmp")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with draft.open("xb") as stream:
            stream.write(data)
            stream.flush()
            os.fsync(stream.fileno())
        if not overwrite:
            try:
                path.touch(exist_ok=False)  # Of two who save at once, only one gets the name.
            except FileExistsError:
                raise Exists(path) from None
        draft.replace(path)
    except OSError as error:
        message = "{file} could not be written: {cause}."
        raise UsageError(message.format(file=path, cause=error.strerror)) from None
    finally:
        with suppress(OSError):
            draft.unlink()
