"""The tools of one task, as a model or a literal step calls them."""

import asyncio
import inspect
import json
import logging
from collections.abc import Awaitable, Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass

from PIL import Image

from taskwalk.agent.conversation import ToolSpec
from taskwalk.agent.tools import Tool
from taskwalk.agent.tools import arguments as tool_arguments
from taskwalk.agent.tools.built_in import Desk, builtin_tools
from taskwalk.agent.tools.project import FILE, ProjectTools, describe
from taskwalk.errors import StepError, did_you_mean

__all__ = ["Desk", "Output", "ProjectTools", "Toolbox"]

log = logging.getLogger(__name__)

_LONGEST_TEXT = 20_000
_LARGEST_PICTURE = (1280, 1280)


@dataclass(frozen=True)
class Output:
    text: str = ""
    """Masked. Empty where the tool returned None, or only pictures."""
    images: tuple[Image.Image, ...] = ()


class Toolbox:
    def __init__(self, project_tools: ProjectTools, desk: Desk) -> None:
        self._project_tools = project_tools
        self._desk = desk
        self._builtins = builtin_tools(desk)

    def specs(self) -> list[ToolSpec]:
        return [ToolSpec(t.name, t.description, t.input_schema) for t in self._tools().values()]

    def is_cacheable(self, name: str) -> bool:
        tool = self._tools().get(name) or self._tools().get(f"{name}_tool")
        return bool(tool and tool.is_cacheable)

    def call(self, name: str, arguments: Mapping[str, object]) -> Output:
        """Carries out a model's call."""
        with self._masking():
            return self._run(self._find(name), arguments)

    def use(self, name: str, arguments: Sequence[tuple[str, str]]) -> Output:
        """Carries out a literal step, whose arguments are text and may have no names."""
        with self._masking():
            # "Use the greeting tool" also names one that is called greeting_tool.
            tool = self._find(name, f"{name}_tool")
            return self._run(tool, tool_arguments.from_text(tool, arguments))

    def _tools(self) -> dict[str, Tool]:
        with self._masking():
            return {**self._builtins, **self._project_tools.by_name()}

    def _find(self, *names: str) -> Tool:
        tools = self._tools()
        if found := next((tools[name] for name in names if name in tools), None):
            return found
        hint = did_you_mean(names[0], tools) or f" The tools are {', '.join(tools)}."
        if not self._project_tools.has_file:
            hint += f' Your own come from {FILE}, and there is none. "taskwalk init" writes one.'
        raise StepError(f'There is no tool "{names[0]}".{hint}')

    def _run(self, tool: Tool, arguments: Mapping[str, object]) -> Output:
        tool_arguments.validate(tool, arguments)
        try:
            with self._project_tools.imports():
                result = tool(**arguments)
                return self._output(_awaited(result) if inspect.isawaitable(result) else result)
        except (Exception, SystemExit, asyncio.CancelledError) as error:
            if not isinstance(error, StepError):
                log.warning("The tool %s raised an error", tool.name, exc_info=True)
            raise StepError(
                f'The tool "{tool.name}" could not do its work: {describe(error)}'
            ) from error

    def _output(self, result: object) -> Output:
        parts = list(_flattened(result))
        texts = [_text(part) for part in parts if not isinstance(part, Image.Image)]
        images = tuple(_fitted(part) for part in parts if isinstance(part, Image.Image))
        return Output(self._presentable("\n".join(texts)), images)

    def _presentable(self, text: str) -> str:
        # Cut only after masking: half a secret would no longer be recognised.
        text = self._desk.mask(text).encode("utf-8", "replace").decode()
        if len(text) <= _LONGEST_TEXT:
            return text
        return f"{text[:_LONGEST_TEXT]}\n[Cut off after {_LONGEST_TEXT:,} characters.]"

    @contextmanager
    def _masking(self) -> Iterator[None]:
        """An error's text goes to the model as well, and may quote an argument or a file."""
        try:
            yield
        except StepError as error:
            raise StepError(self._presentable(str(error))) from None


def _awaited(result: Awaitable[object]) -> object:
    async def wait() -> object:
        return await result

    try:
        asyncio.get_running_loop()
    except RuntimeError:
        pass
    else:
        # Whoever embeds taskwalk, such as a notebook, has this thread's loop.
        with ThreadPoolExecutor(1) as thread:
            return thread.submit(asyncio.run, wait()).result()
    return asyncio.run(wait())


def _flattened(result: object) -> Iterator[object]:
    if isinstance(result, list | tuple):
        for part in result:
            yield from _flattened(part)
    elif result is not None:
        yield result


def _text(part: object) -> str:
    if isinstance(part, dict):
        return json.dumps(part, ensure_ascii=False, default=str)
    return str(part)


def _fitted(image: Image.Image) -> Image.Image:
    """A copy that every provider takes, on white where it was transparent."""
    front = image.convert("RGBA")
    front.thumbnail(_LARGEST_PICTURE)
    return Image.alpha_composite(Image.new("RGBA", front.size, "white"), front).convert("RGB")
