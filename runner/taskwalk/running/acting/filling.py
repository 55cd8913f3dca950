"""Puts variables' values into an action or a check, and refuses one that is left with a gap."""

from collections.abc import Callable, Iterator
from dataclasses import fields, is_dataclass
from typing import TypeVar

from taskwalk.errors import StepError
from taskwalk.language import variables
from taskwalk.language.printer import sentence
from taskwalk.ui import actions as a
from taskwalk.ui.checks import Check, Every, Running, Value

T = TypeVar("T", bound=a.Action | Check)


def filled(written: T, expand: Callable[[str], str]) -> T:
    """With no text in it, the "${id}" row would be any row, and a check could not fail."""
    done = variables.fill(written, expand)
    for before, after in zip(_needed(written), _needed(done), strict=True):
        if before and not after.strip():
            raise StepError(
                f"There is nothing to look for in: {sentence(written)}. Is a variable empty?"
            )
    return done


def _needed(item: object) -> Iterator[str]:
    """Its texts, but for those that may rightly be empty."""
    if isinstance(item, str):
        yield item
    elif isinstance(item, tuple):
        for one in item:
            yield from _needed(one)
    elif is_dataclass(item) and not isinstance(item, a.UseTool):
        for slot in fields(item):
            value = getattr(item, slot.name)
            if isinstance(item, Value | Every) and slot.name == "value" and item.relation == "is":
                continue
            is_sought = isinstance(item, Check) and not isinstance(item, Running)
            if is_sought and slot.name in ("text", "other", "name", "value"):
                yield value or " "  # Even as written, 'contains ""' can't fail.
            elif not (isinstance(item, a.Type) and slot.name == "text"):
                yield from _needed(value)
