"""What the agent is handed in place of a screen."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from urllib.parse import urljoin, urlsplit

from PIL import Image

from taskwalk.agent.body import Earlier, Refused, TaskFacts, Wish
from taskwalk.agent.tools.toolbox import Toolbox
from taskwalk.errors import StepError
from taskwalk.language.printer import sentence
from taskwalk.language.variables import fill
from taskwalk.plan.model import Step
from taskwalk.results.model import Finding
from taskwalk.running.acting.script import Performer
from taskwalk.running.failures import StepFailed, Undecided, Unusable
from taskwalk.running.learning.model_guards import Confirm, model_sites, refuse_unasked, site_of
from taskwalk.running.learning.questions import Questions
from taskwalk.running.values import Values, texts_of
from taskwalk.running.watching.capture import capture
from taskwalk.secrets import REFERENCE
from taskwalk.ui import actions as a
from taskwalk.ui.checks import Check
from taskwalk.ui.judging.judge import judge
from taskwalk.ui.snapshot import Node, Snapshot
from taskwalk.ui.text import contains
from taskwalk.ui.verdict import Verdict

_MOST_EARLIER = 12
_MOST_FLEETING = 8
_SPELLED = (
    "zero|none", "one", "two|both|couple", "three", "four", "five", "six", "seven", "eight", "nine",
    "ten", "eleven", "twelve",
)  # fmt: skip


def step_text(step: Step) -> str:
    return " → Expected: ".join(filter(None, (step.action, step.expected)))


def facts_of(
    values: Values, earlier: Sequence[Earlier], later: Sequence[Step], findings: Sequence[Finding]
) -> TaskFacts:
    task = values.task
    return TaskFacts(
        task.title,
        task.objective,
        task.preconditions,
        task.deliverables,
        {name: one for name, one in values.known.items() if name not in values.built_in},
        earlier[-_MOST_EARLIER:],
        [step.action for step in later[:3] if step.action],
        [f"{finding.name}: {finding.value}" for finding in findings],
    )


@dataclass
class GuardedBody:
    performer: Performer
    confirm: Confirm | None
    questions: Questions
    earlier: list[Earlier] = field(default_factory=list)
    later: Sequence[Step] = ()
    start: Snapshot | None = None
    """The screen as the step began."""
    asked: str = ""
    """The tester's words for what is being done, which decide what counts as unasked."""
    way: list[Snapshot | None] | None = None
    """The screen of each action, where they may become a lesson."""

    @property
    def tools(self) -> Toolbox:
        return self.performer.tools

    def facts(self) -> TaskFacts:
        return facts_of(self.performer.values, self.earlier, self.later, self.performer.findings)

    def look(self) -> Snapshot:
        watch, patience = self.performer.actor.watch, self.performer.actor.patience
        snapshot = watch.settle(patience)
        deadline = watch.clock.now() + 2 * patience.settle
        while not watch.is_quiet(patience) and watch.clock.now() < deadline:
            snapshot = watch.look_again()
        return snapshot

    def picture(self) -> Image.Image | None:
        return capture(self.performer.actor.watch, self.performer.actor.secrets)

    def fleeting(self) -> list[str]:
        watch = self.performer.actor.watch
        lasting = {line for one in (watch.before, watch.latest) if one for line in one.root.lines}
        seen = (line for snapshot in watch.recent() for line in snapshot.root.lines)
        return list(dict.fromkeys(line for line in seen if line not in lasting))[:_MOST_FLEETING]

    def do(self, action: a.Action | Check, ref: str = "") -> None:
        actor, screen = self.performer.actor, self.performer.actor.watch.screen
        self._refuse_secrets(action)
        steps = (
            self.plain(text) for step in actor.task.steps for text in (step.action, step.expected)
        )
        # Setups and literal steps may have led to the site that is open.
        here = actor.watch.latest.address if actor.watch.latest else ""
        allows = model_sites(
            actor.task.settings, actor.base, [*steps, *actor.task.preconditions, here]
        )
        limits, screen.limits = screen.limits, replace(screen.limits, allows=allows)
        actor.vet = partial(self._vet, ref, allows)
        trace = self.performer.trace
        judged, seen = (trace.checks, trace.true_checks), actor.watch.latest
        try:
            self.performer.perform([action])
            actor.watch.settle(actor.patience)
        except (Unusable, Undecided) as problem:
            raise Refused(f"{problem}.") from None
        except StepFailed as problem:
            if not isinstance(action, Check):
                raise
            raise Refused(f"{problem}.") from None
        finally:
            actor.vet, screen.limits = None, limits
            # A check that guards the model's own choice is evidence of nothing else.
            trace.checks, trace.true_checks = judged
        if self.way is not None and isinstance(action, a.ScreenAction):
            self.way.append(seen)

    def _vet(
        self,
        ref: str,
        allows: Callable[[str], bool],
        action: a.ScreenAction,
        nodes: tuple[Node, ...],
        snapshot: Snapshot,
    ) -> None:
        if ref and nodes and nodes[0].ref != ref:
            raise Refused("That control has gone or changed since you saw it. Look again.")
        # A link that says "Buy bread" because the task typed that is data, and buys nothing.
        is_data = nodes and nodes[0].role != "button" and nodes[0].caption in self.performer.typed
        if self.performer.actor.task.settings.confirm_sensitive and not is_data:
            refuse_unasked(action, nodes, snapshot, self.plain(self.asked), self.confirm)
        is_secret = isinstance(action, a.Type) and self.performer.actor.secrets.shows(action.text)
        if is_secret and not allows(site := site_of(nodes, snapshot)):
            raise StepError(f"The model wanted to type a secret into {site}, which is not allowed.")

    def _refuse_secrets(self, action: a.Action | Check) -> None:
        text = self.plain(sentence(action))
        for name in REFERENCE.findall(text):
            if name not in self.performer.values.secret_names:
                raise Refused(f"The task has no secret {name}.")
            if isinstance(action, a.Open):
                raise Refused("A secret may be typed, but not put into an address.")
        try:
            fill(action, self.performer.values.expand)
        except StepError as error:
            raise Refused(str(error).partition(" Set it ")[0]) from None

    def peek(self, check: Check) -> tuple[Verdict, bool]:
        self._refuse_secrets(check)
        watch = self.performer.actor.watch
        try:
            filled = self.performer.filled(check)
        except StepError as error:
            raise Refused(str(error)) from None
        before = self.start if self.performer.trace.actions else watch.before
        was_true = before is not None and judge(filled, before).holds is True
        return judge(filled, watch.latest or watch.look()), was_true

    def prove(self, checks: Sequence[Check]) -> list[Verdict]:
        return self.performer.check(checks)

    def ask(self, wish: Wish) -> str:
        return self.questions.ask(wish)

    def general(self, text: str) -> str:
        base = self.performer.actor.base
        # The app may live at another address on the next run.
        if base.startswith("http"):
            folder, origin = urljoin(base, "."), "{}://{}/".format(*urlsplit(base))
            if text.startswith(origin):
                inside = text.startswith(folder) and folder != origin
                text = f"./{text[len(folder) :]}" if inside else text[len(origin) - 1 :]
        return self.performer.values.general(text)

    def plain(self, text: str) -> str:
        return self.performer.values.plain(text)

    def veil(self, text: str) -> str:
        return self.performer.values.veil(text)

    def knows(self, words: str) -> bool:
        actor = self.performer.actor
        typed = (*self.performer.typed, *self.questions.told)
        texts = map(self.plain, (*texts_of(actor.task), self.asked, *typed))
        ways = [
            words,
            *(_SPELLED[int(words)].split("|") if re.fullmatch(r"\d|1[0-2]", words) else ()),
        ]
        return bool(words.strip()) and any(contains(text, way) for text in texts for way in ways)
