"""The terminal or pipe that a run is told on: lines that can't fail, a live line, and questions."""

import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from getpass import getpass
from pathlib import Path

from rich.console import Console
from rich.padding import Padding
from rich.progress import BarColumn, MofNCompleteColumn, Progress, TextColumn, TimeElapsedColumn
from rich.prompt import Confirm, Prompt
from rich.table import Column
from rich.text import Text

from taskwalk.reports.escaping import encodable, one_line, printable
from taskwalk.retelling import retold
from taskwalk.translation import tr, trc


class Terminal:
    """Calling it asks for a yes or a no."""

    def __init__(self, console: Console) -> None:
        self._console = console
        # rich would end the program here, before the teardowns have run.
        console.on_broken_pipe = self._fall_silent  # type: ignore[method-assign]
        self.progress: Progress | None = None

    def print(self, *parts: tuple[str, str]) -> None:
        """Texts with their styles, as one unbroken line, so that a path in it can be copied."""
        line = Text.assemble(*((self._shown(text), style) for text, style in parts))
        with self._writing():
            self._console.print(line, soft_wrap=True)

    def print_indented(self, line: str, style: str, indent: int) -> None:
        if not self._console.is_interactive:
            self.print((" " * indent + line, style))
            return
        text = Text(self._shown(line), style, overflow="fold")
        with self._writing():
            self._console.print(Padding.indent(text, indent))

    def start_progress(self, total: int) -> None:
        """A log gets none."""
        if not self._console.is_interactive:
            return
        current = Column(ratio=1, no_wrap=True, overflow="crop")
        self.progress = Progress(
            BarColumn(bar_width=16),
            MofNCompleteColumn(trc("3 of 5", " of "), Column(no_wrap=True, overflow="crop")),
            TimeElapsedColumn(Column(no_wrap=True, overflow="crop")),
            TextColumn("{task.description}", markup=False, table_column=current),
            console=self._console,
            transient=True,
            expand=True,
        )
        with self._writing():
            self.progress.add_task("", total=total)
            self.progress.start()

    def show_progress(self, done: int, text: str) -> None:
        if self.progress:
            (bar,) = self.progress.task_ids
            self.progress.update(bar, completed=done, description=self._shown(text))

    def stop_progress(self) -> None:
        progress, self.progress = self.progress, None
        if progress:
            with self._writing():
                progress.stop()

    def __call__(self, question: str) -> bool:
        with self._asking():
            text = Text(self._shown(one_line(retold(question))))
            return Confirm.ask(text, console=self._console, default=False)
        return False

    def answer(self, question: str, *, hidden: bool) -> str:
        with self._asking():
            self._console.print(Text(self._shown(one_line(question)), "bold"))
            if hidden:
                # Unlike rich, it turns the echo off before it prompts.
                return getpass(tr("Your answer, not shown or saved: "))
            return Prompt.ask(tr("Your answer"), console=self._console)
        return ""

    def _shown(self, text: str) -> str:
        return encodable(printable(text), self._console.encoding)

    @contextmanager
    def _asking(self) -> Iterator[None]:
        """With the live line out of the way. The end of the input is no answer."""
        if self.progress:
            self.progress.stop()
        try:
            with suppress(EOFError):
                yield
        finally:
            if self.progress:
                self.progress.start()

    @contextmanager
    def _writing(self) -> Iterator[None]:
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
