"""Assembles prompts from Markdown fragments: the project's own, else those of taskwalk."""

import copy
from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from taskwalk.agent.apps import App, apps_in
from taskwalk.agent.body import Earlier, TaskFacts
from taskwalk.bundled import bundled_folder
from taskwalk.errors import StepError
from taskwalk.settings import Settings

if TYPE_CHECKING:
    from jinja2 import Environment

_LITE = "lite/"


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
        from jinja2 import TemplateError

        # Whoever reviews a step is told everything.
        if name in ("act", "judge") and isinstance(task := facts.get("task"), TaskFacts):
            facts["task"] = _recalled(task, self._settings.step_history)
        try:
            return self._set.templates.get_template(f"messages/{name}").render(facts).strip()
        except TemplateError as error:
            raise StepError(f"prompts/messages/{name}.md can't be filled in: {error}.") from None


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

    def _read(self, home: Path) -> dict[str, str]:
        found = _fragments(home / "prompts")
        lite = (name for name in found if self._is_lite and name.startswith(_LITE))
        return found | {name.removeprefix(_LITE): found[name] for name in lite}

    @cached_property
    def templates(self) -> "Environment":
        from jinja2 import DictLoader, StrictUndefined
        from jinja2.sandbox import SandboxedEnvironment

        loader = DictLoader({name: f"{text}\n" for name, text in self.fragments.items()})
        return SandboxedEnvironment(
            loader=loader, undefined=StrictUndefined, trim_blocks=True, keep_trailing_newline=True
        )


def _fragments(folder: Path) -> dict[str, str]:
    fragments = {}
    for path in sorted(folder.rglob("*.md")):
        name = path.relative_to(folder).with_suffix("").as_posix()
        try:
            data = path.read_bytes()
            encoding = "utf-16" if data[:2] in (b"\xff\xfe", b"\xfe\xff") else "utf-8-sig"
            fragments[name] = "\n".join(data.decode(encoding).splitlines()).strip()
        except (OSError, UnicodeDecodeError):
            raise StepError(f"prompts/{name}.md can't be read. Save it as UTF-8 text.") from None
    return fragments
