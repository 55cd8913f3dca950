"""Carries out literal instructions, one after another, and keeps what they showed."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from itertools import groupby

from taskwalk.agent.tools.toolbox import Toolbox
from taskwalk.errors import StepError
from taskwalk.language import variables
from taskwalk.language.printer import sentence
from taskwalk.results.model import Finding
from taskwalk.running.acting.act import Actor, BeforeDelivery
from taskwalk.running.acting.filling import filled
from taskwalk.running.acting.platforms import refuse_in_browser
from taskwalk.running.addresses import rewritten
from taskwalk.running.failures import StepFailed, Undecided, Unusable
from taskwalk.running.values import Values
from taskwalk.running.watching.native_watch import NativeWatch
from taskwalk.running.watching.watch import out_of_reach
from taskwalk.ui import actions as a
from taskwalk.ui.checks import Address, Check, Quantity, Running, State, Value
from taskwalk.ui.finding.contents import Reading
from taskwalk.ui.finding.read import read
from taskwalk.ui.judging.judge import judge
from taskwalk.ui.judging.misreading import weigh_reading
from taskwalk.ui.judging.rows import quantity
from taskwalk.ui.snapshot import FIELDS, Node, Snapshot
from taskwalk.ui.target import Target
from taskwalk.ui.verdict import Unsettled, Verdict, not_there

_LONGEST_WAIT = 3600

Literal = a.Action | Check


@dataclass
class Trace:
    """What one step has done and seen so far."""

    done: list[Literal] = field(default_factory=list)
    """As written, with their variables."""
    did: list[str] = field(default_factory=list)
    observed: list[str] = field(default_factory=list)
    outline: tuple[Node, ...] = ()
    actions: int = 0
    checks: int = 0
    """How many have reached the screen, and how many have been judged."""
    true_checks: int = 0


@dataclass
class Performer:
    actor: Actor
    tools: Toolbox
    values: Values
    findings: list[Finding]
    trace: Trace = field(default_factory=Trace)
    typed: list[str] = field(default_factory=list)
    """What the task has typed or chosen so far."""

    def perform(
        self,
        instructions: Sequence[Literal],
        *,
        may_remedy: bool = False,
        before_last: BeforeDelivery | None = None,
    ) -> None:
        """`may_remedy` lets an "ensure" make its claim true."""
        steps = [i.check if isinstance(i, a.Ensure) and not may_remedy else i for i in instructions]
        # Checks in a row are watched together, so that waiting for one doesn't miss another.
        for are_checks, group in groupby(steps, lambda one: isinstance(one, Check)):
            ones = list(group)
            if are_checks:
                self.check([one for one in ones if isinstance(one, Check)])
                self.trace.done += ones
            for one in ones:
                if not isinstance(one, Check):
                    self._do(one, before_last if one is steps[-1] else None)
                    self.trace.done.append(one)

    def _do(self, written: a.Action, hook: BeforeDelivery | None = None) -> None:
        watch, patience, trace = self.actor.watch, self.actor.patience, self.trace
        match written:
            case a.WaitUntil(check):
                self.check([check], waiting=True)
                watch.forget()
                return
            case a.Ensure(check):
                self._ensure(check)
                return
        match action := filled(written, self.values.expand):
            case a.Wait(seconds):
                watch.wait(_seconds(seconds))
            case a.WaitForPage() | a.TakeScreenshot():
                if error := out_of_reach(watch.settle(patience), patience):
                    raise error
                watch.reported += ("screenshot",) if action == a.TakeScreenshot() else ()
            case a.Remember(what, name):
                self.values.remembered[name] = variables.escape(self._read(what).value)
            case a.Report(target):
                name = target.words or str(target)
                self.findings.append(Finding(name=name, value=self._read(target).value))
                watch.reported += (name,)
            case a.ListOpen():
                self._list(action)
            case a.UseTool(name, arguments):
                before = watch.settle(patience)
                if said := self.tools.use(name, arguments).text:
                    self.actor.notes.append(f"The tool answered: {said}")
                watch.acted(before)
            case _:
                trace.outline = self.actor.act(action, hook)
                trace.actions += 1
                self.typed += [action.text] if isinstance(action, a.Type) else []
                self.typed += [action.option] if isinstance(action, a.Select) else []
        trace.did.append(sentence(action))

    def _list(self, action: a.ListOpen) -> None:
        watch, what = self.actor.watch, action.what
        if not isinstance(watch, NativeWatch):
            refuse_in_browser(action)
            return
        watch.settle(self.actor.patience)
        names = watch.screen.windows() if what == "windows" else watch.screen.processes()
        self.findings.append(Finding(name=what.capitalize(), value=", ".join(names) or "none"))
        watch.reported += (what,)

    def filled(self, check: Check) -> Check:
        check = filled(check, self.values.expand)
        if isinstance(check, Address):
            rewrites = self.actor.task.settings.rewrite_urls
            check = replace(check, value=rewritten(check.value, rewrites))
        if isinstance(check, Running) and isinstance(self.actor.watch, NativeWatch):
            check = replace(check, name=check.name or self.actor.app)
            self.actor.ask_about(check)
        return check

    def check(self, written: Sequence[Check], *, waiting: bool = False) -> list[Verdict]:
        if not written:
            return []
        checks, trace = [self.filled(check) for check in written], self.trace
        if not isinstance(self.actor.watch, NativeWatch):
            # No wait would tell a browser this.
            for check in (one for one in checks if isinstance(one, Running)):
                raise Undecided(judge(check, self.actor.watch.look()))
        try:
            verdicts = self.actor.watch.expect(
                checks, self.actor.patience, waiting=waiting, unblock=self.actor.obstacles().dismiss
            )
        except StepFailed:
            trace.checks += 1
            raise
        trace.checks += 1
        trace.true_checks += 1
        trace.did += map(sentence, checks)
        trace.observed += (verdict.observed for verdict in verdicts)
        trace.outline = (*(node for one in verdicts for node in one.nodes), *trace.outline)
        return verdicts

    def holds_now(self, checks: Sequence[Check]) -> bool:
        snapshot = self.actor.watch.settle(self.actor.patience)
        try:
            return all(judge(self.filled(check), snapshot).holds for check in checks)
        except StepError:  # A value that it needs has yet to be remembered.
            return False

    def _ensure(self, written: Check) -> None:
        verdict = judge(self.filled(written), self.actor.watch.settle(self.actor.patience))
        if not verdict.holds and (remedy := _remedy(written, verdict)):
            self._do(remedy)
        self.check([written])

    def _read(self, what: Quantity) -> Reading:
        """Waits for quiet first: a value that is about to change is not the one to keep."""
        watch, patience = self.actor.watch, self.actor.patience
        snapshot = watch.settle(patience)
        deadline = watch.clock.now() + patience.timeout
        while True:
            late = watch.clock.now() >= deadline
            try:
                reading = _one_reading(what, snapshot)
            except Unsettled as unsettled:
                if late:
                    problem = Undecided if unsettled.verdict.holds is None else Unusable
                    raise out_of_reach(snapshot, patience) or problem(unsettled.verdict) from None
            else:
                if late or (reading.value and watch.is_quiet(patience)):
                    break
            snapshot = watch.look_again()
        self.trace.observed.append(reading.observed)
        self.trace.outline = (reading.node,)
        if "masked" in reading.node.states:
            self.actor.secrets.add([reading.value])
        return reading


def _one_reading(what: Quantity, snapshot: Snapshot) -> Reading:
    if not isinstance(what, Target):
        number, observed, node = quantity(what, snapshot)
        return weigh_reading(Reading(node, f"{number:f}", observed), "", snapshot)
    found, readings = read(what, snapshot)
    if not readings:
        raise Unsettled(not_there(found.missing or what))
    if len({reading.value for reading in readings}) > 1:
        shown = ", ".join(f'"{reading.observed}"' for reading in readings[:4])
        raise Unsettled(Verdict(None, why=f"several things fit {what}: {shown}"))
    return weigh_reading(readings[0], "" if what.kind else what.words, snapshot)


def _remedy(check: Check, verdict: Verdict) -> a.ScreenAction | None:
    """The action that makes a claim true, where there is just one."""
    match check:
        case Running(name, negated) if verdict.holds is False:
            return (a.CloseApp if negated else a.OpenApp)(name)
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


def _seconds(text: str) -> float:
    try:
        if 0 <= float(text) <= _LONGEST_WAIT:
            return float(text)
    except ValueError:
        pass
    raise StepError(f'A wait is from 0 to {_LONGEST_WAIT} seconds, not "{text}".')
