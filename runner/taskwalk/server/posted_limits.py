"""What the steps of a posted text may not do, whether they are literal or a model's."""

import os
import re
from collections.abc import Collection, Mapping
from pathlib import Path

from taskwalk.agent.tools import Tool
from taskwalk.agent.tools.project import ProjectTools
from taskwalk.errors import StepError
from taskwalk.language.printer import sentence
from taskwalk.plan.model import Task
from taskwalk.ui import actions as a
from taskwalk.ui.checks import Running


def refuse_beyond(action: a.ScreenAction | Running, task: Task, app: str) -> None:
    """Sites are held by the `allow` setting, which a posted text always has."""
    settings = task.settings
    match action:
        case a.Open(address) if address.strip().lower().startswith("file:"):
            why = "A request can't open files"
        case a.Upload(name) | a.InstallApp(name) if not _is_offered(name, task):
            why = 'A request can use only files in the folder that "serve_files" names'
        case a.UninstallApp(name) | a.ClearAppData(name) if name not in ("", app):
            why = 'A request can do that only to the app that the setting "app" names'
        case a.OpenApp(name) | a.CloseApp(name) | Running(name) if name not in ("", app):
            if settings.platform != "desktop":
                if not _is_package_file(name, settings.platform):
                    return
                why = 'Give the name or id of an app, not its file. To install one, write "Install"'
            elif name.casefold() in map(str.casefold, settings.apps):
                return
            else:
                why = 'On a desktop, a request can use only the apps under "app" and "apps"'
        case _:
            return
    raise StepError(f"“{sentence(action)}” was refused. {why}.")


def _is_offered(name: str, task: Task) -> bool:
    """Whether a file is there or not is told only of that folder."""
    if not task.settings.serve_files:
        return False
    folder = Path(os.path.realpath(task.root))
    # By its spelling first: on Windows, looking at \\host\share would already contact that host.
    path = Path(os.path.normpath(folder / name.replace("\\", "/")))
    if "\0" in name or not path.is_relative_to(folder) or ".." in re.split(r"[/\\]", name):
        return False
    return os.path.lexists(path) and Path(os.path.realpath(path)).is_relative_to(folder)


def _is_package_file(name: str, platform: str) -> bool:
    """A phone's driver would read or install it. An id may end in ".app" too."""
    if re.search(r"\.(?:apk|ipa|zip)\s*$", name, re.IGNORECASE):
        return True
    is_path = "/" in name or "\\" in name
    return platform == "ios" and (
        is_path or (name.lower().endswith(".app") and os.path.lexists(name))
    )


class OfferedTools(ProjectTools):
    def __init__(self, project: Path, names: Collection[str]) -> None:
        super().__init__(project)
        self._names = names

    def by_name(self) -> Mapping[str, Tool]:
        tools = super().by_name() if self._names else {}
        return {name: tool for name, tool in tools.items() if name in self._names}
