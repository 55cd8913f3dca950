"""What a tool is, and how a project's own tools are loaded and called."""

import importlib.util
import json
import logging
import sys
from collections.abc import Mapping, Sequence
from functools import cached_property
from pathlib import Path
from typing import Any

from taskwalk.errors import StepError, did_you_mean

log = logging.getLogger(__name__)

_FILE = "helpers/get_tools.py"


class Tool:
    """Subclass it, describe the tool to `__init__`, and do the work in `__call__`.

    `__call__` takes the properties of `input_schema` as keywords. It returns text or None, and
    raises an exception to say that it could not do its work.
    """

    def __init__(
        self, name: str, description: str, input_schema: Mapping[str, Any] | None = None
    ) -> None:
        self.name = name
        self.description = description
        self.input_schema = dict(input_schema or {"type": "object", "properties": {}})

    def __call__(self, *args: Any, **kwargs: Any) -> object:
        raise NotImplementedError(f"The tool {self.name} has no __call__ method.")


class Toolbox:
    """The project's tools. Its code is run only once a step asks for one."""

    def __init__(self, project: Path) -> None:
        self._project = project

    def use(self, name: str, arguments: Sequence[tuple[str, str]]) -> str:
        tool = self._tools.get(name) or self._tools.get(f"{name}_tool")
        if tool is None:
            raise StepError(f'{_FILE} has no tool "{name}".{did_you_mean(name, self._tools)}')
        given = _arguments(tool, arguments)
        try:
            result = tool(**given)
        except (Exception, SystemExit) as error:
            log.warning("The tool %s raised an error", name, exc_info=True)
            raise StepError(f'The tool "{name}" could not do its work: {error}') from error
        return "" if result is None else str(result)

    @cached_property
    def _tools(self) -> dict[str, Tool]:
        path = self._project / _FILE
        spec = importlib.util.spec_from_file_location("helpers.get_tools", path)
        if not path.is_file() or spec is None or spec.loader is None:
            raise StepError(
                f'Tools come from {_FILE}, and there is none. "taskwalk init" writes one.'
            )
        # Its own imports start at the project: `from helpers.tools import …`.
        sys.path.insert(0, str(self._project))
        for loaded in [name for name in sys.modules if name.partition(".")[0] == "helpers"]:
            del sys.modules[loaded]
        try:
            module = sys.modules[spec.name] = importlib.util.module_from_spec(spec)
            spec.loader.exec_module(module)
            return {tool.name: tool for tool in module.get_agent_tools()}
        except (Exception, SystemExit) as error:
            log.warning("%s raised an error", _FILE, exc_info=True)
            raise StepError(f"{_FILE} could not be loaded: {error}") from error


def _arguments(tool: Tool, given: Sequence[tuple[str, str]]) -> dict[str, object]:
    known: Mapping[str, Mapping[str, Any]] = tool.input_schema.get("properties", {})
    takes = f'The tool "{tool.name}" takes {", ".join(known) or "nothing"}'
    arguments: dict[str, object] = {}
    for place, (name, text) in enumerate(given):
        name = name or next(iter(list(known)[place:]), "")
        if name not in known:
            raise StepError(f'{takes}, not "{name or text}".{did_you_mean(name, known)}')
        kind = known[name].get("type", "string")
        try:
            arguments[name] = text if "string" in kind else json.loads(text)
        except ValueError:
            raise StepError(
                f'{takes}. Its {name} must be of the type {kind}, not "{text}".'
            ) from None
    if missing := [name for name in tool.input_schema.get("required", ()) if name not in arguments]:
        raise StepError(f'{takes}. Add: with {missing[0]} "…"')
    return arguments
