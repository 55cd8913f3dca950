"""The way through the tree to a control that has neither words nor an id of its own."""

from itertools import takewhile

from taskwalk.ui.pictured import is_pictured
from taskwalk.ui.snapshot import Node, Snapshot


def path_to(node: Node, scope: Node, snapshot: Snapshot) -> str:
    """As `list/listitem[2 of 3]/img`. With the counts, it leads nowhere once one is added."""
    way = list(takewhile(lambda one: one is not scope, snapshot.around(node)))[::-1]
    return "/".join(
        next((step for step, child in _steps(parent).items() if child is one), "")
        for parent, one in zip([scope, *way], way, strict=False)
    )


def follow(path: str, scope: Node) -> Node | None:
    node: Node | None = scope
    for step in path.split("/"):
        node = _steps(node).get(step) if node else None
    return node


def _steps(parent: Node) -> dict[str, Node]:
    by_role: dict[str, list[Node]] = {}
    for child in parent.children:
        if not is_pictured(child):
            by_role.setdefault(child.role, []).append(child)
    return {
        f"{role}[{place} of {len(fellows)}]" if len(fellows) > 1 else role: child
        for role, fellows in by_role.items()
        for place, child in enumerate(fellows, 1)
    }
