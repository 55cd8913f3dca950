"""Shows a screen to a model: an outline with numbered controls, and a marked screenshot."""

import re
from collections.abc import Callable, Collection, Iterator, Mapping

from PIL import Image, ImageColor, ImageDraw, ImageFont

from taskwalk.settings.prompting import CONTROL_TYPES
from taskwalk.ui.finding import layout
from taskwalk.ui.finding.describe import kind_of
from taskwalk.ui.finding.names import name_of
from taskwalk.ui.judging.states import is_on
from taskwalk.ui.snapshot import CELLS, CONTROLS, FIELDS, TOGGLES, Node, Snapshot

_LARGEST = (1024, 768)
_LONGEST_OUTLINE = 9000
_LONGEST_TEXT = 300
_MOST_OPTIONS = 25
_COLOURS = {"button": "#c2255c", "link": "#1864ab", "field": "#2b8a3e", "dropdown": "#5f3dc4"}
_STATES = (
    "disabled",
    "selected",
    "expanded",
    "focused",
    "readonly",
    "masked",
    "covered",
    "partial",
)
_GROUPS = ("list", "table", "dialog", "form", "menu", "header", "footer", "sidebar", "navigation")


class Stale(Exception):
    """A number no longer means the control that the model was shown."""


class Numbers:
    """A control keeps its number throughout a conversation, and no other ever gets it."""

    def __init__(self) -> None:
        self._by_identity: dict[tuple[str, ...], int] = {}

    def of(self, node: Node, snapshot: Snapshot) -> int:
        return self._by_identity.setdefault(_identity(node, snapshot), len(self._by_identity) + 1)

    def known(self, node: Node, snapshot: Snapshot) -> int | None:
        return self._by_identity.get(_identity(node, snapshot))

    def node(self, number: int, snapshot: Snapshot) -> Node:
        identity = next((one for one, n in self._by_identity.items() if n == number), None)
        if identity is None:
            raise Stale(f"There is no control {number}.")
        for node in snapshot.nodes:
            if node.ref == identity[0] and _identity(node, snapshot) == identity:
                return node
        raise Stale(f"Control {number} has gone or changed since you saw it. Look again.")


def _identity(node: Node, snapshot: Snapshot) -> tuple[str, ...]:
    """A list may reuse an element for another row, so a button is also known by its row."""
    if node.role not in CONTROLS | layout.ENTRIES and "clickable" not in node.states:
        return node.ref, node.role
    rows = (one for one in (node, *snapshot.ancestors(node)) if one.role in layout.ENTRIES)
    row = next(rows, None)
    if row is None or node.role in FIELDS - TOGGLES:
        return node.ref, node.role, node.name
    # Buttons come and go with the pointer.
    buttons = {one.caption for one in row.walk() if one.role == "button"}
    return node.ref, node.role, node.name, *[one for one in row.lines if one not in buttons][:2]


def is_control(node: Node) -> bool:
    """Whether the outline gives it as one piece, with nothing inside it."""
    if node.role in CONTROLS - layout.LISTS or node.input_type == "file":
        return True
    if "clickable" not in node.states or node.role in layout.ENTRIES or len(node.lines) > 1:
        return False
    return not any(one.role in CONTROLS for one in node.walk())


def type_of(node: Node) -> str:
    """As `control_types` and `mark_colors` name it."""
    kind = "field" if node.input_type == "file" else kind_of(node)
    return kind if kind in CONTROL_TYPES else "other"


def outline(
    snapshot: Snapshot, numbers: Numbers, veil: Callable[[str], str], types: Collection[str] = ()
) -> str:
    """With `types`, any other control is only its text."""
    text = ""
    # A long page loses first the rows that are out of view, then its end.
    for most in (1000, 30, 8):
        pieces = "".join(Outline(snapshot, numbers, veil, most, types).pieces(snapshot.root))
        lines = (" ".join(line.split()).strip("| ") for line in pieces.split("\n"))
        text = "\n".join(_indented(filter(None, lines)))
        if len(text) <= _LONGEST_OUTLINE:
            return text
    return text[:_LONGEST_OUTLINE].rpartition("\n")[0] + "\n… (the page goes on)"


def _indented(lines: Iterator[str]) -> Iterator[str]:
    depth = 0
    for line in lines:
        depth -= line == "\x02"
        if line not in ("\x01", "\x02"):
            yield "  " * min(depth, 6) + line
        depth += line == "\x01"


class Outline:
    def __init__(
        self,
        snapshot: Snapshot,
        numbers: Numbers,
        veil: Callable[[str], str],
        most: int = 0,
        types: Collection[str] = (),
    ) -> None:
        self._snapshot, self._numbers, self._veil, self._most = snapshot, numbers, veil, most
        self._types = types

    def pieces(self, node: Node, in_line: bool = False) -> Iterator[str]:
        kind, gap = kind_of(node), " " if in_line else "\n"
        if node.role == "text":
            yield self._text(node.text).replace("\n", gap)
        elif is_control(node):
            is_offered = not self._types or type_of(node) in self._types
            yield f" {self.control(node) if is_offered else self._text(node.caption)} "
        elif kind in _GROUPS or (kind == "section" and node.name) or node.role in layout.LISTS:
            # A number that no words can stand for would only cost the model a turn.
            number = self._number(node) if kind or node.name or node.test_id else ""
            title = f"{number} {kind or node.role}{self._facts(node, node.name)}"
            yield f"\n{title}\n\x01\n"
            yield from self._inside(node, False)
            yield "\n\x02\n"
        elif node.role in layout.ENTRIES:
            yield f"\n{self._number(node)} {'header ' * layout.is_header_row(node)}{kind}: "
            yield from self._inside(node, len(node.lines) <= 12)
            yield "\n"
        elif node.role in CELLS:
            yield from self._inside(node, in_line)
            yield " | "
        elif node.role in ("status", "alert", "progressbar") or "clickable" in node.states:
            yield f"{gap}{self._number(node)} {kind or node.role}{self._facts(node, node.name)}: "
            yield from self._inside(node, in_line)
            yield gap
        else:
            edge = "" if "inline" in node.states else gap
            yield edge + {"heading": "heading: ", "iframe": "frame: "}.get(node.role, "")
            if node.role == "img" and node.name:
                yield f" image{self._facts(node, node.name)} "
            yield from self._inside(node, in_line or node.role == "heading")
            yield edge

    def _inside(self, node: Node, in_line: bool) -> Iterator[str]:
        rows = left_out = 0
        for child in node.children:
            rows += child.role != "text"
            if rows > self._most and "offscreen" in child.states and child is not node.children[-1]:
                left_out += child.role != "text"
                continue
            if left_out and child.role != "text":
                yield f"\n… ({left_out} more)\n"
                left_out = 0
            yield from self.pieces(child, in_line)

    def control(self, node: Node) -> str:
        kind = "file field" if node.input_type == "file" else kind_of(node) or "clickable"
        name = name_of(node, self._snapshot)
        text = f"{self._number(node)} {kind}{self._facts(node, name)}"
        if node.role in FIELDS - TOGGLES and name and not (node.name or node.placeholder):
            text += "".join(f" #{self._text(hint)}" for hint in node.hints[:1])
        if node.role not in FIELDS and node.caption.strip("\u200b ") not in ("", name):
            text += f' showing "{self._text(node.caption)}"'
        if "native" in node.states:
            options = [self._text(option.name) for option in node.children[:_MOST_OPTIONS]]
            more = ["…"] if len(node.children) > _MOST_OPTIONS else []
            text += f" (options: {', '.join(options + more)})"
        return text.replace("\n", " ")

    def _number(self, node: Node) -> str:
        return f"[{self._numbers.of(node, self._snapshot)}]"

    def _facts(self, node: Node, name: str) -> str:
        text = (
            f' "{self._text(name)}"'
            if name
            else "".join(f" #{self._text(h)}" for h in node.hints[:1])
        )
        if node.value is not None:
            value = "•" * bool(node.value) if "masked" in node.states else self._text(node.value)
            text += f' = "{value}"'
        states: list[str] = [state for state in _STATES if state in node.states]
        states += {True: ["checked"], False: ["unchecked"], None: []}[is_on(node)]
        states += [node.input_type] if node.input_type in ("date", "time", "range") else []
        return text + (f" ({', '.join(states)})" if states else "")

    def _text(self, text: str) -> str:
        return as_data(self._veil(text))


def as_data(text: str) -> str:
    """A page can't close the tag that marks it as data, nor pose as a numbered control."""
    text = re.sub(
        r"\[(\d+)\]", r"(\1)", re.sub(r"<(?=\s*/?\s*screen)|[\x01\x02]", " ", text, flags=re.I)
    )
    return text if len(text) <= _LONGEST_TEXT else f"{text[:_LONGEST_TEXT]}…"


def scale_of(image: Image.Image) -> float:
    return min(1, _LARGEST[0] / image.width, _LARGEST[1] / image.height)


def scaled(image: Image.Image) -> Image.Image:
    scale = scale_of(image)
    size = round(image.width * scale), round(image.height * scale)
    return image.resize(size, Image.Resampling.LANCZOS)


def marked(
    image: Image.Image, snapshot: Snapshot, numbers: Numbers, colours: Mapping[str, str]
) -> Image.Image:
    scale, image = scale_of(image), scaled(image)
    draw, font = ImageDraw.Draw(image), ImageFont.load_default(11)
    for node in snapshot.nodes:
        reacts = node.role in CONTROLS or "clickable" in node.states
        if not (reacts and node.box) or "offscreen" in node.states:
            continue
        number = numbers.known(node, snapshot)
        if number is None or layout.is_covered(node, snapshot):
            continue
        colour = colours.get(kind := type_of(node)) or _COLOURS.get(kind, "#d9480f")
        ink = "black" if sum(ImageColor.getrgb(colour)[:3]) > 450 else "white"
        x, y = node.box.x * scale, node.box.y * scale
        draw.rectangle((x, y, node.box.right * scale, node.box.bottom * scale), outline=colour)
        width = font.getlength(str(number)) + 3
        left, top = (x - width if x >= width else node.box.right * scale), y
        draw.rectangle((left, top, left + width, top + 12), fill=colour)
        draw.text((left + 2, top - 1), str(number), fill=ink, font=font)
    return image
