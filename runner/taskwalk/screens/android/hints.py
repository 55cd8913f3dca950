"""Tells a field's hint from its content, on a phone whose tree gives both as the same text."""

from collections import Counter
from collections.abc import Sequence

from taskwalk.screens.phone.phone import View
from taskwalk.ui.text import undecorated

Key = tuple[str, str, int]


class Hints:
    def __init__(self) -> None:
        self._first: dict[Key, str] = {}
        """What each field showed before anything was typed, which may be its hint."""
        self._known: set[tuple[Key, str]] = set()
        self._typed: set[str] = set()
        self._has_erased = False

    def erased(self) -> None:
        self._has_erased = True

    def wrote(self, text: str) -> None:
        self._has_erased = False
        self._typed.add(text)

    def apply(self, fields: Sequence[View], page: str) -> None:
        seen: Counter[str] = Counter()
        for field in fields:
            key, text = (page, field.test_id, seen[field.test_id]), field.value or ""
            seen[field.test_id] += 1
            is_ours = text in self._typed
            is_emptied = self._has_erased and "focused" in field.states
            names_it = undecorated(text) and undecorated(text) in _names(field)
            if not is_ours and (is_emptied or names_it):
                self._known.add((key, text))
            if (key, text) in self._known:
                field.value, self._first[key] = "", text
            elif not is_ours and ("focused" not in field.states or not self._typed):
                self._first[key] = text
            field.placeholder = self._first.get(key, "")
        self._has_erased = False


def _names(field: View) -> set[str]:
    words = field.test_id.replace("-", "_").split("_")
    return {undecorated(one) for one in (field.name, field.test_id, *words)}
