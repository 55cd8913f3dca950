"""Tells what stood around some words on the screens that a model worked from.

Screens of one kind hold other data. A name that a model took from one, or a row that it picked
from a list, suits another task only where the same stands around it.
"""

from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass

from taskwalk.running.learning.notebook import digest
from taskwalk.running.learning.screen_kinds import is_row
from taskwalk.ui.snapshot import Snapshot
from taskwalk.ui.text import contains


@dataclass(frozen=True)
class Scenery:
    start: Snapshot | None
    """What the sentence acts on. For a claim, what the last action did."""
    result: Snapshot | None
    """What a claim is judged on."""
    earlier: Collection[str]
    """The text of the task's earlier screens."""
    veil: Callable[[str], str]

    @classmethod
    def of(cls, snapshot: Snapshot | None, veil: Callable[[str], str]) -> "Scenery":
        """Of one screen that a sentence has brought up."""
        return cls(snapshot, None, (), veil)

    def lists(self, words: str) -> bool:
        return any(_lists_with(words, self.start))

    def around(self, words: str) -> str:
        """A digest, or nothing where the words were not to be seen."""
        texts = [*_lists_with(words, self.start), *_lines_with(words, self.start)]
        # Once is what the claim expects. A second time may be where the model got it from.
        repeated = _lines_with(words, self.result)
        texts += repeated if len(repeated) > 1 else []
        if not texts:
            lines = {" ".join(line.split()) for text in self.earlier for line in text.split("\n")}
            texts = sorted(line for line in lines if contains(line, words))
        return digest(list(map(self.veil, texts)))


def _lines_with(words: str, snapshot: Snapshot | None) -> list[str]:
    if snapshot is None:
        return []
    values = (node.value for node in snapshot.nodes if node.value)
    return [line for line in (*snapshot.root.lines, *values) if contains(line, words)]


def _lists_with(words: str, snapshot: Snapshot | None) -> Iterator[str]:
    if snapshot is None:
        return
    named = (node for node in snapshot.nodes if contains(node.text or node.name, words))
    rows = (next(filter(is_row, snapshot.around(node)), None) for node in named)
    for holder in dict.fromkeys(snapshot.parent(row) or row for row in rows if row):
        yield holder.caption
