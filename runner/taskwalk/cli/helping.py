"""Lays help out in the reader's language. Click wraps at spaces, which Chinese doesn't have."""

import inspect
import re
from collections.abc import Iterable, Iterator
from typing import Any

import click

from taskwalk.translation import ENGLISH, language, marked, tr

_HEADINGS = (marked("Options"), marked("Commands"))
_BRACKET = re.compile(r"(?:^|  )\[(?=default: |required|\d)")
_UNBREAKABLE = re.compile(r"(?:[!-~]+|.)[，。；：、）]*")
_TERM_COLUMN = 32


def texts_of(command: click.Command) -> Iterator[str]:
    """What the catalog needs for a command's help."""
    yield from _paragraphs(command.help or "")
    for option in command.params:
        if isinstance(option, click.Option) and not option.hidden:
            yield from filter(None, _BRACKET.split(option.help or "")[:1])


def _paragraphs(text: str) -> list[str]:
    found = inspect.cleandoc(text).split("\n\n")
    return [one[2:] if one.startswith("\b\n") else " ".join(one.split()) for one in found if one]


class _Formatter(click.HelpFormatter):
    def write_usage(self, prog: str, args: str = "", prefix: str | None = None) -> None:
        super().write_usage(prog, args, tr("Usage: "))

    def write_heading(self, heading: str) -> None:
        super().write_heading(tr(heading) if heading in _HEADINGS else heading)

    def write_text(self, text: str) -> None:
        width = self.width - self.current_indent
        super().write_text("\n\n".join(_wrapped(tr(one), width) for one in _paragraphs(text)))

    def write_dl(self, rows: Iterable[tuple[str, str]], *sizes: Any, **named: Any) -> None:
        commands = getattr(click.get_current_context().command, "commands", {})
        width = self.width - self.current_indent - _TERM_COLUMN
        translated = []
        for term, text in rows:
            # Click has cut a command's first sentence to fit.
            whole = _paragraphs(commands[term].help)[0] if term in commands else text
            words, *extras = _BRACKET.split(whole)
            extra = "".join(f" [{one}" for one in extras).replace("default: ", tr("default: "))
            translated.append((term, _wrapped((tr(words) + extra).strip(), width)))
        super().write_dl(translated, *sizes, **named)


def _wrapped(text: str, width: int) -> str:
    from rich.cells import cell_len

    lines = []
    for line in text.split("\n"):
        lines.append("")
        for piece in _UNBREAKABLE.findall(line):
            if lines[-1] and cell_len(lines[-1] + piece) > width:
                lines.append(piece.strip())
            else:
                lines[-1] += piece
    return "\n".join(("\b", *lines))  # The mark keeps click from wrapping it again.


class Context(click.Context):
    def make_formatter(self) -> click.HelpFormatter:
        if language() == ENGLISH:
            return super().make_formatter()
        return _Formatter(width=self.terminal_width, max_width=self.max_content_width)
