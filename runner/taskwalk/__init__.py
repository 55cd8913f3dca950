"""Runs the test cases that a QA team already has on a real screen."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from taskwalk.agent.tools import Tool
    from taskwalk.api import run
    from taskwalk.authoring.session import Session, StepFailure
    from taskwalk.errors import StepError, TaskwalkError
    from taskwalk.results.model import ItemResult, RunResult, StepResult

__all__ = [
    "ItemResult",
    "RunResult",
    "Session",
    "StepError",
    "StepFailure",
    "StepResult",
    "TaskwalkError",
    "Tool",
    "run",
]

_HOMES = {
    "Tool": "agent.tools",
    "run": "api",
    "Session": "authoring.session",
    "StepFailure": "authoring.session",
    "StepError": "errors",
    "TaskwalkError": "errors",
}


def __getattr__(name: str) -> object:
    # Imported on first use, so that the command line starts quickly.
    if name not in __all__:
        raise AttributeError(f"module 'taskwalk' has no attribute {name!r}")
    return getattr(import_module(f"taskwalk.{_HOMES.get(name, 'results.model')}"), name)
