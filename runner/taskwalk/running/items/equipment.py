"""What every item of a run is run with, and the parts that are put together for each."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path

from taskwalk.agent.models import Models, forbids_model
from taskwalk.agent.prompts import Prompts
from taskwalk.agent.talk import Agent
from taskwalk.agent.tools.built_in import Desktop
from taskwalk.agent.tools.toolbox import Desk, ProjectTools, Toolbox
from taskwalk.recordings.experience import Shelf
from taskwalk.results.events import Event, Listener, Said
from taskwalk.results.model import Finding
from taskwalk.running.acting.act import Actor
from taskwalk.running.acting.script import Performer
from taskwalk.running.items.sites import Sites
from taskwalk.running.items.stages import Stages
from taskwalk.running.items.step import Stepper
from taskwalk.running.ladder.evaluating import Evaluator
from taskwalk.running.learning.body import GuardedBody
from taskwalk.running.learning.memory import Memory
from taskwalk.running.learning.model_guards import Confirm
from taskwalk.running.learning.notebook import Notebook
from taskwalk.running.learning.questions import Person, Questions
from taskwalk.running.project import Project
from taskwalk.running.stopping import Stop
from taskwalk.running.values import Values
from taskwalk.running.watching.capture import capture
from taskwalk.running.watching.darkroom import Darkroom
from taskwalk.running.watching.watch import Clock
from taskwalk.screens import Drivers
from taskwalk.screens.native.screen import NativeScreen
from taskwalk.settings import Settings
from taskwalk.ui.actions import SwitchTab


@dataclass(frozen=True)
class Equipment:
    stages: Stages
    tools: ProjectTools
    models: Models
    prompts: Prompts
    built_in: Mapping[str, str]
    stop: Stop
    emit: Listener
    confirm: Confirm | None
    folder: Path
    darkroom: Darkroom

    @classmethod
    def of(
        cls,
        project: Project,
        folder: Path,
        *,
        built_in: Mapping[str, str],
        drivers: Drivers,
        ensure_app: Callable[[Settings, str], str],
        stop: Stop,
        emit: Listener,
        confirm: Confirm | None = None,
    ) -> "Equipment":
        def tell(event: Event) -> None:
            with stop.undisturbed():
                emit(event)

        home, clock = project.folder, Clock(sleep=stop.sleep)
        stages = Stages(drivers, Sites(), home, project.secrets, built_in, ensure_app, clock, tell)
        tools, prompts = ProjectTools(home), Prompts(home)
        return cls(
            stages,
            tools,
            project.models,
            prompts,
            built_in,
            stop,
            tell,
            confirm,
            folder,
            Darkroom(),
        )

    def stepper(
        self, actor: Actor, remembered: dict[str, str], folder: Path, files: list[Path]
    ) -> Stepper:
        task, findings, warned = actor.task, list[Finding](), set[str]()
        values = Values(task, actor.secrets, self.built_in, remembered)

        def say(text: str) -> None:
            self.emit(Said(id=task.id, text=text))

        def warn(text: str) -> None:
            if text not in warned:
                warned.add(text)
                say(text)

        def note(name: str, value: str) -> None:
            findings.append(Finding(name=name, value=value))
            actor.watch.reported += (name,)

        desk = Desk(
            task.file.parent,
            folder,
            lambda: capture(actor.watch, actor.secrets),
            actor.secrets.mask,
            say,
            note,
            files,
        )
        screen = actor.watch.screen
        if task.settings.platform == "desktop" and isinstance(screen, NativeScreen):
            desk.desktop = Desktop(
                screen.windows, screen.processes, lambda title: actor.act(SwitchTab(title))
            )
        performer = Performer(actor, Toolbox(self.tools, desk), values, findings)
        confirm, cache_dir = self.confirm, actor.project / task.settings.cache_dir
        person = confirm if isinstance(confirm, Person) else None
        body = GuardedBody(
            performer,
            confirm and (lambda text: confirm(actor.secrets.mask(text))),
            Questions(values, actor.watch, cache_dir, person, warn),
        )
        can_record = not (forbids_model(task.settings) or self.models.why_not(task.settings))
        agent = Agent(
            self.models, self.prompts, task.settings, task.rules, body, folder=folder, warn=warn
        )
        return Stepper(
            performer,
            agent,
            body,
            Notebook(task, actor.project, values.veil, can_record=can_record),
            Memory(body, Shelf(cache_dir, warn)),
            Evaluator(agent, body),
            folder,
            self.darkroom,
            warn,
        )
