"""A project's prompt for each site or app, and the tools that belong to it."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from urllib.parse import urlsplit

from taskwalk.agent.conversation import ToolSpec
from taskwalk.errors import StepError, did_you_mean

FOLDER = "apps/"
_FRONT_MATTER = re.compile(r"---[ \t]*\n(.*?)^---[ \t]*$", re.DOTALL | re.MULTILINE)


@dataclass(frozen=True)
class App:
    name: str
    text: str
    tools: tuple[str, ...] = ()


def apps_in(fragments: Mapping[str, str]) -> list[App]:
    """A site comes before its subdomains, so that the more particular has the last word."""
    names = sorted((name for name in fragments if name.startswith(FOLDER)), key=len)
    return [_app(name.removeprefix(FOLDER), fragments[name]) for name in names]


def _app(name: str, text: str) -> App:
    front = _FRONT_MATTER.match(text)
    if not front:
        return App(name, text)
    import yaml

    wanted = f"prompts/apps/{name}.md: its front matter takes only tools: [one_tool, another]."
    try:
        declared = yaml.load(front[1], yaml.BaseLoader) or {}
    except yaml.YAMLError:
        raise StepError(wanted) from None
    if not isinstance(declared, dict) or set(declared) - {"tools"}:
        raise StepError(wanted)
    tools = declared.get("tools") or []
    tools = tools if isinstance(tools, list) else [tools]
    if not all(isinstance(one, str) for one in tools):
        raise StepError(wanted)
    return App(name, text[front.end() :].strip(), tuple(tools))


def in_front(apps: Sequence[App], address: str) -> list[App]:
    names = _names(address.lower())
    return [app for app in apps if app.name.lower().removesuffix(".exe") in names]


def _names(address: str) -> set[str]:
    if "://" not in address:
        # A package with its activity, a bundle id, or a program with or without its path.
        ends = (address.partition("/")[0], re.split(r"[/\\]", address)[-1])
        return {one.removesuffix(".exe").removesuffix(".app") for one in ends}
    try:
        parts = urlsplit(address)
        labels, port = (parts.hostname or "").split("."), parts.port
    except ValueError:
        return set()
    # A file's name can't hold a colon on Windows.
    with_port = f"{parts.hostname}_{port}"
    return {with_port, *(".".join(labels[n:]) for n in range(max(1, len(labels) - 1)))}


def offered(tools: Sequence[ToolSpec], apps: Sequence[App], front: Sequence[App]) -> list[ToolSpec]:
    """Without those that belong only to other apps."""
    names = [tool.name for tool in tools]
    for app in front if tools else ():
        if unknown := next((one for one in app.tools if one not in names), None):
            hint = did_you_mean(unknown, names) or f" The tools are {', '.join(names)}."
            raise StepError(f'prompts/apps/{app.name}.md: there is no tool "{unknown}".{hint}')
    elsewhere = {one for app in apps for one in app.tools}
    elsewhere -= {one for app in front for one in app.tools}
    return [tool for tool in tools if tool.name not in elsewhere]
