"""Loads a project's own tools, and refuses those that no provider would take."""

import importlib.util
import inspect
import json
import logging
import re
import sys
import threading
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from types import ModuleType
from typing import Any

from taskwalk.agent.tools import Tool
from taskwalk.agent.tools.arguments import schema_problem
from taskwalk.errors import StepError

log = logging.getLogger(__name__)

FILE = "helpers/get_tools.py"
_NAME = re.compile(r"[a-zA-Z0-9_-]{1,64}")
_ARGUMENT = re.compile(r"[a-zA-Z0-9_.-]{1,64}")
RESERVED = (
    "act", "done", "cannot", "state_checks", "not_met", "answer", "computer", "list_controls",
    "ask_person",
)  # fmt: skip


class ProjectTools:
    """One for a run. The project's code is run once, when its tools are first needed."""

    def __init__(self, project: Path) -> None:
        self._project = project
        self._lock = threading.Lock()
        self._modules: dict[str, ModuleType] = {}
        self._loaded: Mapping[str, Tool] | StepError | None = None

    @property
    def has_file(self) -> bool:
        return (self._project / FILE).is_file()

    def by_name(self) -> Mapping[str, Tool]:
        with self._lock:
            if self._loaded is None:
                try:
                    with self.imports():
                        self._loaded = _named(self._listed()) if self.has_file else {}
                except StepError as error:
                    self._loaded = error
        if isinstance(self._loaded, StepError):
            raise StepError(str(self._loaded))
        return self._loaded

    @contextmanager
    def imports(self) -> Iterator[None]:
        """The project's start at the project, as in `from helpers.tools import …`.

        Only while its code runs, since a program that embeds taskwalk may have its own `helpers`.
        """
        if not self.has_file:
            yield
            return
        hosts, folder = _take_helpers(), str(self._project)
        sys.modules.update(self._modules)
        sys.path.insert(0, folder)
        try:
            yield
        finally:
            with suppress(ValueError):
                sys.path.remove(folder)
            self._modules = _take_helpers()
            sys.modules.update(hosts)

    def _listed(self) -> list[object]:
        spec = importlib.util.spec_from_file_location("helpers.get_tools", self._project / FILE)
        assert spec and spec.loader
        try:
            module = sys.modules[spec.name] = importlib.util.module_from_spec(spec)
            spec.loader.exec_module(module)
            listed = module.get_agent_tools() if hasattr(module, "get_agent_tools") else None
            if hasattr(listed, "__iter__") and not isinstance(listed, str | Mapping):
                return list(listed or ())
        except (Exception, SystemExit) as error:
            log.warning("%s raised an error", FILE, exc_info=True)
            raise StepError(f"{FILE} could not be loaded: {describe(error)}") from error
        raise StepError(f"{FILE} needs a function get_agent_tools() that returns a list of tools.")


def _take_helpers() -> dict[str, ModuleType]:
    names = [name for name in list(sys.modules) if name.partition(".")[0] == "helpers"]
    return {name: sys.modules.pop(name) for name in names}


def describe(error: BaseException) -> str:
    """An exception of the project's code in words. Some say nothing without their class."""
    text = str(error)
    if text and not isinstance(error, KeyError | SystemExit):
        return text
    return f"{type(error).__name__} {text}".strip()


class _Adopted(Tool):
    """Any object of a tool's shape, so that one written for another runner works as it is."""

    def __init__(self, given: Any) -> None:
        schema = {"type": "object", "properties": {}, **(getattr(given, "input_schema", {}) or {})}
        super().__init__(
            given.name,
            str(getattr(given, "description", "") or ""),
            json.loads(json.dumps(schema)),
            is_cacheable=bool(getattr(given, "is_cacheable", False)),
        )
        self._given = given

    def __call__(self, /, **arguments: Any) -> object:
        return self._given(**arguments)


def _named(listed: list[object]) -> dict[str, Tool]:
    tools: dict[str, Tool] = {}
    for given in listed:
        tool = _as_tool(given)
        called = f'{FILE} has a tool called "{tool.name}"'
        if not isinstance(tool.name, str) or not _NAME.fullmatch(tool.name):
            raise StepError(f"{called}. Name it with 1 to 64 of a-z, A-Z, 0-9, _ and -.")
        if tool.name in RESERVED:
            raise StepError(f"{called}. Rename it: taskwalk keeps {', '.join(RESERVED)}.")
        if tool.name in tools:
            raise StepError(f'{FILE} has two tools called "{tool.name}". Rename one.')
        if problem := schema_problem(tool.input_schema):
            raise StepError(f"{called}, whose input_schema is not valid: {problem}.")
        for name in tool.input_schema["properties"]:
            if not _ARGUMENT.fullmatch(name):
                raise StepError(
                    f'{called}. Name its "{name}" with 1 to 64 of a-z, A-Z, 0-9, _, . and -.'
                )
        tools[tool.name] = tool
    return tools


def _as_tool(given: object) -> Tool:
    from taskwalk.agent.tools.functions import FunctionTool

    label = getattr(given, "__name__", type(given).__name__)
    if inspect.isclass(given):
        raise StepError(f"{FILE} lists the class {label}. List an instance of it: {label}().")
    try:
        if callable(given) and hasattr(given, "name"):
            return _Adopted(given)
        if callable(given) and hasattr(given, "__name__"):
            return FunctionTool(given)
    except Exception as error:
        log.warning("%s can't be made a tool", label, exc_info=True)
        first_sentence = re.split(r"\. |\n", describe(error))[0]
        raise StepError(
            f"{FILE} lists {label}, whose arguments can't be described in JSON: {first_sentence}."
        ) from error
    raise StepError(
        f"{FILE} lists a {label}, which is not a tool. A tool is a function, or an object with "
        "a name, a description, an input_schema and a __call__ method."
    )
