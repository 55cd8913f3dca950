"""Runs the test cases that a QA team already has on a real screen.

The names in `__all__` are the whole Python API. No submodule is public, whatever it is called.
"""

from importlib import import_module
from typing import TYPE_CHECKING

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
    "ItemResult": "results.model",
    "RunResult": "results.model",
    "Session": "authoring.session",
    "StepError": "errors",
    "StepFailure": "errors",
    "StepResult": "results.model",
    "TaskwalkError": "errors",
    "Tool": "agent.tools",
    "run": "api",
}

if TYPE_CHECKING:
    from taskwalk.agent.tools import Tool
    from taskwalk.api import run
    from taskwalk.authoring.session import Session
    from taskwalk.errors import StepError, StepFailure, TaskwalkError
    from taskwalk.results.model import ItemResult, RunResult, StepResult
else:
    # Imported on first use, so that the command line starts quickly. A type checker that saw this
    # would take any misspelt name.
    def __getattr__(name: str) -> object:
        if name not in _HOMES:
            raise AttributeError(f"module 'taskwalk' has no attribute {name!r}")
        return getattr(import_module(f"taskwalk.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return [*__all__, *(name for name in globals() if name.startswith("__"))]
