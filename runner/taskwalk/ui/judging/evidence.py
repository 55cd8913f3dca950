"""Which nodes show a text."""

from collections.abc import Callable

from taskwalk.ui.finding import layout
from taskwalk.ui.finding.contents import field_text
from taskwalk.ui.snapshot import Node, Snapshot
from taskwalk.ui.text import contains, may_hold, splits_number

Has = Callable[[str, str], bool]


def showing(text: str, scope: Node, snapshot: Snapshot, has: Has = contains) -> list[Node]:
    """The smallest nodes that show a text."""

    def shows(node: Node) -> bool:
        may = has is not contains or may_hold(node.flow, node.letters, text)
        return may and has(node.caption, text)

    def smallest(node: Node) -> list[Node]:
        inner = [child for child in node.children if shows(child)]
        if inner:
            return [found for child in inner for found in smallest(child)]
        return [node] if has(_rows_apart(node), text) and not splits_number(node.flow, text) else []

    found = smallest(scope) if shows(scope) else []
    fields = (node for node in scope.walk() if node.value or node.placeholder)
    return found + [node for node in fields if has(field_text(node, snapshot), text)]


def _rows_apart(node: Node) -> str:
    """Its text, with a mark between rows, so that no phrase runs from one into the next."""
    if not any(map(_is_row, node.walk())):
        return node.flow
    parts = (f"\n¶{c.flow}¶\n" if _is_row(c) else _rows_apart(c) for c in node.children)
    return f"\n{node.text}{''.join(parts)}\n"


def _is_row(node: Node) -> bool:
    return node.role in layout.ENTRIES or node.looks_like in ("row", "card")


def line_of(node: Node, text: str, snapshot: Snapshot, has: Has = contains) -> str:
    return snapshot.line_around(node, lambda line: has(line, text))
