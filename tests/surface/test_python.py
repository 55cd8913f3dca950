"""What programs rely on: the names in `taskwalk`, and how each is called."""

import inspect
import re
import traceback
import typing

from pydantic import BaseModel

import taskwalk
from surface.pins import ROOT, pinned

PUBLIC = {name: getattr(taskwalk, name) for name in taskwalk.__all__}
SPECIAL = ("__init__", "__call__", "__enter__", "__exit__")


def calling(name, function):
    """A keyword with a default has a line of its own, so that a new one is only an addition."""
    words = []
    for one in inspect.signature(function).parameters.values():
        stars = {one.VAR_POSITIONAL: "*", one.VAR_KEYWORD: "**"}.get(one.kind)
        default = "" if one.default is one.empty else f"={one.default!r}"
        if one.kind == one.KEYWORD_ONLY and default:
            yield f"{name}(..., {one.name}{default})"
        elif one.name != "self":
            is_named = one.kind in (one.POSITIONAL_OR_KEYWORD, one.KEYWORD_ONLY)
            words.append(f"{stars or ''}{one.name if is_named else '_'}{default}")
    given = typing.get_type_hints(function).get("return")
    result = f" -> {given.__name__}" if given in PUBLIC.values() else ""
    yield f"{name}({', '.join(words)}){result}"


def facts_of(name, thing):
    if not inspect.isclass(thing):
        yield from calling(name, thing)
        return
    yield f"class {name}"
    for base in thing.__mro__[1:]:
        if base in PUBLIC.values() or base in (Exception, AssertionError):
            yield f"{name} is a {base.__name__}"
    is_result = issubclass(thing, BaseModel)
    yield from (f"{name}.{field}" for field in (thing.model_fields if is_result else ()))
    ours = (one for one in thing.__mro__ if one.__module__.startswith("taskwalk"))
    for key, member in {k: v for one in reversed([*ours]) for k, v in vars(one).items()}.items():
        if (key.startswith("_") and key not in SPECIAL) or (is_result and hasattr(BaseModel, key)):
            continue
        is_method = inspect.isfunction(member)
        yield from calling(f"{name}.{key}", member) if is_method else [f"{name}.{key}"]


def test_names_and_signatures():
    facts = [fact for name, thing in PUBLIC.items() for fact in facts_of(name, thing)]
    for made in (taskwalk.Session(), taskwalk.Tool("a", "b")):
        facts += (f"{type(made).__name__}.{key}" for key in vars(made) if key[0] != "_")

    pinned("python.txt", facts)


def test_nothing_else_is_offered():
    assert [name for name in dir(taskwalk) if not name.startswith("__")] == sorted(PUBLIC)


def test_a_traceback_names_an_error_as_it_is_imported():
    for name in ("TaskwalkError", "StepError", "StepFailure"):
        assert traceback.format_exception_only(PUBLIC[name]("No.")) == [f"taskwalk.{name}: No.\n"]


def test_no_page_example_or_exported_test_uses_a_submodule():
    files = [ROOT / "README.md", ROOT / "runner/taskwalk/authoring/export.py"]
    for folder in ("docs", "helpers", "tasks"):
        files += (one for one in (ROOT / folder).rglob("*") if one.suffix in (".md", ".py"))
    own = {one.stem for one in (ROOT / "runner/taskwalk").iterdir()}
    used = set()
    for file in files:
        text = file.read_text("utf-8")
        if "runner" in file.relative_to(ROOT).parts:
            text = text[text.index("\n_HEAD = ") :]  # Its own imports are not exported.
        used |= set(re.findall(r"(?<![\w/.])taskwalk\.(\w+)", text))
        used |= {*re.findall(r"\w+", " ".join(re.findall("from taskwalk import ([\\w, ]*)", text)))}

    assert {"Session", "StepFailure", "Tool"} <= used
    assert not used & own
