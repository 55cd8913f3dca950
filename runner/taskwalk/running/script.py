"""Carries out literal instructions, one after another, and keeps what they showed."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, replace
from itertools import groupby

from taskwalk.agent.tools import Toolbox
from taskwalk.errors import StepError
from taskwalk.language import variables
from taskwalk.language.printer import sentence
from taskwalk.language.understand import Optional, Script
from taskwalk.results.model import Finding
from taskwalk.running.act import Actor, BeforeDelivery
from taskwalk.running.addresses import rewritten
from taskwalk.running.failures import StepFailed, Undecided, Unusable
from taskwalk.running.watch import out_of_reach
from taskwalk.ui import actions as a
from taskwalk.ui.checks import Address, Check, State, Value
from taskwalk.ui.judge import judge
from taskwalk.ui.read import Reading, read
from taskwalk.ui.snapshot import FIELDS, Node
from taskwalk.ui.target import Target
from taskwalk.ui.verdict import Verdict, not_there

_LONGEST_WAIT = 3600


@dataclass
class Trace:
    """What one step has done and seen so far."""

    did: list[str] = field(default_factory=list)
    observed: list[str] = field(default_factory=list)
    outline: tuple[Node, ...] = ()
    acted: bool = False
    judged: bool = False


@dataclass
class Performer:
    actor: Actor
    tools: Toolbox
    remembered: dict[str, str]
    findings: list[Finding] = field(default_factory=list)

    def expand(self, text: str) -> str:
        task = self.actor.task
        known = variables.merge(task.settings.vars, task.data, self.remembered)
        return variables.expand(text, known, self.actor.secrets.get)

    def perform(
        self,
        script: Script,
        trace: Trace,
        *,
        may_remedy: bool,
        before_last: BeforeDelivery | None = None,
    ) -> None:
        """`may_remedy` lets an "ensure" make its claim true."""
        steps = [
            one.check if isinstance(one, a.Ensure) and not may_remedy else one for one in script
        ]
        # Checks in a row are watched together, so that waiting for one doesn't miss another.
        for are_checks, group in groupby(steps, lambda one: isinstance(one, Check)):
            ones = list(group)
            if are_checks:
                self._check([one for one in ones if isinstance(one, Check)], trace)
                continue
            for one in ones:
                if isinstance(one, Optional):
                    self._if_possible(one.instructions, trace, may_remedy)
                elif not isinstance(one, Check):
                    hook = before_last if one is steps[-1] else None
                    self._do(variables.fill(one, self.expand), trace, hook, one)

    def _if_possible(self, script: Script, trace: Trace, may_remedy: bool) -> None:
        part = Trace(trace.did, trace.observed)
        try:
            self.perform(script, part, may_remedy=may_remedy)
        except (StepFailed, Undecided) as problem:
            if not could_not_be_done(problem, part):
                raise
            self.actor.notes.append(f"An optional part was passed over: {problem}.")
        else:
            trace.acted, trace.judged = trace.acted or part.acted, trace.judged or part.judged

    def _do(
        self, action: a.Action, trace: Trace, hook: BeforeDelivery | None, written: a.Action
    ) -> None:
        watch, patience = self.actor.watch, self.actor.patience
        match written:
            case a.WaitUntil(check):
                return self._check([check], trace, waiting=True)
            case a.Ensure(check):
                return self._ensure(check, trace)
        match action:
            case a.Wait(seconds):
                watch.wait(_seconds(seconds))
            case a.WaitForPage() | a.TakeScreenshot():
                snapshot = watch.settle(patience)
                if error := out_of_reach(snapshot, patience):
                    raise error
            case a.Remember(target, name):
                self.remembered[name] = variables.escape(self._read(target, trace).value)
            case a.Report(target):
                name = target.words or str(target)
                self.findings.append(Finding(name=name, value=self._read(target, trace).value))
            case a.UseTool(name, arguments):
                watch.settle(patience)
                if said := self.tools.use(name, arguments):
                    self.actor.notes.append(f"The tool answered: {said}")
                watch.acted(watch.latest or watch.look())
            case _:
                assert isinstance(action, a.ScreenAction)
                trace.outline = self.actor.act(action, hook)
                trace.acted = True
        trace.did.append(sentence(action))
        return None

    def _filled(self, check: Check) -> Check:
        check = variables.fill(check, self.expand)
        if isinstance(check, Address):
            return replace(
                check, value=rewritten(check.value, self.actor.task.settings.rewrite_urls)
            )
        return check

    def _check(self, written: Iterable[Check], trace: Trace, *, waiting: bool = False) -> None:
        checks = [self._filled(check) for check in written]
        for check in checks:
            _refuse_empty(check)
        try:
            verdicts = self.actor.watch.expect(
                checks, self.actor.patience, waiting=waiting, unblock=self.actor.dismiss
            )
        except StepFailed:
            trace.judged = True
            raise
        trace.judged = True
        trace.did += map(sentence, checks)
        trace.observed += (verdict.observed for verdict in verdicts)
        trace.outline = (*(node for one in verdicts for node in one.nodes), *trace.outline)

    def _ensure(self, written: Check, trace: Trace) -> None:
        check = self._filled(written)
        snapshot = self.actor.watch.settle(self.actor.patience)
        verdict = judge(check, snapshot)
        if not verdict.holds and (remedy := _remedy(check, verdict)):
            self._do(remedy, trace, None, remedy)
        self._check([written], trace)

    def _read(self, target: Target, trace: Trace) -> Reading:
        """Waits for quiet first: a value that is about to change is not the one to keep."""
        watch, patience = self.actor.watch, self.actor.patience
        snapshot = watch.settle(patience)
        deadline = watch.clock.now() + patience.timeout
        while True:
            found, readings = read(target, snapshot)
            values = list(dict.fromkeys(reading.value for reading in readings))
            late = watch.clock.now() >= deadline
            if len(values) == 1 and (late or (values[0] and watch.is_quiet(patience))):
                trace.observed.append(readings[0].observed)
                trace.outline = (readings[0].node,)
                if "masked" in readings[0].node.states:
                    self.actor.secrets.add(values)
                return readings[0]
            if late and values:
                shown = ", ".join(f'"{reading.observed}"' for reading in readings[:4])
                raise Undecided(Verdict(None, why=f"several things fit {target}: {shown}"))
            if late:
                verdict = not_there(found.missing or target)
                problem: Callable[[Verdict], Exception] = Undecided if verdict.unnamed else Unusable
                raise out_of_reach(snapshot, patience) or problem(verdict)
            snapshot = watch.look_again()


def could_not_be_done(problem: Exception, trace: Trace) -> bool:
    """Whether an optional step is skipped. Once it has acted, a false result is a failure."""
    unnamed = isinstance(problem, Undecided) and problem.verdict.unnamed
    return (unnamed or isinstance(problem, StepFailed)) and not trace.acted


def _remedy(check: Check, verdict: Verdict) -> a.ScreenAction | None:
    """The action that makes a claim true, where there is just one."""
    match check:
        case State(target, "checked", negated):
            return a.Toggle(target, not negated)
        case State(target, "selected", False) if target == Target(target.words, target.kind):
            return a.Select(target.words)
        case State(target, "expanded") if verdict.holds is False:
            return a.Click(target)
        case State(target, "empty", False) if _is_field(verdict):
            return a.Type("", target)
        case Value(target, "is" | "contains", value, False) if _is_field(verdict):
            return a.Type(value, target)
    return None


def _is_field(verdict: Verdict) -> bool:
    return len(verdict.nodes) == 1 and verdict.nodes[0].role in FIELDS


def _refuse_empty(check: Check) -> None:
    """A variable with no text in it would make a check that can't fail."""
    target = getattr(check, "target", None)
    texts = [getattr(check, slot) for slot in ("text", "name") if hasattr(check, slot)]
    if getattr(check, "relation", "is") != "is":
        texts.append(getattr(check, "value", "-"))
    if not all(text.strip() for text in texts) or target == Target():
        raise StepError(f"There is nothing to look for in: {sentence(check)}. Is a variable empty?")


def _seconds(text: str) -> float:
    try:
        if 0 <= float(text) <= _LONGEST_WAIT:
            return float(text)
    except ValueError:
        pass
    raise StepError(f'A wait is from 0 to {_LONGEST_WAIT} seconds, not "{text}".')
