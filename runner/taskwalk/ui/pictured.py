"""The parts of a screen that have no tree, and the nodes that stand for what OCR read there."""

from collections.abc import Iterator, Sequence

from taskwalk.ui.snapshot import CONTROLS, Box, Node, Snapshot

_SURFACE, _BACKDROP, _PHRASE, _WORDS = "ocr surface", "ocr backdrop", "ocr phrase", "ocr words"
_MARKS = frozenset({_SURFACE, _BACKDROP, _PHRASE, _WORDS})
_LARGE = 0.25
_LEAST_SIDE = 64


def phrase_node(text: str, unsure: Sequence[str], box: Box, ref: str) -> Node:
    """Text, and no control: a picture doesn't say what can be pressed, or whether it is enabled."""
    words = Node("text", text=text, looks_like=_WORDS, box=box, ref=f"{ref}:words")
    return Node(
        "generic", labels=tuple(unsure), looks_like=_PHRASE, box=box, ref=ref, children=(words,)
    )


def reading_node(phrases: Sequence[Node], box: Box, *, has_tree: bool) -> Node:
    """All that was read in one part of the screen."""
    mark = _BACKDROP if has_tree else _SURFACE
    return Node("generic", looks_like=mark, box=box, children=tuple(phrases))


def is_pictured(node: Node) -> bool:
    return node.looks_like in _MARKS


def is_reading(node: Node) -> bool:
    return node.looks_like in (_SURFACE, _BACKDROP)


def is_only_pictured(node: Node) -> bool:
    """Whether it is a reading of a place of which the tree says nothing."""
    return node.looks_like == _SURFACE


def phrases_in(node: Node, snapshot: Snapshot) -> list[Node]:
    """Those that a node holds, or the one whose words it is."""
    if node.looks_like == _WORDS:
        return list(snapshot.around(node)[1:2])
    if node.role == "generic" and node.ref and not node.children:
        node = snapshot.by_ref(node.ref) or node  # A stand-in for a second value in one line.
    return [one for one in node.walk() if one.looks_like == _PHRASE]


def unsure_words(phrase: Node) -> tuple[str, ...]:
    return phrase.labels


def surfaces(snapshot: Snapshot) -> list[Node]:
    """What is drawn and not described: a canvas, a large empty view, an empty screen."""
    if snapshot.dialog or snapshot.loading or snapshot.address == "about:blank":
        return []
    screen = max((node.box.area for node in snapshot.nodes if node.box), default=0)
    found = [node for node in snapshot.nodes if _is_surface(node, screen)]
    if found or any(_says_something(snapshot.root)):
        return found
    return [snapshot.root]


def _is_surface(node: Node, screen: float) -> bool:
    if node.looks_like == "canvas":
        return True
    if node.children or not node.box or min(node.box.width, node.box.height) < _LEAST_SIDE:
        return False
    if "partial" in node.states:
        return True
    is_blank = not (node.text or node.value is not None or is_pictured(node))
    is_plain = node.role not in CONTROLS | {"img", "list", "table", "cell"}
    return is_blank and is_plain and node.box.area >= _LARGE * screen


def _says_something(root: Node) -> Iterator[bool]:
    return (bool(node.text.strip()) or node.role in CONTROLS for node in root.walk())


def advice(snapshot: Snapshot) -> str:
    """A sentence to follow one that says that something was not found, or nothing."""
    if any(map(is_reading, snapshot.nodes)):
        return ". The screen's text was read by OCR"
    if not (found := surfaces(snapshot)):
        return ""
    if found[0] is snapshot.root:
        return '. The screen describes nothing that it shows. "ocr: auto" reads drawn text'
    what = "a canvas" if found[0].looks_like == "canvas" else "a part that it doesn't describe"
    return f'. The screen has {what}, whose text is read only with "ocr: auto", while it is in view'
