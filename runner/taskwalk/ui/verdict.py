"""What a snapshot says of a check."""

from dataclasses import dataclass

from rapidfuzz import fuzz, process

from taskwalk.ui.describe import list_some
from taskwalk.ui.layout import LISTS, TABLES, is_covered
from taskwalk.ui.snapshot import Node, Snapshot
from taskwalk.ui.target import Target
from taskwalk.ui.text import plain

_VIRTUAL = "a list that draws only the rows in view"
_SEALED = "an embedded document or a closed shadow root, which can't be read"
_MOSTLY = 0.4
_TEXTS_ON_BACKDROP = 3


@dataclass(frozen=True)
class Verdict:
    """Its texts are never cut short here: a secret must be masked while it is still whole."""

    holds: bool | None
    """None where this snapshot can't tell."""
    observed: str = ""
    why: str = ""
    """Where it doesn't hold: what was expected and what was there, or why that is unclear."""
    nodes: tuple[Node, ...] = ()
    """The evidence, to be outlined in the picture."""
    unnamed: bool = False
    """Bare words named nothing, so they may be a description that needs a model."""
    missing: Target | None = None
    """The control or container that is not there, where that is the reason."""


def not_there(missing: Target) -> Verdict:
    if missing.bare:
        return Verdict(None, why=f"nothing on the screen is called {missing}", unnamed=True)
    why = f"{missing} is not on the screen"
    return Verdict(False, f"There is no sign of {missing}.", why, missing=missing)


def absent(observed: str, scope: Node, snapshot: Snapshot) -> Verdict:
    if scope.role == "region" and "partial" in scope.states:
        return Verdict(None, observed, "it is not clear where the section ends")
    if unread := _unread(scope, snapshot):
        why = f"the screen has {unread}, so it can't be proved that something is not there"
        return Verdict(None, observed, why)
    return Verdict(True, observed)


def _unread(scope: Node, snapshot: Snapshot) -> str:
    """What may show more than was read."""
    # The box that scrolls a virtual table is often around the table.
    holders = snapshot.around(scope)[1:4] if scope.role in LISTS | TABLES else ()
    if any("partial" in one.states and one.role != "document" for one in holders):
        return _VIRTUAL
    for node in scope.walk():
        if "partial" in node.states and not (snapshot.is_paged and can_be_paged(node, snapshot)):
            if node.children:
                return _VIRTUAL
            return "a frame that doesn't answer" if node.role == "document" else _SEALED
        if node.looks_like == "canvas" and _is_mostly(node, scope):
            return "a large canvas, whose words can't be read"
    return ""


def can_be_paged(node: Node, snapshot: Snapshot) -> bool:
    """Whether the runner can scroll through what this node has out of view."""
    is_list = "partial" in node.states and node.children and node.ref and node.caption
    return bool(is_list) and not is_covered(node, snapshot)


def _is_mostly(canvas: Node, scope: Node) -> bool:
    """Whether a canvas is what the scope shows, rather than a chart in it or its backdrop."""
    if not (canvas.box and scope.box) or canvas.box.area < _MOSTLY * scope.box.area:
        return False
    texts = (node.box for node in scope.walk() if node.role == "text" and node.box)
    return sum(canvas.box.holds(box) for box in texts) < _TEXTS_ON_BACKDROP


def agree(target: Target, verdicts: list[Verdict], snapshot: Snapshot) -> Verdict:
    """Where several things fit a target, they must all tell the same story."""
    if len({verdict.holds for verdict in verdicts}) == 1:
        return verdicts[0]
    nodes = tuple(node for verdict in verdicts for node in verdict.nodes)
    observed = " / ".join(dict.fromkeys(verdict.observed for verdict in verdicts[:4]))
    why = (
        f"{len(verdicts)} things fit {target}, and they differ: {list_some(nodes, snapshot)}. "
        "Say which one, by its row, its section or its place"
    )
    return Verdict(None, observed, why, nodes[:4])


def nearest_few(wanted: str, texts: list[str]) -> list[str]:
    best = process.extract(wanted, texts, scorer=fuzz.ratio, processor=plain, limit=4)
    return [text for text, _, _ in best]


def nearest(wanted: str, texts: list[str]) -> str:
    best = process.extractOne(wanted, texts, scorer=fuzz.ratio, processor=plain, score_cutoff=55)
    return best[0] if best else ""
