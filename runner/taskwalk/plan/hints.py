"""Warns where what the files say does not fit their settings."""

import re
from collections.abc import Iterator, Sequence

from taskwalk.plan.declared import at
from taskwalk.plan.model import Task
from taskwalk.plan.readers.prose import wording
from taskwalk.platforms import Platform

_EARLIER = re.compile(
    r"\b(?:previous|preceding|prior|last|above|earlier) (?:test(?: ?case)?|case|scenario|tc)\b"
    r"|\b(?:test(?: ?case)?|case|scenario) above\b",
    re.IGNORECASE,
)
_GOING_ON = re.compile(
    r"\b(?:continu\w+|carr\w+ on|go(?:es)? on|resum\w+|depends?|after|following|created in|"
    r"added in|left by|from the (?:previous|last))\b",
    re.IGNORECASE,
)
_PLATFORMS: dict[Platform, re.Pattern[str]] = {
    "android": re.compile(r"\b(?:android|adb|apk)\b", re.IGNORECASE),
    "ios": re.compile(r"\b(?:ios|iphone|ipad)\b", re.IGNORECASE),
    "desktop": re.compile(
        r"\b(?:desktop (?:app|application|computer|program)s?|start menu|taskbar)\b", re.IGNORECASE
    ),
    "browser": re.compile(r"\b(?:browser|web ?(?:site|app|page|shop)s?)\b", re.IGNORECASE),
}
_READ = 500


def chain_hints(tasks: Sequence[Task]) -> list[str]:
    """For one file's tasks, each of which starts clean unless it is in a chain."""
    found = list(_continuing(tasks))
    if not found:
        return []
    place, text = found[0]
    more = f", as do {len(found) - 1} more" if len(found) > 1 else ""
    message = (
        f'"{wording.excerpt(text)}" seems to go on from an earlier case{more}, but each case '
        'starts clean. Set "chain: true" if they continue one another.'
    )
    return [at(place, message)]


def _continuing(tasks: Sequence[Task]) -> Iterator[tuple[str, str]]:
    earlier: set[str] = set()
    for task in tasks:
        if task.kind == "task" and task.chain is None and not task.skip:
            place = task.steps[0].place if task.steps else ""
            said = (task.objective, *(step.action for step in task.steps[:1]))
            texts = (
                *task.preconditions,
                *(text for text in said if text and _GOING_ON.search(text)),
            )
            if text := next((text for text in texts if _names_one(text, earlier)), ""):
                yield place, text
        if task is not tasks[-1]:
            earlier.add(_key(task.metadata.get("id", "")))


def _names_one(text: str, earlier: set[str]) -> bool:
    text = wording.outside_quotes(text[:_READ])
    words = re.findall(r"\b[^\W\d_][\w.-]*+(?: \d+)?", text)
    ids = {_key(word) for word in words if any(map(str.isdigit, word))}
    ids |= {_key(number) for number in re.findall(r"(?i)\b(?:case|test|tc) ?#?(\d+)", text)}
    is_by_id = bool(_GOING_ON.search(text)) and bool(re.search(r"(?i)\btc[-_ ]?\d", text))
    return is_by_id or bool(ids & earlier or _EARLIER.search(text))


def _key(id: str) -> str:
    return re.sub(r"[\W_]+|(?<!\d)0+(?=\d)", "", id.casefold())


def platform_hints(prose: str, tasks: Sequence[Task]) -> list[str]:
    """For one rules file, and the tasks that it applies to."""
    used = {task.settings.platform for task in tasks if task.kind == "task" and not task.problem}
    named = {name: found[0] for name, words in _PLATFORMS.items() if (found := words.search(prose))}
    # Phones and desktops have browsers too.
    others = [name for name in named if name != "browser"]
    if not used or not others or used & named.keys():
        return []
    return [
        f'The rules speak of "{named[others[0]]}", but the platform is {", ".join(sorted(used))}. '
        f'Set "platform: {others[0]}" if that is meant.'
    ]
