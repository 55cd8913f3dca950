"""Tells of a run as it goes: live progress on a terminal, plain lines in a log."""

from collections.abc import Iterator
from pathlib import Path
from typing import Self

from rich.cells import cell_len
from rich.console import Console

from taskwalk.reports import changes, figures, joining, model_work, outline, standings, wording
from taskwalk.reports.escaping import lines, one_line
from taskwalk.reports.github import add_job_summary
from taskwalk.reports.terminal import Terminal
from taskwalk.reports.verdict import verdict
from taskwalk.results.digest import digest_of
from taskwalk.results.events import (
    Event,
    ItemFinished,
    ItemStarted,
    RunFinished,
    RunStarted,
    Said,
    StepStarted,
)
from taskwalk.results.history import history_of
from taskwalk.results.model import Gate, ItemResult, RunResult
from taskwalk.retelling import retold
from taskwalk.translation import marked, tr, trn

_COLOURS: dict[standings.Standing, str] = {
    "passed": "green",
    "healed": "green",
    "flaky": "yellow",
    "unchecked": "cyan",
    "known": "magenta",
    "failed": "red",
    "error": "yellow",
    "blocked": "magenta",
    "skipped": "dim",
    "not_run": "dim",
}
_OUTCOMES = {
    "passed": marked("passed"),
    "failed": marked("failed"),
    "error": marked("error"),
    "blocked": marked("blocked"),
    "skipped": marked("skipped"),
    "not_run": marked("not run"),
}
_OUTCOME_WIDTH = 9


class ConsoleReport:
    """A listener. Use it in a `with`, so that the live display always gives the terminal back."""

    def __init__(self, console: Console | None = None) -> None:
        self.terminal = Terminal(console or Console())
        self._items: dict[str, ItemResult] = {}
        self._running: dict[str, str] = {}
        """What each unfinished item is at, with the latest news last."""
        self._finished: set[str] = set()
        self._has_started = False

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.terminal.stop_progress()

    def __call__(self, event: Event) -> None:
        match event:
            case RunStarted():
                self._start(event)
            case ItemStarted(id=name):
                self._show_current(name)
            case StepStarted(id=name, number=number):
                self._show_current(name, number)
            case Said(id=name, text=text):
                self._say(name, text)
            case ItemFinished(item=item):
                self._finish(item)
            case RunFinished():
                self.terminal.stop_progress()

    def summarise(self, result: RunResult, folder: Path) -> None:
        """The last lines of a run. In GitHub Actions, also the job's summary."""
        self.terminal.stop_progress()
        said, history = verdict(result), history_of(digest_of(result), folder)
        # A run that was listened to has had its own said at its start.
        unsaid = () if self._has_started else result.run.warnings
        warnings = *unsaid, *history.left_out, add_job_summary(result, history)
        for warning in filter(None, warnings):
            self._warn(warning)
        self.terminal.print()
        self.terminal.print((str(said), f"bold {_COLOURS[said.tone]}"))
        # These leave the exit status at 0, so the verdict would come as a surprise.
        unjudged = {"skipped", "unchecked"} & standings.tally(result.items).keys()
        if result.run.gate != Gate() or (unjudged and not result.exit_status):
            self.terminal.print((said.rule, ""))
        if changed := changes.sentence(changes.groups(result, history), history):
            self.terminal.print((one_line(changed), ""))
        for sentence in model_work.of_run(result):
            self.terminal.print((sentence, ""))
        lacking = sum(one.kind == "task" and model_work.lacked_a_model(one) for one in result.items)
        if lacking and not result.usage.model_calls:
            hint = trn(
                "{count:,} task stopped at a step that needs a model. See: {command}",
                "{count:,} tasks stopped at a step that needs a model. See: {command}",
                lacking,
                command="taskwalk configure",
            )
            self.terminal.print((hint, "yellow"))
        if model_work.with_healed_steps(result):
            review = tr(
                "To accept or reject the new recordings, run: {command}",
                command=model_work.REVIEW,
            )
            self.terminal.print((review, "yellow"))
        self.terminal.print((tr("Report: {path}", path=folder.absolute() / outline.INDEX), ""))

    def _warn(self, warning: str) -> None:
        label = joining.labelled(tr("Warning"), "")
        self.terminal.print((label, "yellow"), (one_line(retold(warning)), ""))

    def _start(self, start: RunStarted) -> None:
        self._has_started = True
        self._items = {item.id: item for item in start.items}
        tasks = sum(item.kind == "task" for item in start.items)
        for warning in start.run.warnings:
            self._warn(warning)
        self.terminal.print(
            (trn("Running {count:,} task", "Running {count:,} tasks", tasks), "bold")
        )
        self.terminal.start_progress(tasks)

    def _show_current(self, name: str, number: int | None = None) -> None:
        if not self.terminal.progress or (item := self._items.get(name)) is None:
            return
        text = outline.title(item)
        if step := next((step for step in item.steps if step.number == number), None):
            doing = step.action or step.expected
            text = tr("{task} - step {number}: {step}", task=text, number=number, step=doing)
        self._running.pop(name, None)
        self._running[name] = text
        self._update()

    def _update(self) -> None:
        count = len(self._running)
        several = tr("{count} running", count=count) + " - " if count > 1 else ""
        latest = next(reversed(self._running.values()), "")
        self.terminal.show_progress(len(self._finished), several + one_line(latest))

    def _say(self, name: str, text: str) -> None:
        # No line starts with the text, so it can't pass for a result or a CI server's command.
        source = f"{one_line(name)}: " if name else "| "
        for line in lines(text):
            self.terminal.print((" " * _OUTCOME_WIDTH + source, "dim"), (line, ""))

    def _finish(self, item: ItemResult) -> None:
        self._running.pop(item.id, None)
        self._finished.update([item.id] if item.kind == "task" else [])
        self._update()
        standing = standings.standing(item)
        quiet = item.kind != "task" and item.outcome not in ("failed", "error")
        outcome = outcome_word(item.outcome)
        outcome = in_margin(outcome if quiet else outcome.upper())
        kind = "" if item.kind == "task" else joining.labelled(wording.kind(item).capitalize(), "")
        details = [one_line(item.id)]
        step = outline.first_trouble(item)
        if item.outcome in ("failed", "error") and step and step.place:
            details.append(one_line(retold(step.place)))
        if item.seconds:
            details.append(figures.duration(item.seconds))
        if item.attempt > 1 and item.kind == "task":
            details.append(tr("attempt {number}", number=item.attempt))
        if item.platform != "browser":
            details.append(wording.platform(item))
        if item.worker:
            details.append(one_line(retold(item.worker)))
        details += model_work.in_brief(item)
        self.terminal.print(
            (outcome, "dim" if quiet else _COLOURS[standing]),
            (kind + one_line(outline.title(item)), "dim" if quiet else ""),
            ("".join(f" - {remark}" for remark in _remarks(item)), _COLOURS[standing]),
            (f"  ({', '.join(details)})", "dim"),
        )
        if item.outcome != "passed":
            for line in lines(retold(item.reason)):
                self.terminal.print_indented(line, "dim" if quiet else "", _OUTCOME_WIDTH)


def outcome_word(outcome: str) -> str:
    return tr(_OUTCOMES[outcome])


def in_margin(word: str) -> str:
    """A Chinese character takes two cells."""
    return word + " " * (_OUTCOME_WIDTH - cell_len(word))


def _remarks(item: ItemResult) -> Iterator[str]:
    """What its outcome alone would hide."""
    standing = standings.standing(item)
    if standing == "unchecked":
        yield standings.label(standing).lower()
    if item.flaky:
        yield tr("flaky")
    if standing == "known":
        yield tr("known issue {issue}", issue=one_line(item.known_issue))
    elif item.known_issue and item.kind == "task" and standing in standings.VERIFIED:
        yield tr("although marked as the known issue {issue}", issue=one_line(item.known_issue))
