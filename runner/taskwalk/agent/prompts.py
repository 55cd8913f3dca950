"""Assembles prompts from Markdown fragments: the project's own, else those of taskwalk.

A fragment is plain text. The messages are templates over the runner's own types, so they lie in
the package, and no project replaces them.
"""

import copy
from collections.abc import Sequence
from dataclasses import replace
from functools import cache, cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from taskwalk.agent.apps import FOLDER as APPS
from taskwalk.agent.apps import App, apps_in
from taskwalk.agent.body import Earlier, TaskFacts
from taskwalk.bundled import bundled_folder
from taskwalk.errors import StepError, did_you_mean
from taskwalk.settings import Settings

if TYPE_CHECKING:
    from jinja2 import Environment

_LITE = "lite/"
_ONLY_A_PROJECTS = ("device_information", "ui_information")


@cache
def fragment_names() -> frozenset[str]:
    """Those that a project may write, besides its apps' and a lite form of each."""
    bundled = _files(bundled_folder())
    names = (name for name in bundled if not name.startswith((_LITE, APPS)))
    return frozenset((*names, *_ONLY_A_PROJECTS))


class Prompts:
    def __init__(self, project: Path) -> None:
        self.project = project
        self._settings = Settings()
        self._sets = {is_lite: _Set(project, is_lite) for is_lite in (False, True)}

    def under(self, settings: Settings) -> "Prompts":
        """The same files, read no second time, as one task's settings choose among them."""
        chosen = copy.copy(self)
        chosen._settings = settings
        return chosen

    @property
    def _set(self) -> "_Set":
        return self._sets[self._settings.lite_prompts]

    @property
    def fragments(self) -> dict[str, str]:
        return self._set.fragments

    @property
    def apps(self) -> Sequence[App]:
        return self._set.apps

    def system(self, role: str, rules: Sequence[str], apps: Sequence[App] = ()) -> str:
        """Nothing in it changes from step to step, so a provider can cache it."""
        names, own = [role], self._set.own
        if role in ("acting", "judging"):
            device = f"device_information.{self._settings.platform}"
            if device not in own and "device_information" in own:
                device = "device_information"
            names = ["system_capabilities", device, "ui_information", "report_format", role]
            names += [f"examples/{role}"] * self._settings.example_prompts
        texts = [*map(self.fragments.get, names), *(app.text for app in apps), *rules]
        return "\n\n".join(filter(None, texts))

    def message(self, name: str, **facts: object) -> str:
        # Whoever reviews a step is told everything.
        if name in ("act", "judge") and isinstance(task := facts.get("task"), TaskFacts):
            facts["task"] = _recalled(task, self._settings.step_history)
        return _messages().get_template(f"{name}.md").render(facts).strip()

    @property
    def misspelt(self) -> Sequence[str]:
        """A warning for each of the project's files that is nearly a fragment."""
        return self._set.misspelt


def _recalled(task: TaskFacts, history: str) -> TaskFacts:
    if history == "full":
        return task
    earlier = [Earlier(step.text) for step in task.earlier if history == "steps"]
    return replace(task, earlier=earlier, findings=())


class _Set:
    """The full set or the lite one. A project's own fragment beats taskwalk's of either."""

    def __init__(self, project: Path, is_lite: bool) -> None:
        self._project, self._is_lite = project, is_lite

    @cached_property
    def own(self) -> dict[str, str]:
        return self._read(self._project)

    @cached_property
    def fragments(self) -> dict[str, str]:
        return self._read(bundled_folder()) | self.own

    @cached_property
    def apps(self) -> list[App]:
        return apps_in(self.fragments)

    @cached_property
    def misspelt(self) -> list[str]:
        strays = (name for name in _files(self._project) if not _is_fragment(name))
        hints = {name: did_you_mean(name, sorted(fragment_names())) for name in strays}
        return [f"prompts/{name}.md is not used.{hint}" for name, hint in hints.items() if hint]

    def _read(self, home: Path) -> dict[str, str]:
        files = _files(home).items()
        found = {name: _text(name, path) for name, path in files if _is_fragment(name)}
        lite = (name for name in found if self._is_lite and name.startswith(_LITE))
        return found | {name.removeprefix(_LITE): found[name] for name in lite}


def _is_fragment(name: str) -> bool:
    name = name.removeprefix(_LITE)
    return name in fragment_names() or name.startswith(APPS)


def _files(home: Path) -> dict[str, Path]:
    """By name, whatever its letter case: a checkout must mean the same on every system."""
    folder = home / "prompts"
    paths = sorted(folder.rglob("*.[Mm][Dd]"))
    return {path.relative_to(folder).with_suffix("").as_posix().lower(): path for path in paths}


def _text(name: str, path: Path) -> str:
    try:
        data = path.read_bytes()
        encoding = "utf-16" if data[:2] in (b"\xff\xfe", b"\xfe\xff") else "utf-8-sig"
        return "\n".join(data.decode(encoding).splitlines()).strip()
    except (OSError, UnicodeDecodeError):
        raise StepError(f"prompts/{name}.md can't be read. Save it as UTF-8 text.") from None


@cache
def _messages() -> "Environment":
    from jinja2 import Environment, FileSystemLoader, StrictUndefined

    return Environment(
        loader=FileSystemLoader(Path(__file__).with_name("messages")),
        undefined=StrictUndefined,
        trim_blocks=True,
        keep_trailing_newline=True,
        auto_reload=False,
    )
