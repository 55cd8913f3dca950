"""Holds the public surface to its snapshots, which have one fact a line.

UPDATE_SURFACE=1 adds what is new to a snapshot. It never takes anything out.
"""

import os
from pathlib import Path

import pytest

HERE = Path(__file__).parent
ROOT = HERE.parents[1]
_KINDS = {str: "text", bool: "true or false", int: "number", float: "number", list: "list"}


def pinned(name, facts):
    path, facts = HERE / name, list(dict.fromkeys(facts))
    promised = path.read_text("utf-8").splitlines() if path.exists() else []
    if has_grown(path, promised, facts):
        path.write_text("".join(f"{one}\n" for one in sorted(facts)), "utf-8", newline="\n")


def has_grown(path, promised, facts):
    """Fails unless they are the same, or there are only additions and those are to be written."""
    __tracebackhide__ = True
    gone, new = sorted({*promised} - {*facts}), sorted({*facts} - {*promised})
    lines = "".join([*(f"\n- {one}" for one in gone), *(f"\n+ {one}" for one in new)])
    if gone:
        pytest.fail(
            f"This breaks users: {path.name} promises what has gone or changed. Keep the old form "
            f"working beside the new one. See docs/reference/compatibility.md.{lines}"
        )
    if new and not os.environ.get("UPDATE_SURFACE"):
        pytest.fail(
            "This adds to the public surface, and will have to work for good. If that is meant, "
            f"update {path.name} by running this test with UPDATE_SURFACE=1.{lines}"
        )
    return bool(new)


def shape_of(value, place, *, kinds=True):
    """A fact for each key of some JSON."""
    kind = _KINDS.get(type(value), "null" if value is None else "object")
    yield f"{place}: {kind}" if kinds else place
    if isinstance(value, dict):
        for key, inner in value.items():
            yield from shape_of(inner, f"{place}.{key}", kinds=kinds)
    elif isinstance(value, list) and kinds:
        for inner in value:
            yield from shape_of(inner, f"{place}[]")
