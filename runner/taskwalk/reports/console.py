"""Tells of a run as it goes: live progress on a terminal, plain lines in a log."""

import os
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from dataclasses import dataclass
from getpass import getpass
from pathlib import Path
from typing import Self

from rich.cells import cell_len
from rich.console import Console
from rich.padding import Padding
from rich.progress import (
    BarColumn,
    MofNCompleteColumn,
    Progress,
    TaskID,
    TextColumn,
    TimeElapsedColumn,
)
from rich.prompt import Confirm, Prompt
from rich.table import Column
from rich.text import Text

from taskwalk.reports import changes, joining, model_work, outline, wording
from taskwalk.reports.escaping import lines, one_line, printable
from taskwalk.reports.github import add_job_summary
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
from taskwalk.translation import marked, tr, trc, trn

_COLOURS: dict[wording.Standing, str] = {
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
# For a console whose encoding lacks them. Other characters are shown by their number.
_PLAINER = str.maketrans("“”‘’–—•", "\"\"''--*")


@dataclass(frozen=True)
class Terminal:
    """Asks the person at the terminal: for a yes or a no when called, or else for words."""

    _console: Console
    _paused: Callable[[], AbstractContextManager[None]]

    def __call__(self, question: str) -> bool:
        with self._paused(), suppress(EOFError):
            return Confirm.ask(
                Text(one_line(retold(question))), console=self._console, default=False
            )
        return False

    def answer(self, question: str, *, hidden: bool) -> str:
        with self._paused(), suppress(EOFError):
            self._console.print(Text(one_line(question), "bold"))
            if hidden:
                # Unlike rich, it turns the echo off before it prompts.
                return getpass(tr("Your answer, not shown or saved: "))
            return Prompt.ask(tr("Your answer"), console=self._console)
        return ""


class ConsoleReport:
    """A listener. Use it in a `with`, so that the live display always gives the terminal back."""

    def __init__(self, console: Console | None = None) -> None:
        self._console = console or Console()
        # rich would end the program here, before the teardowns have run.
        self._console.on_broken_pipe = self._fall_silent  # type: ignore[method-assign]
        self._items: dict[str, ItemResult] = {}
        self._running: dict[str, str] = {}
        """What each unfinished item is at, with the latest news last."""
        self._finished: set[str] = set()
        self._progress: Progress | None = None
        self._bar = TaskID(0)
        self._has_started = False
        self.confirm = Terminal(self._console, self._paused)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._stop()

    def __call__(self, event: Event) -> None:
        with self._output():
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
                    self._stop()

    @contextmanager
    def _paused(self) -> Iterator[None]:
        """With the live display out of the way."""
        if self._progress:
            self._progress.stop()
        try:
            yield
        finally:
            if self._progress:
                self._progress.start()

    def summarise(self, result: RunResult, folder: Path) -> None:
        """The last lines of a run. In GitHub Actions, also the job's summary."""
        self._stop()
        said, history = verdict(result), history_of(digest_of(result), folder)
        # A run that was listened to has had its own said at its start.
        unsaid = () if self._has_started else result.run.warnings
        warnings = *unsaid, *history.left_out, add_job_summary(result, history)
        with self._output():
            for warning in filter(None, warnings):
                self._warn(warning)
            self._print()
            self._print((str(said), f"bold {_COLOURS[said.tone]}"))
            # These leave the exit status at 0, so the verdict would come as a surprise.
            unjudged = {"skipped", "unchecked"} & wording.tally(result.items).keys()
            if result.run.gate != Gate() or (unjudged and not result.exit_status):
                self._print((said.rule, ""))
            if changed := changes.sentence(changes.groups(result, history), history):
                self._print((one_line(changed), ""))
            for sentence in model_work.of_run(result):
                self._print((sentence, ""))
            if model_work.with_healed_steps(result):
                review = tr(
                    "To accept or reject the new recordings, run: {command}",
                    command=model_work.REVIEW,
                )
                self._print((review, "yellow"))
            self._print((tr("Report: {path}", path=folder.absolute() / outline.INDEX), ""))

    def _warn(self, warning: str) -> None:
        label = joining.labelled(tr("Warning"), "")
        self._print((label, "yellow"), (one_line(retold(warning)), ""))

    def _start(self, start: RunStarted) -> None:
        self._has_started = True
        self._items = {item.id: item for item in start.items}
        tasks = sum(item.kind == "task" for item in start.items)
        for warning in start.run.warnings:
            self._warn(warning)
        self._print((trn("Running {count:,} task", "Running {count:,} tasks", tasks), "bold"))
        if self._console.is_interactive:
            current = Column(ratio=1, no_wrap=True, overflow="crop")
            self._progress = Progress(
                BarColumn(bar_width=16),
                MofNCompleteColumn(trc("3 of 5", " of "), Column(no_wrap=True, overflow="crop")),
                TimeElapsedColumn(Column(no_wrap=True, overflow="crop")),
                TextColumn("{task.description}", markup=False, table_column=current),
                console=self._console,
                transient=True,
                expand=True,
            )
            self._bar = self._progress.add_task("", total=tasks)
            self._progress.start()

    def _show_current(self, name: str, number: int | None = None) -> None:
        if not self._progress or (item := self._items.get(name)) is None:
            return
        text = outline.title(item)
        if step := next((step for step in item.steps if step.number == number), None):
            doing = step.action or step.expected
            text = tr("{task} - step {number}: {step}", task=text, number=number, step=doing)
        self._running.pop(name, None)
        self._running[name] = text
        self._update()

    def _update(self) -> None:
        if self._progress:
            count = len(self._running)
            several = tr("{count} running", count=count) + " - " if count > 1 else ""
            text = self._encodable(several + one_line(next(reversed(self._running.values()), "")))
            self._progress.update(self._bar, completed=len(self._finished), description=text)

    def _say(self, name: str, text: str) -> None:
        # No line starts with the text, so it can't pass for a result or a CI server's command.
        source = f"{one_line(name)}: " if name else "| "
        for line in lines(text):
            self._print((" " * _OUTCOME_WIDTH + source, "dim"), (line, ""))

    def _finish(self, item: ItemResult) -> None:
        self._running.pop(item.id, None)
        self._finished.update([item.id] if item.kind == "task" else [])
        self._update()
        standing = wording.standing(item)
        quiet = item.kind != "task" and item.outcome not in ("failed", "error")
        outcome = outcome_word(item.outcome)
        outcome = in_margin(outcome if quiet else outcome.upper())
        kind = "" if item.kind == "task" else joining.labelled(wording.kind(item).capitalize(), "")
        details = [one_line(item.id)]
        troubled = (step for step in item.steps if step.outcome in ("failed", "error"))
        if item.outcome in ("failed", "error") and (step := next(troubled, None)) and step.place:
            details.append(one_line(retold(step.place)))
        if item.seconds:
            details.append(wording.duration(item.seconds))
        if item.attempt > 1 and item.kind == "task":
            details.append(tr("attempt {number}", number=item.attempt))
        if item.platform != "browser":
            details.append(wording.platform(item))
        if item.worker:
            details.append(one_line(retold(item.worker)))
        details += model_work.in_brief(item)
        self._print(
            (outcome, "dim" if quiet else _COLOURS[standing]),
            (kind + one_line(outline.title(item)), "dim" if quiet else ""),
            ("".join(f" - {remark}" for remark in _remarks(item)), _COLOURS[standing]),
            (f"  ({', '.join(details)})", "dim"),
        )
        if item.outcome != "passed":
            for line in lines(retold(item.reason)):
                self._print_indented(line, "dim" if quiet else "")

    def _print(self, *parts: tuple[str, str]) -> None:
        """One line, which is never broken, so that a path in it can be clicked or copied."""
        line = Text.assemble(*((self._encodable(text), style) for text, style in parts))
        self._console.print(line, soft_wrap=True)

    def _print_indented(self, line: str, style: str) -> None:
        if self._console.is_interactive:
            text = Text(self._encodable(line), style, overflow="fold")
            self._console.print(Padding.indent(text, _OUTCOME_WIDTH))
        else:
            self._print((" " * _OUTCOME_WIDTH + line, style))

    def _encodable(self, text: str) -> str:
        encoding = self._console.encoding
        text = printable(text)
        try:
            text.encode(encoding)
        except UnicodeEncodeError:
            return text.translate(_PLAINER).encode(encoding, "backslashreplace").decode(encoding)
        return text

    def _stop(self) -> None:
        progress, self._progress = self._progress, None
        if progress:
            with self._output():
                progress.stop()

    @contextmanager
    def _output(self) -> Iterator[None]:
        """A reader that has gone away must not cost the run its teardowns and reports."""
        if getattr(self._console.file, "closed", False):
            self._console.quiet = True
        try:
            yield
        except OSError:
            self._fall_silent()

    def _fall_silent(self) -> None:
        self._console.quiet = True
        # Python flushes stdout once more at exit, and would turn the exit status into 120.
        with suppress(OSError, ValueError), Path(os.devnull).open("wb") as nowhere:
            os.dup2(nowhere.fileno(), self._console.file.fileno())


def outcome_word(outcome: str) -> str:
    return tr(_OUTCOMES[outcome])


def in_margin(word: str) -> str:
    """A Chinese character takes two cells."""
    return word + " " * (_OUTCOME_WIDTH - cell_len(word))


def _remarks(item: ItemResult) -> Iterator[str]:
    """What its outcome alone would hide."""
    standing = wording.standing(item)
    if standing == "unchecked":
        yield wording.label(standing).lower()
    if item.flaky:
        yield tr("flaky")
    if standing == "known":
        yield tr("known issue {issue}", issue=one_line(item.known_issue))
    elif item.known_issue and item.kind == "task" and standing in wording.VERIFIED:
        yield tr("although marked as the known issue {issue}", issue=one_line(item.known_issue))
