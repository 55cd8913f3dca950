"""Measures what the control filters save on large real pages, and how often they keep too little.

python benchmarks/filters.py [--part tuning] [--top 15] [--misses] [text semantic text+semantic]
"""

import argparse
import re
import sys
import time
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from types import SimpleNamespace
from typing import Any
from unittest.mock import patch

from large_pages.pages import pages

from taskwalk.agent import view
from taskwalk.agent.filters.encoders import Source
from taskwalk.agent.filters.lens import Lens
from taskwalk.agent.prompts import Prompts
from taskwalk.settings import Settings
from taskwalk.ui.finding.names import name_of
from taskwalk.ui.snapshot import Node, Snapshot
from taskwalk.ui.text import contains

HERE = Path(__file__).parent
TOKENIZER = "openai-community/gpt2"
# A filter needs nothing of a run but its secrets and later steps, and here there are none.
BODY: Any = SimpleNamespace(veil=str, plain=str, facts=lambda: SimpleNamespace(later=()))


@dataclass(frozen=True)
class Step:
    text: str
    snapshot: Snapshot
    is_held_out: bool
    needs: list[list[Node]]
    """One of each list must be shown."""

    @property
    def is_paraphrased(self) -> bool:
        """It has a control whose name it doesn't hold."""
        names = ([name_of(one, self.snapshot) for one in need] for need in self.needs)
        return not all(
            any(contains(self.text, name.strip(":()✎↳– .")) for name in own) for own in names
        )

    def is_served_by(self, text: str, numbers: view.Numbers) -> bool:
        return all(
            any(f"[{numbers.known(one, self.snapshot)}] " in text for one in need)
            for need in self.needs
        )


def steps() -> Iterator[Step]:
    snapshots = {name: page.snapshot for name, page in pages().items()}
    text = (HERE / "large_pages" / "steps.txt").read_text("utf-8")
    for name, held_out, lines in re.findall(r"(?ms)^\[(\w+)\]( held out)?\n(.*?)(?:\n\n|\Z)", text):
        snapshot = snapshots[name]
        names = {one: name_of(one, snapshot) for one in snapshot.nodes if view.is_control(one)}
        for line in lines.splitlines():
            step, labels = line.split(" => ")
            needs = [
                [node for label in need.split(" || ") for node in labelled(label, names, snapshot)]
                for need in labels.split(" & ")
            ]
            yield Step(step, snapshot, bool(held_out), needs)


def labelled(label: str, names: dict[Node, str], snapshot: Snapshot) -> list[Node]:
    label, _, place = label.partition(" ~ ")
    name, _, row = label.partition(" @ ")
    nodes = [node for node in names if names[node] == name]
    if row:
        rows = {one for one in snapshot.nodes if one.role == "row" and row in one.lines}
        nodes = [node for node in nodes if rows & set(snapshot.ancestors(node))]
    nodes = nodes[int(place) - 1 : int(place)] if place else nodes
    return nodes or sys.exit(f'No control is "{label}" in {snapshot.title}.')


@cache
def tokenizer() -> Any:
    return Source("", TOKENIZER, HERE).tokenizer(sys.maxsize)


def tokens(text: str) -> int:
    # GPT-2 spends a token on each space of an indentation, which no current model does.
    return len(tokenizer()(re.sub(r"(?m)^ +", " ", text)))


@cache
def unfiltered(snapshot: Snapshot) -> tuple[str, view.Numbers, int, int]:
    """The outline, its numbers, its tokens, and its tokens if a long one were not cut."""
    numbers = view.Numbers()
    text = view.outline(snapshot, numbers, str)
    with patch.object(view, "_LONGEST_OUTLINE", sys.maxsize):
        return text, numbers, tokens(text), tokens(view.outline(snapshot, view.Numbers(), str))


def measure(filters: str, top: int, every: list[Step], *, shows_misses: bool) -> None:
    settings = Settings(control_filter=tuple(filters.split("+")), filter_top=top)
    prompts, kept, cost, seconds = Prompts(HERE), {}, {}, []
    for number, step in enumerate(every):
        numbers, started = view.Numbers(), time.process_time()
        lens = Lens(settings, HERE, BODY, sys.exit, step.text)
        listing = lens.listing(step.snapshot, numbers, None)
        seconds.append(time.process_time() - started)
        notice = prompts.message("filtered", listing=listing) if listing.left_out else ""
        kept[number] = step.is_served_by(listing.text, numbers)
        cost[number] = tokens(f"{listing.text}\n{notice}")
        if shows_misses and not kept[number]:
            print(f"  missed: {step.text}")
    parts = {
        "all": range(len(every)),
        "tuning": [n for n, step in enumerate(every) if not step.is_held_out],
        "held out": [n for n, step in enumerate(every) if step.is_held_out],
        "paraphrased": [n for n, step in enumerate(every) if step.is_paraphrased],
    }
    for name, part in ((name, part) for name, part in parts.items() if part):
        sent, whole = (sum(unfiltered(every[n].snapshot)[i] for n in part) for i in (2, 3))
        spent, right = sum(cost[n] for n in part), sum(kept[n] for n in part)
        print(
            f"{filters}, top {top}, {name}: kept {right} of {len(part)} ({right / len(part):.1%}); "
            f"{spent / len(part):.0f} tokens, {1 - spent / sent:.1%} fewer than the outline "
            f"({sent / len(part):.0f}), {1 - spent / whole:.1%} fewer than an uncut one"
        )
    seconds.sort()
    print(f"  processor: median {seconds[len(seconds) // 2]:.2f} s, most {seconds[-1]:.1f} s")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("filters", nargs="*", default=["text", "semantic", "text+semantic"])
    parser.add_argument("--top", type=int, action="append")
    parser.add_argument("--part", choices=["all", "tuning"], default="all")
    parser.add_argument("--misses", action="store_true")
    asked = parser.parse_args()
    every = [step for step in steps() if asked.part == "all" or not step.is_held_out]
    right = sum(step.is_served_by(*unfiltered(step.snapshot)[:2]) for step in every)
    print(f"no filter: the outline, which is cut on a long page, has {right} of {len(every)}")
    for filters in asked.filters:
        for top in asked.top or [Settings().filter_top]:
            measure(filters, top, every, shows_misses=asked.misses)


if __name__ == "__main__":
    main()
