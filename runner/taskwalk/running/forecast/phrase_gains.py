"""How much of a plan needs no model, and which phrases would add most to that."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cache
from typing import Any

from taskwalk.language.phrasebook import gist, wording_for
from taskwalk.language.quotes import lex
from taskwalk.language.stand_ins import with_stand_ins
from taskwalk.language.understand import Line, lines_of, without_checking_verb
from taskwalk.plan.model import Step, Task
from taskwalk.running.forecast.needs import Needs
from taskwalk.running.masking import presentable
from taskwalk.running.sentences import script_of
from taskwalk.secrets import Secrets

_MOST_PHRASES = 5


def share(tasks: Sequence[Task], needs: Needs) -> dict[str, Any]:
    steps = sum(len(task.steps) for task in tasks)
    free = steps - len(needs.for_model)
    # Rounded down, so that 100 means every step.
    return {"steps": steps, "no_model": free, "percent": free * 100 // steps if steps else None}


def phrase_gains(tasks: Sequence[Task], needs: Needs, secrets: Secrets) -> list[dict[str, Any]]:
    """A phrase frees a step where no other sentence of that step needs a model."""

    @cache
    def with_slots(sentence: str) -> tuple[str, str] | None:
        wording = wording_for(without_checking_verb(sentence))
        return (gist(wording), wording) if wording else None

    def worded(sentence: str) -> tuple[str, str] | None:
        # Masked first: with a slot in it, a secret would no longer be recognised.
        sentence = presentable(sentence, secrets)
        found = with_slots(with_stand_ins(sentence))
        # A number within a word gets no slot.
        return with_slots(sentence) if found and "777" in found[1] else found

    by_id = {task.id: task for task in tasks}
    frees: Counter[str] = Counter()
    uses: Counter[str] = Counter()
    first: dict[str, dict[str, Any]] = {}
    for (item, number), lines in needs.for_model.items():
        task = by_id[item]
        if task.skip or task.settings.engine == "model":
            continue
        unread = [one for line in lines if not line.meaning for one in _sentences(line, task)]
        found = list(map(worded, unread))
        wordings = dict(filter(None, found))
        is_all = len(wordings) == 1 and all(found) and (item, number) not in needs.always
        for key, wording in wordings.items():
            first.setdefault(key, {"wording": wording, "item": item, "step": number})
            uses[key] += 1
            frees[key] += is_all
    best = sorted(first, key=lambda key: (-frees[key], -uses[key]))[:_MOST_PHRASES]
    return [{**first[key], "frees": frees[key], "used_in": uses[key]} for key in best]


def _sentences(line: Line, task: Task) -> Iterator[str]:
    """Each line of a cell takes a phrase of its own, unless it is only wrapped."""
    if "\n" not in line.text:
        yield line.text
        return
    lexed = lex(line.text)
    parts = [lexed.rewrite(part) for part in lexed.skeleton.split("\n")]
    if len(parts) == 1 or any(re.match("[a-z]", part) for part in parts[1:]):
        yield line.text if len(parts) == 1 else " ".join(parts)
        return
    for part in parts:
        yield from (one.text for one in lines_of(script_of(Step(part), task)) if not one.meaning)
