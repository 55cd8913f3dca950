"""The `review` command."""

import difflib
import sys
from collections import Counter
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING

import click

from taskwalk.cli.options import PATH
from taskwalk.cli.project import settings_here
from taskwalk.cli.terminal import is_attended
from taskwalk.errors import StepError, UsageError
from taskwalk.retelling import retold
from taskwalk.translation import marked, tr, trn

if TYPE_CHECKING:
    from taskwalk.recordings.model import Entry

_ANSWERS = {"a": "accepted", "r": "rejected", "l": "left"}
_COUNTS = {
    "accepted": marked("{count:,} accepted"),
    "rejected": marked("{count:,} rejected"),
    "left": marked("{count:,} left"),
}
_COLOURS = {"-": "red", "+": "green"}


@click.command()
@click.option(
    "--cache-dir", type=PATH, metavar="DIR", help="The folder of recordings.  [default: recordings]"
)
@click.option("--accept", is_flag=True, help="Accept every healed step without asking.")
@click.option("--reject", is_flag=True, help="Reject every healed step without asking.")
@click.option("-k", "keyword", default="", metavar="TEXT", help="Only tasks with this in their id.")
@click.pass_context
def review(
    ctx: click.Context, cache_dir: Path | None, accept: bool, reject: bool, keyword: str
) -> None:
    """Accept or reject the steps that a model healed.

    It shows each step's old and new sentences. Only accepted ones are replayed. With no
    terminal to ask on, it only lists them.
    """
    from taskwalk.recordings import store
    from taskwalk.reports.joining import commas

    if accept and reject:
        raise UsageError("Give --accept or --reject, not both.")
    if cache_dir and not cache_dir.is_dir():
        raise UsageError(f"{cache_dir} is not a folder. Name the folder of recordings.")
    folder = cache_dir or Path(settings_here().cache_dir)
    asks = not (accept or reject) and is_attended()
    answer = "accepted" if accept else "rejected" if reject else "left"
    tally: Counter[str] = Counter()
    troubled = False
    for proposal in store.proposals(folder):
        try:
            tally.update(_review(proposal, keyword, _ask if asks else lambda: answer))
        except StepError as error:
            # One damaged file must not keep the others from their review.
            _show(tr("Error: {message}", message=retold(str(error))), err=True)
            troubled = True
    if tally:
        told = commas(tr(text, count=tally[word]) for word, text in _COUNTS.items() if tally[word])
        _show(
            trn(
                "{count:,} healed step: {answers}.",
                "{count:,} healed steps: {answers}.",
                tally.total(),
                answers=told,
            )
        )
    elif keyword and not troubled:
        _show(
            tr(
                'No healed steps for "{keyword}" are waiting in {folder}.',
                keyword=keyword,
                folder=folder,
            )
        )
    elif not troubled:
        _show(tr("No healed steps are waiting in {folder}.", folder=folder))
    if tally["left"] and not asks:
        _show(tr("To decide, run this on a terminal, or add --accept or --reject."))
    ctx.exit(3 if troubled else 0)


def _review(file: Path, keyword: str, decide: Callable[[], str]) -> Iterator[str]:
    """Each answer is stored before the next question, so stopping halfway loses none."""
    from taskwalk.recordings import names, store

    proposal = store.load(file)
    if proposal is None or keyword.casefold() not in proposal.task.casefold():
        return
    path = names.recording_for(file)
    recording = store.load(path)
    old = {entry.key: entry for entry in (recording.steps if recording else ())}
    waiting = list(proposal.steps)
    for entry in proposal.steps:
        _compare(proposal.task, old.get(entry.key), entry)
        answer = decide()
        if answer == "accepted":
            store.accept(path, entry, proposal.task)
        if answer != "left":
            waiting.remove(entry)
            store.propose(path, waiting, proposal.task)
        click.echo()
        yield answer


def _ask() -> str:
    choices = click.Choice(["accept", "reject", "later", *_ANSWERS], case_sensitive=False)
    answer = click.prompt(
        tr("[a]ccept, [r]eject or [l]ater"), "later", type=choices, show_choices=False
    )
    return _ANSWERS[answer[0]]


def _compare(task: str, old: "Entry | None", new: "Entry") -> None:
    again = ", " + tr("occurrence {number}", number=new.occurrence) if new.occurrence > 1 else ""
    _show(f"{task} ({new.platform}{again})", bold=True)
    for label, text in ((tr("Step:    "), new.action), (tr("Expected:"), new.expected)):
        if text:
            _show(f"{label} {text}", indent=2)
    before = _sentences(old) if old else [text for text in (new.action, new.expected) if text]
    after = _sentences(new)
    matcher = difflib.SequenceMatcher(None, before, after, autojunk=False)
    for change, start, end, new_start, new_end in matcher.get_opcodes():
        signed = [(" " if change == "equal" else "-", text) for text in before[start:end]]
        if change != "equal":
            signed += [("+", text) for text in after[new_start:new_end]]
        for mark, text in signed:
            click.secho(f"  {mark} {_shown(text)}", fg=_COLOURS.get(mark))


def _sentences(entry: "Entry") -> list[str]:
    """Everything that accepting would change, also a part that would no longer be checked."""
    told: list[str] = []
    for part in entry.parts:
        told += part.do
        told += [
            f"{check}  ({tr('wording chosen by the model')})" if check in part.chosen else check
            for check in part.checks
        ]
        if part.assumed:
            told.append(f"{part.sentence}  ({tr('assumed, not checked')})")
        elif not part.do and not part.checks:
            told.append(f"{part.sentence}  ({tr('nothing recorded')})")
    return told


def _show(text: str, indent: int = 0, bold: bool = False, err: bool = False) -> None:
    click.secho(" " * indent + _shown(text), bold=bold or None, err=err)


def _shown(text: str) -> str:
    """On one line, so that a page's text can neither steer the terminal nor forge a change."""
    from taskwalk.reports.escaping import encodable, one_line

    return encodable(one_line(text), sys.stdout.encoding or "utf-8")
