"""Prints steps and their results for a person who is watching a live screen."""

from collections.abc import Sequence
from pathlib import Path

from rich.console import Console
from rich.padding import Padding
from rich.text import Text

from taskwalk.plan.model import Step
from taskwalk.reports.console import ConsoleReport, in_margin, outcome_word
from taskwalk.reports.escaping import lines, one_line
from taskwalk.results.events import Event, ItemFinished, Said
from taskwalk.results.model import Finding, Outcome, StepResult
from taskwalk.retelling import retold
from taskwalk.translation import tr

_COLOURS = {"passed": "green", "failed": "red", "error": "yellow", "blocked": "magenta"}
_MARGIN = 9


class Display:
    """Also a listener, for the setups and teardowns."""

    def __init__(self) -> None:
        self._console = Console(highlight=False)
        self._report = ConsoleReport(self._console)
        self.confirm = self._report.terminal

    def __call__(self, event: Event) -> None:
        if isinstance(event, Said) or (
            isinstance(event, ItemFinished) and event.item.kind != "task"
        ):
            self._report(event)

    def say(self, text: str = "", style: str = "", indent: int = 0) -> None:
        for line in lines(text) or [""]:
            self._console.print(Text(" " * indent + line, style), soft_wrap=True)

    def detail(self, text: str, style: str = "") -> None:
        for line in lines(text):
            if self._console.is_interactive:
                shown = Text(line, style, overflow="fold")
                self._console.print(Padding(shown, (0, 0, 0, _MARGIN), expand=False))
            else:
                self.say(line, style, _MARGIN)

    def headline(self, label: str, text: str, style: str = "dim") -> None:
        line = Text.assemble((in_margin(label), style), one_line(text))
        self._console.print(line, soft_wrap=True)

    def verdict(self, outcome: Outcome, text: str, reason: str = "") -> None:
        label = outcome_word(outcome).upper()
        self.headline(label, text, f"bold {_COLOURS.get(outcome, 'dim')}")
        self.detail(retold(reason))

    def step(self, result: StepResult, folder: Path, number: int | None = None) -> None:
        text = " → ".join(filter(None, (result.action, result.expected))).replace("\n", "; ")
        if result.outcome == "not_run":
            self.say()  # The terminal has echoed the ^C.
        label = tr("stopped") if result.outcome == "not_run" else outcome_word(result.outcome)
        style = _COLOURS.get(result.outcome, "dim")
        self.headline(label, f"{number}. {text}" if number else text, style)
        if result.how != "literal":
            self.detail("\n".join(result.did), "dim")
        if result.outcome in ("failed", "error"):
            self.detail(retold(result.reason))
        elif result.outcome == "passed" and (seen := result.observed):
            self.detail(tr("Seen: {seen}", seen=retold(seen, is_evidence=True)), "dim")
        self.detail("\n".join(map(retold, result.notes)), "dim")
        is_wanted = result.outcome == "failed" or "Take a screenshot" in result.did
        if is_wanted and result.screenshot:
            # Unbroken, so that it can be clicked or copied.
            self.say(str(shortest(folder / result.screenshot)), "dim", _MARGIN)

    def findings(self, findings: Sequence[Finding]) -> None:
        for one in findings:
            self.detail(f"{one.name}: {one.value}", "bold")

    def steps(self, steps: Sequence[Step]) -> None:
        for number, step in enumerate(steps, 1):
            first, *rest = f"{step.action}\n{step.expected}".strip().split("\n")
            self.say(f"{number}. {first}", indent=3 - len(str(number)))
            more = len(step.action.split("\n")) - 1
            for place, line in enumerate(rest):
                self.say(line if place < more else tr("Expected: {text}", text=line), "cyan", 5)


def shortest(path: Path) -> Path:
    return path.relative_to(Path.cwd()) if path.is_relative_to(Path.cwd()) else path
