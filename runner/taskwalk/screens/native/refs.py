"""Gives refs to the nodes of a tree that has no handles, by matching it with earlier trees."""

from collections import defaultdict, deque
from collections.abc import Callable, Hashable, Sequence
from itertools import count
from typing import NamedTuple

from taskwalk.ui.snapshot import Node

_TREES_KEPT = 8
_SAME_TREE = 0.6
_LISTS = frozenset({"list", "listbox", "table", "grid", "tree", "menu"})
_numbers = count(1)

Key = Callable[[Node], Hashable]


class _Seen(NamedTuple):
    page: str
    root: Node
    facts: frozenset[Hashable]

    def likeness(self, other: "_Seen") -> float:
        return len(self.facts & other.facts) / (len(self.facts | other.facts) or 1)


class Refs:
    def __init__(self) -> None:
        self._seen: deque[_Seen] = deque(maxlen=_TREES_KEPT)
        """The latest first. A phone's tree has only the top window, so older ones come back."""

    def label(self, root: Node, page: str = "") -> None:
        """Fills in, in place, each ref that is empty. Another `page` has other controls."""
        facts = frozenset((_by_kind(node), node.name, node.text) for node in root.walk())
        now = _Seen(page, root, facts)
        earlier = max(
            (one for one in self._seen if one.page == page), key=now.likeness, default=None
        )
        if earlier and now.likeness(earlier) >= _SAME_TREE:
            self._seen.remove(earlier)
        self._seen.appendleft(now)
        waiting = [(root, earlier.root if earlier else None)]
        while waiting:
            node, was = waiting.pop()
            if not node.ref and node is not root:
                object.__setattr__(
                    node, "ref", was.ref if was and was.ref else f"n{next(_numbers)}"
                )
            is_list = node.role in _LISTS or "partial" in node.states
            pairs = _match(node.children, was.children, is_list=is_list) if was else {}
            waiting += [(child, pairs.get(child)) for child in node.children]


def _match(new: Sequence[Node], old: Sequence[Node], *, is_list: bool) -> dict[Node, Node]:
    pairs: dict[Node, Node] = {}
    for key in (_in_place, _exactly):
        _pair(new, old, key, pairs)
    _pair(new, old, _by_heading, pairs, only_alone=is_list)
    # A list that has scrolled shows other rows in the same places.
    if not is_list:
        _pair(new, old, _by_corner, pairs)
        _pair(new, old, _by_kind, pairs, only_alone=True)
    return pairs


def _pair(
    new: Sequence[Node],
    old: Sequence[Node],
    key: Key,
    pairs: dict[Node, Node],
    *,
    only_alone: bool = False,
) -> None:
    if len(pairs) in (len(new), len(old)):
        return
    taken = set(pairs.values())
    groups: dict[Hashable, tuple[list[Node], list[Node]]] = defaultdict(lambda: ([], []))
    for node in new:
        if node not in pairs:
            groups[key(node)][0].append(node)
    for node in old:
        if node not in taken:
            groups[key(node)][1].append(node)
    for now, before in groups.values():
        if not only_alone or len(now) == len(before) == 1:
            pairs.update(zip(now, before, strict=False))


def _by_kind(node: Node) -> Hashable:
    # Fields are told apart by their names alone, and what is typed into them is tracked by ref.
    return node.role, node.test_id, node.value is not None and (node.name or node.placeholder)


def _by_corner(node: Node) -> Hashable:
    return _by_kind(node), node.box[:2] if node.box else None


def _by_heading(node: Node) -> Hashable:
    return _by_kind(node), node.name, node.lines[:1]


def _exactly(node: Node) -> Hashable:
    return _by_kind(node), node.name, node.caption


def _in_place(node: Node) -> Hashable:
    return _exactly(node), node.box
