"""Committed recordings hold canonical sentences, which must mean the same in every release.

So `canonical.txt` only grows. A line of it may change where a class or a field is renamed, and
never in its sentence or in what that means.
"""

from dataclasses import fields, is_dataclass
from pathlib import Path
from typing import get_args

import pytest

from taskwalk.language.grammar import parse
from taskwalk.language.printer import sentence
from taskwalk.ui import actions as a
from taskwalk.ui import checks as c
from taskwalk.ui.target import Kind, Target

LINES = Path(__file__).with_name("canonical.txt").read_text("utf-8").splitlines()
PINNED = [tuple(line.split("  ::  ")) for line in LINES]


def spelled(item):
    """As `repr`, without defaults, so that a new field changes no line."""
    if isinstance(item, tuple):
        return f"({', '.join(map(spelled, item))})"
    if not is_dataclass(item):
        return item.hex() if isinstance(item, bytes) else repr(item)
    slots = (one for one in fields(item) if getattr(item, one.name) != one.default)
    given = ", ".join(f"{one.name}={spelled(getattr(item, one.name))}" for one in slots)
    return f"{type(item).__name__}({given})"


@pytest.mark.parametrize(("text", "meaning"), PINNED, ids=range(1, len(PINNED) + 1))
def test_a_canonical_sentence_keeps_its_meaning(text, meaning):
    for names in ((), ("Name", "Save", "total")):
        assert " ".join(map(spelled, parse(text, names) or ())) == meaning, text


def test_what_the_printer_writes_today_is_pinned():
    printed = {sentence(*parse(text)) for text, _ in PINNED}

    assert printed <= {text for text, _ in PINNED}


def test_every_kind_slot_and_word_of_the_vocabulary_is_pinned():
    kinds = {*get_args(a.Instruction), *get_args(c.Quantity), c.Series, Target}
    words = (Kind, c.Relation, c.StateName, a.Gesture, a.Direction)
    wanted = [(f"{kind.__name__}(", "") for kind in kinds]
    wanted += [(f"{k.__name__}(", f"{f.name}=") for k in kinds for f in fields(k) if f.compare]
    defaults = {"", "click"}
    wanted += [(repr(word), "") for literal in words for word in {*get_args(literal)} - defaults]

    missing = [(x, y) for x, y in wanted if not any(x in one and y in one for _, one in PINNED)]

    assert not missing, "Add a line for each to canonical.txt."
