"""Finds the nodes that a target describes."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace

from taskwalk.ui.finding import layout
from taskwalk.ui.finding.candidates import Purpose, candidates
from taskwalk.ui.finding.fit import Fit
from taskwalk.ui.finding.paths import follow
from taskwalk.ui.snapshot import Box, Node, Snapshot
from taskwalk.ui.target import LAST, Target


@dataclass(frozen=True)
class Found:
    nodes: tuple[Node, ...] = ()
    """All that fit equally well."""
    fit: Fit = Fit.NONE
    missing: Target | None = None
    """Where nothing fits: the target itself, or the container or neighbour that is not there."""


def find(
    target: Target,
    snapshot: Snapshot,
    purpose: Purpose,
    among: Callable[[Node], bool] = lambda node: True,
) -> Found:
    if target.point:
        return Found((Node("point", box=Box(*target.point, 0, 0)),), Fit.EXACT)

    def search(scope: Node) -> Iterable[tuple[Fit, int, Node]]:
        if target.path:
            node = follow(target.path, scope)
            return [(Fit.EXACT, 0, node)] if node and among(node) else []
        return (one for one in candidates(target, scope, snapshot, purpose) if among(one[2]))

    return narrow(target, snapshot, search, in_front=purpose not in ("see", "hold"))


def narrow(
    target: Target,
    snapshot: Snapshot,
    search: Callable[[Node], Iterable[tuple[Fit, int, Node]]],
    in_front: bool = False,
) -> Found:
    """Applies a target's container, neighbour and ordinal to what `search` finds in a scope."""
    scopes = Found((snapshot.root,), Fit.EXACT)
    if target.within and not (scopes := _scopes(target.within, snapshot)).nodes:
        return scopes
    ranked = [entry for scope in scopes.nodes for entry in search(scope) if entry[0] < Fit.NONE]
    worst = scopes.fit
    if target.beside:
        anchors = find(target.beside, snapshot, "see")
        if not anchors.nodes:
            return anchors
        worst = max(worst, anchors.fit)
        fitting = [node for _, _, node in ranked]
        close = {node for anchor in anchors.nodes for node in _beside(anchor, fitting, snapshot)}
        ranked = [entry for entry in ranked if entry[2] in close]
    if not ranked:
        return Found(missing=target)
    best = min(_rank(entry) for entry in ranked)
    tied = [entry for entry in ranked if _rank(entry) == best]
    if in_front:
        # A dialog's "Delete" is meant, though the page behind has a better-fitting one.
        front = [entry for entry in ranked if _rank(entry)[0] == best[0]]
        front = [entry for entry in front if not layout.is_covered(entry[2], snapshot)]
        if front:
            best = min(_rank(entry) for entry in front)
            tied = [entry for entry in front if _rank(entry) == best]
    nodes = layout.innermost((node for _, _, node in tied), snapshot)
    nodes.sort(key=lambda node: snapshot.order.get(node, snapshot.order[snapshot.root]))
    if target.ordinal:
        nodes = _nth(target, nodes, snapshot)
    return Found(tuple(nodes), max(tied[0][0], worst)) if nodes else Found(missing=target)


def _rank(entry: tuple[Fit, int, Node]) -> tuple[int, int, Fit]:
    """Any whole name beats any partial one; then the likelier role; then the cleaner name."""
    found, role, _ = entry
    return max(found, Fit.DECORATED), role, found


def _scopes(within: Target, snapshot: Snapshot) -> Found:
    found = find(within, snapshot, "hold")
    if not found.nodes and within == Target(kind="dialog"):
        alerts = tuple(node for node in snapshot.nodes if node.role == "alert")
        return Found(alerts, Fit.EXACT) if alerts else found
    if not found.nodes and not within.kind:
        row = find(replace(within, kind="row"), snapshot, "hold")
        return row if row.nodes else found
    return found


def _nth(target: Target, nodes: list[Node], snapshot: Snapshot) -> list[Node]:
    groups: dict[Node | None, list[Node]] = {}
    for node in nodes:
        # "The first row" of a page with two tables is two rows.
        apart = not target.words and target.kind in ("row", "item")
        groups.setdefault(snapshot.parent(node) if apart else None, []).append(node)
    place = -1 if target.ordinal == LAST else (target.ordinal or 1) - 1
    return [group[place] for group in groups.values() if place < len(group)]


def _beside(anchor: Node, nodes: list[Node], snapshot: Snapshot) -> list[Node]:
    """Those in the anchor's row or card, else on its line. Never those of another row."""
    entry = layout.entry_around(anchor, snapshot)
    inside = set(entry.walk()) if entry else set()
    own = [node for node in nodes if node in inside]
    if len(own) == 1 or anchor.box is None:
        return own
    gaps = {
        node: max(node.box.x - anchor.box.right, anchor.box.x - node.box.right)
        for node in own or nodes
        if node.box and node.box.level_with(anchor.box)
        if own or layout.entry_around(node, snapshot) in (None, entry)
    }
    # Between two equally plausible neighbours, the finder doesn't guess.
    return [node for node, gap in gaps.items() if gap <= 2 * min(gaps.values()) + 8] or own
