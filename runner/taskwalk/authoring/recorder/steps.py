"""The list of recorded sentences, which a person may edit."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from itertools import count

from taskwalk.errors import TaskwalkError
from taskwalk.language.grammar import parse
from taskwalk.language.printer import sentence
from taskwalk.ui import actions as a
from taskwalk.ui.checks import Check

MOST_STEPS = 1000


@dataclass(frozen=True)
class Step:
    id: int
    sentence: str
    outcome: str = "not_run"
    """An outcome, or `running`."""
    reason: str = ""


class Steps:
    """Each change makes a new tuple, so another thread may read `all` at any time."""

    def __init__(self) -> None:
        self.all: tuple[Step, ...] = ()
        self._ids = count(1)
        self._deleted: list[tuple[int, Step]] = []

    @property
    def sentences(self) -> list[str]:
        return [step.sentence for step in self.all]

    @property
    def can_restore(self) -> bool:
        return bool(self._deleted)

    def refuse_if_full(self) -> None:
        if len(self.all) >= MOST_STEPS:
            raise TaskwalkError(
                "A recording holds 1,000 steps at most. Save it, and start another."
            )

    def add(self, text: str, *, instead_of: int | None = None) -> int:
        """It takes the place of the step `instead_of`, if that is still the last."""
        kept = self.all[:-1] if self.is_last(instead_of) else self.all
        self.all = (*kept, Step(next(self._ids), text, "passed"))
        return self.all[-1].id

    def is_last(self, step: int | None) -> bool:
        return bool(self.all) and self.all[-1].id == step

    def mark(self, step: int, outcome: str, reason: str = "") -> None:
        self.all = tuple(
            replace(one, outcome=outcome, reason=reason) if one.id == step else one
            for one in self.all
        )

    def edit(self, step: int, text: str) -> None:
        place = self._place(step)
        if self.all[place].sentence != text:
            self._change(place, [Step(next(self._ids), text), *self.all[place + 1 :]])

    def delete(self, step: int) -> None:
        place = self._place(step)
        self._deleted.append((place, self.all[place]))
        self._change(place, list(self.all[place + 1 :]))

    def restore(self) -> None:
        """Puts back the step that was deleted last."""
        if self._deleted:
            place, step = self._deleted.pop()
            self._change(place, [step, *self.all[place:]])

    def move(self, step: int, to: int) -> None:
        place, others = self._place(step), [one for one in self.all if one.id != step]
        to = min(max(to, 0), len(others))
        others.insert(to, self.all[place])
        if to != place:
            self._change(min(place, to), others[min(place, to) :])

    def reword(self, change: Callable[[str], str]) -> None:
        """For a change that leaves the meaning as it is."""
        self.all = tuple(replace(one, sentence=change(one.sentence)) for one in self.all)
        self._deleted = [
            (place, replace(one, sentence=change(one.sentence))) for place, one in self._deleted
        ]

    def forget_outcomes(self) -> None:
        self._change(0, list(self.all))

    def _change(self, place: int, rest: list[Step]) -> None:
        """What follows a change has not been run in this order."""
        self.all = (*self.all[:place], *(Step(one.id, one.sentence) for one in rest))

    def _place(self, step: int) -> int:
        for place, one in enumerate(self.all):
            if one.id == step:
                return place
        raise TaskwalkError("That step is no longer in the list.")


def written(instruction: a.Instruction) -> str:
    """The sentence for a task's file. It is refused unless it reads back as what was meant."""
    text = sentence(instruction)
    if isinstance(instruction, Check):
        text = f"Verify that {text[0].lower()}{text[1:]}"
    if "\n" in text or parse(text) != (instruction,):
        raise TaskwalkError("That can't be said in a sentence, so nothing was done.")
    return text
