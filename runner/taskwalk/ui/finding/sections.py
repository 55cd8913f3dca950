"""Where the section under a heading ends."""

from taskwalk.ui.finding.layout import ENTRIES, is_entry
from taskwalk.ui.snapshot import CONTROLS, DIALOGS, Node, Snapshot

_APART = CONTROLS | DIALOGS | ENTRIES | {"navigation", "contentinfo", "complementary", "alert"}


def drawn_title(snapshot: Snapshot) -> Node | None:
    """A page's one large title, which is not marked as a heading and is not that of a card."""
    titles = [node for node in snapshot.nodes if node.looks_like == "title"]
    if len(titles) != 1 or len(titles[0].lines) != 1:
        return None
    is_apart = any(
        one.role in _APART or "clickable" in one.states or one.looks_like in ("card", "item")
        for one in snapshot.around(titles[0])
    )
    return None if is_apart else titles[0]


def section_under(heading: Node, snapshot: Snapshot) -> Node:
    """A heading with what follows it, up to the next heading of its rank."""
    top = heading
    for parent in snapshot.ancestors(heading):
        rest = parent.children[parent.children.index(top) + 1 :]
        if any(_is_content(node, heading) for node in rest) and parent.looks_like != "header":
            return _section(top, parent, heading, snapshot)
        if parent.role in ("region", "article", "main", "form", "group", *DIALOGS):
            return parent
        top = parent
    return Node("region", children=(heading,), box=heading.box, ref=heading.ref)


def _is_content(node: Node, heading: Node) -> bool:
    """A button on the heading's own line is part of the title bar; the section goes on below."""
    if node.role == "text" and not node.caption:
        return False
    if not (node.box and heading.box):
        return True
    return not node.box.level_with(heading.box) or node.box.height > 3 * heading.box.height


def _ends_section(node: Node, heading: Node) -> bool:
    if node.role == "contentinfo":
        return True
    if node.role != "heading" or (node.level == heading.level and _is_drawn_smaller(node, heading)):
        return False
    return not heading.level or node.level <= heading.level


def _is_drawn_smaller(node: Node, heading: Node) -> bool:
    """People take a heading's rank from its size, whatever its markup says."""
    own, other = (
        max((run.box.height for run in one.walk() if run.text.strip() and run.box), default=0)
        for one in (node, heading)
    )
    # Twice the height is a second line.
    return own + 2 <= other < 1.9 * own


def _section(top: Node, parent: Node, heading: Node, snapshot: Snapshot) -> Node:
    """It is `partial` where it stops at a card that may yet belong to it."""
    rest = parent.children[parent.children.index(top) + 1 :]
    kept, unsure = [top], False
    for place, node in enumerate(rest):
        ends = [inner for inner in node.walk() if _ends_section(inner, heading)]
        if ends and not all(_card_of(end, parent, snapshot) for end in ends):
            break
        if ends or _has_title_bar(node):
            # Several cards are what a heading lists. One alone is a section of its own.
            nearby = [one for one in rest[place:] if one.caption][:2]
            row_of_cards = len(nearby) == 2 and all(is_entry(one, snapshot) for one in nearby)
            begun = any(one.caption and not is_entry(one, snapshot) for one in kept[1:])
            listed = any(is_entry(one, snapshot) for one in kept[1:])
            if ends and len(ends) < 2 and (begun or not (row_of_cards or listed)):
                unsure = row_of_cards or not begun
                break
            if not ends and begun and not (row_of_cards or listed):
                unsure = True
                break
        kept.append(node)
    return Node(
        "region",
        states=frozenset({"partial"} if unsure else ()),
        children=tuple(kept),
        box=parent.box,
        ref=parent.ref,
    )


def _card_of(title: Node, outer: Node, snapshot: Snapshot) -> Node | None:
    for parent in snapshot.ancestors(title):
        if parent is outer:
            break
        if parent.role in ("article", "listitem") or parent.looks_like in ("card", "item"):
            return parent
    return None


def _has_title_bar(node: Node) -> bool:
    first = next((child for child in node.children if child.caption), None)
    if node.looks_like != "card" or first is None or first.looks_like != "header":
        return False
    # A heading there has a rank, which says whose part the card is.
    return not any(inner.role == "heading" for inner in first.walk())
