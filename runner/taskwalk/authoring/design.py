"""Design mode: a model explores the app and drafts a task, which counts once it has played back."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from typing import Any

from taskwalk.agent import acting
from taskwalk.agent.body import Refused
from taskwalk.agent.conversation import ACT, Call, Result
from taskwalk.agent.models import forbids_model
from taskwalk.agent.moves import move_for
from taskwalk.agent.talk import Agent, Talk, schema
from taskwalk.authoring.boundary import Stopped
from taskwalk.authoring.drafts import Draft, checks_of, read_draft
from taskwalk.authoring.live import Live
from taskwalk.errors import StepError, TaskwalkError
from taskwalk.language.printer import sentence
from taskwalk.language.variables import fill
from taskwalk.plan.model import Step
from taskwalk.results.model import ItemResult, StepResult, Usage
from taskwalk.running.items.step import Stepper
from taskwalk.running.learning.model_guards import model_sites, refuse_unasked, site_of
from taskwalk.ui import actions as a
from taskwalk.ui.snapshot import Node, Snapshot

_TEXTS = {"type": "array", "items": {"type": "string"}}
_STEP = schema([], action="string", expected=_TEXTS)
_SCHEMAS = {
    ACT: schema(["actions"], actions=acting.SCHEMAS[ACT]["properties"]["actions"]),
    "draft": schema(
        ["title", "steps"],
        title="string",
        steps={"type": "array", "items": _STEP, "minItems": 1, "maxItems": 100},
        account="string",
    ),
    "cannot": acting.SCHEMAS["cannot"],
}
_MOST_PLAYBACKS = 3
_MOST_REMINDED = 60


class NoDraft(StepError):
    pass


@dataclass(frozen=True)
class Progress:
    """Is told what happens, with secrets masked."""

    explored: Callable[[str], None]
    drafted: Callable[[], None]
    played: Callable[[StepResult], None]


@dataclass
class Design:
    live: Live
    progress: Progress
    draft: Draft | None = None
    """The last one that played back from a clean start."""
    usage: Usage = field(default_factory=Usage)
    _wishes: list[str] = field(default_factory=list)
    _explored: list[str] = field(default_factory=list)

    def why_not(self) -> str:
        """A clause that says why there is no model to design with, or nothing."""
        settings = self.live.unwritten.task.settings
        if forbids_model(settings):
            return "the settings say to call none"
        return self.live.project.models.why_not(settings)

    def ask(self, wish: str) -> Draft:
        """Takes the description, or a revision. Raises `StepError` where no draft plays back."""
        wishes, tried, trouble = [*self._wishes, wish], self.draft, ""
        self._start(wishes, literal=False)
        for _ in range(_MOST_PLAYBACKS):
            try:
                with self.live.working():
                    tried = self._work_out(wishes, tried, trouble)
                self.progress.drafted()
                trouble = self._play_back(tried, wishes)
            except Stopped:
                raise
            except StepError:
                self._wishes = wishes  # The next words may answer what the model has said.
                raise
            if not trouble:
                self._wishes, self.draft = wishes, tried
                return tried
        self._wishes = wishes
        attempts = _MOST_PLAYBACKS
        raise NoDraft(f"No draft played back in {attempts} attempts. {trouble}")

    def _start(self, wishes: Sequence[str], *, literal: bool) -> None:
        self.live.start(literal=literal)
        with self.live.working():
            for wish in wishes:
                self.live.take_in(Step(wish))

    def _work_out(self, wishes: Sequence[str], last: Draft | None, trouble: str) -> Draft:
        stepper = self.live.stepper
        agent, task = self._designer(stepper), self.live.task
        stepper.body.asked = "\n".join(wishes)
        opening = agent.prompts.message(
            "design",
            wishes=wishes,
            variables=stepper.body.facts().variables,
            secrets=[one for one in stepper.performer.values.secret_names if "." not in one],
            phrases=task.phrases,
            is_shared=task.settings.platform != "browser",
            explored=self._explored[-_MOST_REMINDED:],
            draft=last,
            trouble=trouble,
        )
        talk, results = agent.talk("designing", _SCHEMAS, "draft"), list[Result]()
        try:
            while True:
                calls = talk.ask(talk.screen(opening), results)
                opening, results = "", []
                for call in calls:
                    try:
                        if call.problem or any(one.is_error for one in results):
                            raise Refused(call.problem or agent.prompts.message("not_run"))
                        if call.name == "draft":
                            return read_draft(call.arguments, stepper, agent.prompts)
                        results.append(Result(call, self._carry_out(call, talk, stepper)))
                    except Refused as refusal:
                        results.append(Result(call, str(refusal), is_error=True))
        finally:
            self.usage += agent.usage

    def _designer(self, stepper: Stepper) -> Agent:
        agent, settings = stepper.agent, self.live.unwritten.task.settings
        about = ("system_capabilities", f"device_information.{settings.platform}", "ui_information")
        return Agent(
            agent.models,
            agent.prompts,
            # Exploring is a task's worth of work.
            settings.model_copy(update={"step_turns": settings.task_turns + 1}),
            [*filter(None, map(agent.prompts.fragments.get, about)), *agent.rules],
            stepper.body,
            folder=agent.folder,
            warn=agent.warn,
        )

    def _carry_out(self, call: Call, talk: Talk, stepper: Stepper) -> str:
        if call.name == "cannot":
            reason = call.arguments["reason"].rstrip(".")
            raise NoDraft(f"The model drafted nothing, and reports: {reason}.")
        body, did = stepper.body, list[str]()
        moves: Sequence[Mapping[str, Any]] = call.arguments["actions"] if call.name == ACT else ()
        for asked in moves:
            try:
                move = move_for(asked, talk, body)
                body.do(action := fill(move.action, body.general), move.ref)
            except (Refused, TaskwalkError) as refusal:
                told = stepper.agent.prompts.message("explored", did=did, refusal=str(refusal))
                raise Refused(told) from None
            did.append(body.veil(sentence(action)))
            self._explored.append(did[-1])
            self.progress.explored(did[-1])
        return stepper.agent.prompts.message("explored", did=did, refusal="")

    def _play_back(self, draft: Draft, wishes: Sequence[str]) -> str:
        """What went wrong, or nothing."""
        self._start(wishes, literal=True)
        stepper = self.live.stepper
        with self.live.working():
            acts, checks = checks_of(draft.steps, self.live.task)
            is_idle = acts and stepper.performer.holds_now(checks)
        if is_idle:
            return "Every check is true before any step has run, so the task would prove nothing."
        with _guarded(stepper, "\n".join(wishes)):
            result: ItemResult = self.live.play(draft.steps, self.progress.played)
        if result.outcome == "not_run":
            raise Stopped
        if result.outcome == "passed" and not result.verified:
            return "No check was judged."
        return "" if result.outcome == "passed" else result.reason


@contextmanager
def _guarded(stepper: Stepper, asked: str) -> Iterator[None]:
    """Until a person has saved them, the sentences are a model's, and have a model's limits."""
    actor, body = stepper.performer.actor, stepper.body
    screen, settings, asked = actor.watch.screen, actor.task.settings, body.plain(asked)
    here = actor.watch.latest.address if actor.watch.latest else ""
    allows = model_sites(settings, actor.base, [asked, here])

    def vet(action: a.ScreenAction, nodes: tuple[Node, ...], snapshot: Snapshot) -> None:
        if settings.confirm_sensitive:
            refuse_unasked(action, nodes, snapshot, asked, body.confirm)
        is_secret = isinstance(action, a.Type) and actor.secrets.shows(action.text)
        if is_secret and not allows(site := site_of(nodes, snapshot)):
            raise StepError(f"The draft types a secret into {site}, which is not allowed.")

    limits, screen.limits, actor.vet = screen.limits, replace(screen.limits, allows=allows), vet
    try:
        yield
    finally:
        screen.limits, actor.vet = limits, None
