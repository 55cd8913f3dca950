"""Reads a control back after ticking or choosing, to see that it took what it was given."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from taskwalk.running.acting.aim import unusable
from taskwalk.running.acting.popups import shown_by
from taskwalk.running.failures import StepFailed
from taskwalk.running.watching.watch import Patience, Watch
from taskwalk.ui import actions as a
from taskwalk.ui.checks import state_word
from taskwalk.ui.finding import layout
from taskwalk.ui.finding.find import find
from taskwalk.ui.judging.states import find_fold, is_on
from taskwalk.ui.snapshot import FIELDS, TOGGLES, Node, Snapshot
from taskwalk.ui.text import contains, plain, sides

_PROMPT = re.compile(
    r"\W*(?:(?:please )?(?:select|choose|pick|search|add)|none\b|$)|.*(?:…|\.\.\.)$",
    re.IGNORECASE,
)
_COUNT = re.compile(r"\+ ?\d+\D*|\D*\d+ (?:of \d+ )?\D*(?:selected|chosen|items?)\W*|\(\d+\)", re.I)
_LONGEST_CODE = 3


def await_state(
    node: Node,
    is_so: Callable[[Node], bool],
    problem: str | Callable[[Node], str],
    watch: Watch,
    patience: Patience,
    redrawn: Callable[[Snapshot], Sequence[Node]] = lambda _: (),
) -> None:
    deadline = watch.clock.now() + patience.timeout
    snapshot = watch.look()
    while True:
        same = snapshot.by_ref(node.ref)
        now = (same,) if same else redrawn(snapshot)
        # The action may remove the control, or ask first.
        is_new = snapshot.modal and not (watch.before and watch.before.by_ref(snapshot.modal.ref))
        asks = is_new and any(layout.is_behind_modal(one, snapshot) for one in now)
        if not now or asks or any(map(is_so, now)):
            return
        if watch.clock.now() >= deadline:
            said = problem if isinstance(problem, str) else problem(now[0])
            raise StepFailed(unusable(now[0], said, snapshot))
        snapshot = watch.look_again()


def await_toggled(action: a.Toggle, node: Node, watch: Watch, patience: Patience) -> None:
    def is_so(one: Node) -> bool:
        return ("expanded" in one.states if action.folds else is_on(one)) == action.on

    def redrawn(now: Snapshot) -> Sequence[Node]:
        target = action.target
        return (find_fold(target, now) if action.folds else find(target, now, "toggle")).nodes

    was = state_word("expanded" if action.folds else "checked", not action.on)
    await_state(node, is_so, f"was clicked, but is still {was}", watch, patience, redrawn)


def await_picked(option: Node, before: Snapshot, watch: Watch, patience: Patience) -> None:
    """For an option that was in view: one of the browser's own, a radio button, one of a list."""
    says = option.input_type == "option" or option.role in TOGGLES
    if not says and option.role != "option":
        return

    # A dropdown that adds something to the page goes back to its prompt.
    holder = before.parent(option)
    is_command = holder and "native" in holder.states and _PROMPT.match(holder.value or "")

    def redrawn(now: Snapshot) -> list[Node]:
        same = (n for n in now.nodes if (n.role, n.name) == (option.role, option.name))
        return list(same) if says and option.name and now.address == before.address else []

    def is_so(one: Node) -> bool:
        # An option's own checkbox may be only a picture.
        around = watch.latest.ancestors(one) if watch.latest else ()
        marked = (one, *(node for node in around if node.role == "option"))
        if any(node.states & {"selected", "checked"} for node in marked):
            return True
        if is_command and (now := watch.latest):
            said = (len(sides(one.root.caption, option.name)) for one in (now, before))
            return next(said) > next(said) or now.address != before.address
        if "selected" in option.states:  # The click took it out of a multiple choice.
            return False
        # A list that marks none of its options shows a choice by what comes of it.
        return not says and watch.latest is not None and _facts(watch.latest) != _facts(before)

    await_state(option, is_so, "was chosen, but did not stay selected", watch, patience, redrawn)


def _facts(snapshot: Snapshot) -> object:
    return snapshot.root.lines, [node.value for node in snapshot.nodes if node.role in FIELDS]


@dataclass(frozen=True)
class Chosen:
    """An option that was clicked in a dropdown's popup."""

    action: a.Select
    holder: Node
    option: Node
    closed: Snapshot
    opened: Snapshot
    popup: frozenset[str]
    """The refs of what opening it brought."""

    @property
    def label(self) -> str:
        return self.action.target.words if self.action.target else ""

    @property
    def words(self) -> str:
        return self.action.option

    def display(self, holder: Node, snapshot: Snapshot) -> list[str]:
        texts = shown_by(holder, snapshot, self.popup)
        # While the popup is open, its input holds what was searched for.
        searched = (was := self.opened.by_ref(holder.ref)) and was.value == holder.value
        is_open = snapshot is not self.closed and snapshot.by_ref(self.option.ref)
        is_input = holder.input_type or not holder.caption
        return (
            [*texts, holder.value]
            if holder.value and is_input and not (searched and is_open)
            else texts
        )

    def others(self) -> set[str]:
        """The options that were not chosen."""
        lists = (
            n for n in self.opened.ancestors(self.option) if len(n.lines) > len(self.option.lines)
        )
        around = next((node for node in lists if node.ref in self.popup), self.option)
        return set(map(plain, around.lines)) - {*map(plain, self.option.lines), plain(self.words)}

    def stands_for(self, text: str) -> bool:
        """A part of the option, a code such as "PE", or a count."""
        is_code = len(text) <= _LONGEST_CODE and text.isalpha() and text.isupper()
        return is_code or bool(_COUNT.fullmatch(text)) or contains(self.option.caption, text)

    def mentions(self, snapshot: Snapshot) -> int:
        runs = (node.text for node in snapshot.nodes if node.ref not in self.popup)
        text = plain(" ".join(runs))
        for longer in (one for one in self.others() if contains(one, self.words)):
            text = text.replace(longer, " ")
        return len(sides(text, self.words))


def await_chosen(chosen: Chosen, watch: Watch, patience: Patience) -> None:
    holder, words, others = chosen.holder, chosen.words, chosen.others()
    before = chosen.display(holder, chosen.closed)
    # A menu of commands has no value to show.
    is_labelled = holder.role == "generic" and not contains(holder.caption, chosen.label)
    has_value = holder.role in FIELDS or is_labelled or others & set(map(plain, before))
    if not has_value and chosen.option.role not in TOGGLES:
        return

    def is_so(same: Node) -> bool:
        now = watch.latest
        assert now
        shown = chosen.display(same, now)
        new = [text for text in shown if text not in before and not _PROMPT.match(text)]
        ours = [text for text in shown if plain(text) not in others]
        if contains(" ".join(ours), words):
            return True
        if others & set(map(plain, new)):
            return False
        option = now.by_ref(chosen.option.ref)
        # It may show a short form or a count, or put the choice elsewhere on the page.
        return bool(
            any(map(chosen.stands_for, new))
            or (option and "checked" in option.states)
            or now.address != chosen.closed.address
            or chosen.mentions(now) > chosen.mentions(chosen.closed)
        )

    def problem(same: Node) -> str:
        assert watch.latest
        shown = [text for text in chosen.display(same, watch.latest) if text != same.name]
        return f'did not take "{words}", and shows "{" ".join(shown)}"'

    def redrawn(now: Snapshot) -> Sequence[Node]:
        target = chosen.action.target
        return find(target, now, "choose").nodes if target else ()

    await_state(holder, is_so, problem, watch, patience, redrawn)
