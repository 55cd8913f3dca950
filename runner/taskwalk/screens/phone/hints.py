"""Tells a field's hint from its content, on a phone whose tree gives both as the same text."""

import re
from collections import Counter
from collections.abc import Sequence

from taskwalk.screens.phone.boxes import is_in
from taskwalk.screens.phone.phone import Point, View
from taskwalk.ui.text import undecorated

_AFFIXES = re.compile(r"^(?:edittext|edit|et|txt|input)|(?:edittext|edit|text|input|field)$")

Key = tuple[str, str, int]


class Hints:
    """Until it is known which of the two a text is, it counts as both."""

    def __init__(self) -> None:
        self._first: dict[Key, str] = {}
        """What each field showed before it was typed into."""
        self._typed: dict[Key, str] = {}
        """What it showed afterwards."""
        self._known: set[tuple[Key, str]] = set()
        self._fields: dict[Key, View] = {}
        self._shown: dict[Key, str] = {}
        self._tapped: Key | None = None
        self._focus: Key | None = None
        self._writing: Key | None = None
        self._emptied: Key | None = None

    def tapped(self, at: Point) -> None:
        """Stands in for the focus, where the tree doesn't tell it."""
        self._tapped = next((key for key, one in self._fields.items() if is_in(at, one.box)), None)

    def erased(self) -> None:
        self._emptied = self._focus

    def wrote(self) -> None:
        self._writing, self._emptied = self._focus, None

    def apply(self, fields: Sequence[View], page: str) -> None:
        seen: Counter[str] = Counter()
        keys = []
        for field in fields:
            keys.append((page, field.test_id, seen[field.test_id]))
            seen[field.test_id] += 1
        self._fields = dict(zip(keys, fields, strict=True))
        focused = (key for key, field in self._fields.items() if "focused" in field.states)
        self._focus = next(focused, self._tapped)
        if self._focus != self._writing:
            self._writing = None
        for key, field in self._fields.items():
            self._sort_out(key, field)
        self._emptied = None

    def _sort_out(self, key: Key, field: View) -> None:
        text = field.value or ""
        is_ours = key == self._writing or text == self._typed.get(key)
        is_emptied = key == self._emptied and not self._is_left_over(key, text)
        self._shown[key] = text
        if is_emptied or (not is_ours and _is_its_name(text, field)):
            self._known.add((key, text))
        if (key, text) in self._known:
            field.value, self._first[key] = "", text
        elif key == self._writing:
            self._typed[key] = text
        elif not is_ours:
            self._first[key] = text
        field.placeholder = self._first.get(key, "")

    def _is_left_over(self, key: Key, text: str) -> bool:
        """A field that kept all or a part of its content must not be taken for empty."""
        before = self._shown.get(key, "")
        if text == self._first.get(key) or not text:
            return False
        return text == self._typed.get(key) or (text != before and before.startswith(text))


def _is_its_name(text: str, field: View) -> bool:
    identifier = undecorated(field.test_id)
    names = undecorated(field.name), identifier, _AFFIXES.sub("", identifier)
    return undecorated(text) in set(names) - {""}
