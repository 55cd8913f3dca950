"""Works out what Word shows for a paragraph but does not store: its number, level and indent."""

import re
from collections.abc import Iterable, Iterator
from functools import cache
from typing import Any, NamedTuple

W = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"
TEXT = f"{W}t"
_HEADING = re.compile(r"heading ([1-9])", re.IGNORECASE)
_LEVELS = 9
_STYLE_DEPTH = 20
_MOST_LOOKS = 1_000
_HIDING = ("vanish", "strike", "dstrike")
# All that `look` reads of a paragraph's own properties.
_OF_A_LOOK = frozenset(W + tag for tag in ("pStyle", "outlineLvl", "ind", "numPr"))


class Marker(NamedTuple):
    text: str
    """As a person would type it: "3.", "b)", "-" or "TC-3"."""
    level: int
    indent: int | None


class _Form(NamedTuple):
    """How one level of a list writes its numbers."""

    kind: str
    pattern: str
    is_worded: bool


class Look(NamedTuple):
    """What a paragraph's own properties and its styles come to."""

    style: str
    heading_level: int
    """1 for the title and 2 for the highest heading; 0 for ordinary text."""
    bold: bool
    own_indent: int | None
    style_indent: int
    list_id: int | None
    list_level: int

    def indent(self, marker: Marker | None) -> int:
        """In twentieths of a point."""
        if self.own_indent is not None:
            return self.own_indent
        return self.style_indent if marker is None or marker.indent is None else marker.indent


def value_of(element: Any, path: str, attribute: str = "val") -> str | None:
    # `find` would parse the path for each of a large document's million lookups.
    for tag in _tags(path):
        if element is None:
            return None
        for child in element:
            if child.tag == tag:
                element = child
                break
        else:
            return None
    return str(element.get(W + attribute, ""))


@cache
def _tags(path: str) -> tuple[str, ...]:
    return tuple(W + name for name in path.split("/"))


def number_of(element: Any, path: str, attribute: str = "val") -> int | None:
    text = value_of(element, path, attribute) or ""
    return int(text) if re.fullmatch(r"-?[0-9]{1,9}", text) else None


def is_on(element: Any, path: str) -> bool:
    return value_of(element, path) not in (None, "0", "false", "off")


def _by_id(root: Any, tag: str, key: str) -> dict[str, Any]:
    return {} if root is None else {each.get(W + key): each for each in root.iter(W + tag)}


class Styles:
    def __init__(self, styles: Any, numbering: Any) -> None:
        self.styles = _by_id(styles, "style", "styleId")
        self.lists = _by_id(numbering, "num", "numId")
        self.schemes = _by_id(numbering, "abstractNum", "abstractNumId")
        self.counts: dict[str, list[int | None]] = {}
        self.forms: dict[tuple[int | None, int], tuple[str, _Form, int | None, int | None]] = {}
        """The scheme, form, start and indent of each list and level that has begun."""
        self.looks: dict[object, Look] = {}
        self.hidings: dict[str | None, frozenset[str]] = {}

    def look(self, paragraph: Any, properties: Any) -> Look:
        """`properties` is the paragraph's own pPr, or None."""
        key = () if properties is None else _look_key(properties)
        if (found := self.looks.get(key)) is None:
            owners = list(self._owners(paragraph))
            bold = (is_on(o, "rPr/b") for o in owners[1:] if value_of(o, "rPr/b") is not None)
            if len(self.looks) > _MOST_LOOKS:
                self.looks.clear()
            found = self.looks[key] = Look(
                (value_of(owners[1], "name") or "").lower() if owners[1:] else "",
                _heading_level(owners),
                next(bold, False),
                _indent(paragraph),
                _first(map(_indent, owners[1:])) or 0,
                _first(number_of(owner, "pPr/numPr/numId") for owner in owners),
                _first(number_of(owner, "pPr/numPr/ilvl") for owner in owners) or 0,
            )
        return found

    def is_bold(self, look: Look, run: Any) -> bool:
        if value_of(run, "rPr/b") is not None:
            return is_on(run, "rPr/b")
        own = self.styles.get(value_of(run, "rPr/rStyle") or "")
        return look.bold if value_of(own, "rPr/b") is None else is_on(own, "rPr/b")

    def may_hide(self, body: Any) -> bool:
        """Whether any run needs `is_hidden`, which is slow."""
        if next(body.iter(*(W + way for way in _HIDING)), None) is not None:
            return True
        used = {each.get(f"{W}val") for each in body.iter(f"{W}pStyle", f"{W}rStyle")}
        return any(map(self._hiding, used))

    def is_hidden(self, paragraph: Any, run: Any) -> bool:
        """Or struck out. Where both of its styles say so, the second turns it off again."""
        ways = self._hiding(value_of(paragraph, "pPr/pStyle"))
        ways ^= self._hiding(value_of(run, "rPr/rStyle"))
        return any(
            way in ways if value_of(run, f"rPr/{way}") is None else is_on(run, f"rPr/{way}")
            for way in _HIDING
        )

    def _hiding(self, name: str | None) -> frozenset[str]:
        if name not in self.hidings:
            ways = {
                way: is_on(style, f"rPr/{way}")
                for style in reversed(list(self._lineage(name)))
                for way in _HIDING
                if value_of(style, f"rPr/{way}") is not None
            }
            self.hidings[name] = frozenset(way for way in ways if ways[way])
        return self.hidings[name]

    def marker(self, look: Look) -> Marker | None:
        """Counts the paragraph, so it is asked once for each, in order."""
        id, level = look.list_id, look.list_level
        own = None if id is None else self.lists.get(str(id))
        if own is None:
            return None
        level = min(max(level, 0), _LEVELS - 1)
        if (id, level) not in self.forms:
            key, scheme = self._scheme(own)
            forms = _by_id(scheme, "lvl", "ilvl") | _by_id(own, "lvl", "ilvl")
            lvl = forms.get(str(level))
            self.forms[id, level] = key, _form(lvl), number_of(lvl, "start"), _indent(lvl)
            override = _by_id(own, "lvlOverride", "ilvl").get(str(level))
            restart = number_of(override, "startOverride")
        else:
            restart = None
        key, form, start, indent = self.forms[id, level]
        counts = self.counts.get(key) or self.counts.setdefault(key, [None] * _LEVELS)
        before = counts[level]
        following = (1 if start is None else start) if before is None else before + 1
        counts[level:] = [
            following if restart is None else restart,
            *[None] * (_LEVELS - level - 1),
        ]
        return Marker(_shown(form, counts, level), level, indent)

    def _scheme(self, own: Any) -> tuple[str, Any]:
        key = value_of(own, "abstractNumId") or ""
        linked = self.styles.get(value_of(self.schemes.get(key), "numStyleLink") or "")
        if linked is not None:
            target = self.lists.get(value_of(linked, "pPr/numPr/numId") or "")
            key = value_of(target, "abstractNumId") or key
        return key, self.schemes.get(key)

    def _owners(self, paragraph: Any) -> Iterator[Any]:
        """The paragraph, its style, and the styles which that one is based on."""
        yield paragraph
        yield from self._lineage(value_of(paragraph, "pPr/pStyle"))

    def _lineage(self, name: str | None) -> Iterator[Any]:
        style = self.styles.get(name or "")
        for _ in range(_STYLE_DEPTH):
            if style is None:
                return
            yield style
            style = self.styles.get(value_of(style, "basedOn") or "")


def _look_key(properties: Any) -> object:
    key = []
    for each in properties:
        if (tag := each.tag) in _OF_A_LOOK:
            key.append((tag, *each.items()))
            if len(each):
                key += [(part.tag, *part.items()) for part in each]
    return tuple(key)


def _first(numbers: Iterable[int | None]) -> int | None:
    return next((number for number in numbers if number is not None), None)


def _heading_level(owners: Iterable[Any]) -> int:
    for owner in owners:
        name = value_of(owner, "name") or ""
        if name.lower() == "title":
            return 1
        if heading := _HEADING.fullmatch(name):
            return int(heading[1]) + 1
        if (level := number_of(owner, "pPr/outlineLvl")) is not None:
            return level + 2 if 0 <= level < _LEVELS else 0
    return 0


def _indent(owner: Any) -> int | None:
    left = number_of(owner, "pPr/ind", "left")
    return number_of(owner, "pPr/ind", "start") if left is None else left


def _form(level: Any) -> _Form:
    pattern = value_of(level, "lvlText") or ""
    is_worded = bool(re.search(r"[^\W\d]{2}", pattern))
    return _Form(value_of(level, "numFmt") or "decimal", pattern, is_worded)


def _shown(form: _Form, counts: list[int | None], level: int) -> str:
    kind, pattern, is_worded = form
    if kind == "bullet":
        return "-"
    if kind == "none":
        return pattern[:100].partition("%")[0]
    if is_worded:
        digits = 2 if kind == "decimalZero" else 1
        return re.sub(
            r"%([1-9])", lambda n: f"{counts[int(n[1]) - 1] or 1:0{digits}}", pattern[:100]
        )
    return f"{counts[level]}." if kind.startswith("decimal") or not level else "a."
