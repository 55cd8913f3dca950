"""What a request asks to have run, and the plan that this comes to."""

import os
import re
from collections.abc import Mapping
from pathlib import Path
from typing import Literal

from pydantic import BaseModel, JsonValue

from taskwalk.errors import UsageError
from taskwalk.plan.model import Plan
from taskwalk.running.runs.request import Request
from taskwalk.server.paths import Refused, confined

Kind = Literal["command", "testcase", "yaml_testcase", "run"]
Claim = tuple[str, str]
"""A platform and one of its devices. An empty device may turn out to be any of them."""

_UDID = re.compile(r"[\da-f-]{25,40}", re.IGNORECASE)


class Place(BaseModel, frozen=True):
    """The project that is served. Its paths are absolute."""

    project: Path
    workspace: Path
    root: Path
    flags: dict[str, JsonValue] = {}
    log_level: str = "INFO"


class Order(BaseModel, frozen=True):
    kind: Kind
    texts: tuple[str, ...] = ()
    """The sentences, the YAML, or the paths of a run."""
    device: str | None = None
    seconds: float | None = None
    has_history: bool = True
    debug: bool = False
    tags: tuple[str, ...] = ()
    keyword: str | None = None


def request_of(order: Order, place: Place) -> Request:
    """For the project's own tasks."""
    flags: Mapping[str, object] = place.flags | ({"device": order.device} if order.device else {})
    paths = [_task_path(text, place) for text in order.texts] or [place.root]
    return Request(
        [_from_project(path, place) for path in paths],
        _from_project(place.root, place),
        flags,
        order.tags,
        order.keyword,
    )


def _from_project(path: Path, place: Place) -> Path:
    return path.relative_to(place.project) if path.is_relative_to(place.project) else path


def shown(path: Path, place: Place) -> str:
    """As requests name it."""
    start = place.project if place.root.is_relative_to(place.project) else place.root.parent
    return path.relative_to(start).as_posix()


def _task_path(text: str, place: Place) -> Path:
    """Any other file would be read out as steps, and one that a tool wrote would be trusted."""
    root, name = shown(place.root, place), text.rstrip("/")
    if name == root:
        return place.root
    if root != "." and not name.startswith(f"{root}/"):
        raise Refused(f'"{text}" is not in "{root}". Give a path that starts with "{root}/".')
    path = confined(place.root, name.removeprefix(f"{root}/"))
    real = Path(os.path.realpath(path))
    parts = (*path.relative_to(place.root).parts, *real.relative_to(place.root.resolve()).parts)
    is_data = any(part.startswith(("_", "~$")) for part in parts)
    if is_data or real.is_relative_to(place.workspace.resolve()):
        raise Refused(f'"{text}" holds data or reports, not tasks.')
    if not os.path.lexists(path):
        raise UsageError(f'"{text}" does not exist in the server\'s project.')
    return path


def claims_of(plan: Plan) -> frozenset[Claim]:
    return frozenset(
        claim(task.settings.platform, task.settings.device or "") for task in plan.items()
    )


def claim(platform: str, device: str) -> Claim:
    """Browsers count as one device: their runs share the app, and the `start` command."""
    is_exact = platform == "android" or (platform == "ios" and _UDID.fullmatch(device))
    return platform, device.casefold() if is_exact and "${" not in device else ""
