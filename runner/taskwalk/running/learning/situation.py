"""Where a task stands as a sentence begins: all that a lesson is matched against."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field

from taskwalk.language.printer import sentence
from taskwalk.language.understand import Line
from taskwalk.plan.model import Step, Task
from taskwalk.recordings.experience import one_wording
from taskwalk.recordings.model import Lesson, Part
from taskwalk.running.acting.script import Literal
from taskwalk.running.learning import leaning
from taskwalk.running.learning.body import GuardedBody, step_text
from taskwalk.running.learning.notebook import digest, digests_of
from taskwalk.running.learning.questions import PREFIX
from taskwalk.running.learning.scenery import Scenery
from taskwalk.running.learning.screen_kinds import contents_of, control_names, kind_of
from taskwalk.running.learning.wording import title_bearing, title_bearing_on_values
from taskwalk.ui import actions as a
from taskwalk.ui.snapshot import Snapshot


def circumstances(task: Task, veil: Callable[[str], str]) -> tuple[str, str]:
    """Digests of its data and of its rules. Unlike a recording, a lesson minds variables too."""
    data, rules = digests_of(task, veil)
    variables = {name: veil(value) for name, value in sorted(task.settings.vars.items())}
    return digest([data, variables]) if variables else data, rules


@dataclass(frozen=True)
class Here:
    """Where a sentence begins."""

    lesson: Lesson
    """One that says only where it is."""
    scenery: Scenery
    leans: Mapping[str, Sequence[str]]
    heading: str
    controls: Sequence[str]
    rules: str

    def digests(self, part: Part) -> dict[str, str]:
        """Of all that a lesson with this part could need the same."""
        own, veil = " ".join((part.sentence, *part.do)), self.scenery.veil
        controls = self.controls if part.do else ()
        leans = {
            **self.leans,
            leaning.TITLE: title_bearing(self.heading, controls, own),
            leaning.TITLE_FOR_VALUES: title_bearing_on_values(self.heading, self.rules, own),
        }
        return {name: digest([name, *map(veil, texts)]) for name, texts in leans.items()}


@dataclass
class Situation:
    body: GuardedBody
    past: list[tuple[Step, list[Literal]]] = field(default_factory=list)
    """The steps that have ended, each with what it did."""
    _step: Step = field(default_factory=Step)
    _opening: Snapshot | None = None
    _screens: set[str] = field(default_factory=set)

    def __post_init__(self) -> None:
        self._values, self._watch = self.body.performer.values, self.body.performer.actor.watch
        self._task = self._values.task

    def begin(self, step: Step) -> None:
        self._step = step
        if not self.past:
            self._opening = self.body.start

    def end(self) -> None:
        self.past.append((self._step, list(self.body.performer.trace.done)))
        self._screens.update(one.root.flow for one in (self.body.start, self._watch.before) if one)

    def here(self, line: Line, ensure: bool) -> Here:
        veil, task, now = self._values.veil, self._task, self.body.look()
        kind = kind_of(now, task.settings, veil)
        start, result = (self._watch.before, now) if line.is_claim and not ensure else (now, None)
        # A device is shared, so what it showed at first matters even where nobody looked.
        is_unknown = self._opening is None and task.settings.platform != "browser"
        opening = task.id if is_unknown else contents_of(self._opening, veil)
        leans = {
            leaning.PRECONDITIONS: [*task.preconditions, *_setups(task)],
            leaning.LAST_ACTION: self._last_action(),
            leaning.EARLIER_STEPS: [opening, *self._lead_up()],
            leaning.CONTENTS: [contents_of(start, veil)],
        }
        data, rules = circumstances(task, veil)
        lesson = Lesson(
            task=task.id,
            platform=task.settings.platform,
            app=kind.app,
            screen=kind.name,
            layout=kind.layout,
            data=data,
            rules=rules,
            ensure=ensure,
            part=Part(sentence=veil(line.text), claim=line.is_claim),
        )
        return Here(
            lesson,
            Scenery(start, result, frozenset(self._screens), veil),
            leans,
            veil("\n".join(_heading(task))),
            control_names(now),
            veil("\n".join((*task.rules, *task.settings.vars, *task.settings.vars.values()))),
        )

    def sources(self, line: Line, scenery: Scenery) -> leaning.Sources:
        task, values = self._task, self._values

        def text(*parts: str) -> str:
            return values.plain("\n".join(parts))

        given = (*task.settings.vars.values(), *task.data.values(), *values.built_in.values())
        secrets = (f"${{secret:{name}}}" for name in values.secret_names if name.startswith(PREFIX))
        return leaning.Sources(
            sentence=text(line.text),
            step=text(*self._last_action()) if line.is_claim else "",
            shared=text(*task.rules, *given, *secrets),
            earlier=text(*self._lead_up()),
            heading=text(*_heading(task)),
            later=text(*(step.action for step in self.body.later)),
            remembered=frozenset(f"${{{name.lower()}}}" for name in values.remembered),
            scenery=scenery,
            plain=values.plain,
        )

    def _lead_up(self) -> list[str]:
        past = [text for step, done in self.past for text in (step_text(step), *_actions(done))]
        return [*past, *_actions(self.body.performer.trace.done)]

    def _last_action(self) -> list[str]:
        """After this step's own words, which may be those of a phrase that holds the claim."""
        steps = reversed([*self.past, (self._step, self.body.performer.trace.done)])
        acted = ([one_wording(step.action), *_actions(done)] for step, done in steps)
        return [one_wording(self._step.action), *next((one for one in acted if one[1:]), [])]


def _heading(task: Task) -> tuple[str, ...]:
    return (task.title, task.objective, *task.deliverables)


def _setups(task: Task) -> list[str]:
    folders = (one for one in task.file.parents if one.is_relative_to(task.root))
    files = (file for folder in folders for file in sorted(folder.glob("[Ss][Ee][Tt][Uu][Pp].*")))
    return [file.relative_to(task.root).as_posix() for file in files if file != task.file]


def _actions(done: Sequence[Literal]) -> list[str]:
    return [sentence(one) for one in done if isinstance(one, a.ScreenAction | a.UseTool)]
