"""The errors whose text is written for users, and is shown without a traceback."""

import sys
from collections.abc import Iterable


class TaskwalkError(Exception):
    """Something that taskwalk can explain: the message names the place and the fix."""


class UsageError(TaskwalkError):
    """Wrong usage or settings. Nothing runs, and the exit status is 2."""


class UnreadableFile(TaskwalkError):
    """A file that can't be read as a task. It costs one `error`; its neighbours run."""


class StepError(TaskwalkError):
    """taskwalk could not carry a step out or could not judge it: the outcome `error`."""


class StepFailure(AssertionError):
    """The app did not do what a step of a `Session` expects: the outcome `failed`."""


# A traceback then shows the name by which a program may import them.
for _public in (TaskwalkError, StepError, StepFailure):
    _public.__module__ = "taskwalk"


def capitalised(text: str) -> str:
    """Leaves an address, a path and the product's name as they are."""
    first = text.partition(" ")[0]
    return text[:1].upper() + text[1:] if first.isalpha() and first != "taskwalk" else text


def ended(text: str) -> str:
    """With one full stop, unless it is a question."""
    return text if text.endswith("?") else f"{text.rstrip('.')}."


def install_command(extra: str) -> str:
    """With this very Python, since the `pip` on the path is another's where pipx installed it."""
    python = f'"{sys.executable}"' if " " in sys.executable else sys.executable
    return f'{python} -m pip install "taskwalk[{extra}]"'


def did_you_mean(word: str, known: Iterable[str]) -> str:
    """A sentence that offers the nearest known word, with a space in front, or nothing."""
    from rapidfuzz import fuzz, process

    best = process.extractOne(
        word, list(known), scorer=fuzz.ratio, processor=str.casefold, score_cutoff=70
    )
    return f' Did you mean "{best[0]}"?' if best else ""
