"""Reads the words that describe a control, and declines those that say more than a name."""

import re
from dataclasses import replace
from functools import cache, lru_cache

from taskwalk.language.names import POINTS_BACK, is_name
from taskwalk.language.quotes import QUOTED, VARIABLE, Lexed
from taskwalk.ui.surroundings import parse_surroundings
from taskwalk.ui.target import CONTAINER_KINDS, LAST, ORDINALS, ROW_KINDS, Kind, Target

_KINDS: dict[Kind, str] = {
    "radio button": "radio button|radio option|radio",
    "menu item": "menu item|menu option|menu entry",
    "checkbox": "check ?box|check-box|tick ?box",
    "dropdown": "(?:drop-?down|drop down)(?: list| menu| field)?|select (?:box|list)|combo ?box",
    "switch": "toggle switch|toggle button|switch|toggle",
    "dialog": "(?:confirmation |modal )?(?:dialog(?: box)?|modal|pop-?up)(?: window)?",
    "navigation": "navigation(?: bar| menu)?|nav ?bar|nav menu",
    "sidebar": "side ?bar",
    "field": "(?:text |input )?(?:field|box)|input|text ?area|textbox",
    "button": "button|btn",
    "link": "link|hyperlink",
    "option": "option",
    "tab": "tab",
    "menu": "menu",
    "icon": "icon",
    "image": "image|picture",
    "heading": "heading|headline|column header",
    "text": "text|label",
    "row": "(?:table )?row",
    "item": "(?:list )?item|entry",
    "card": "card|tile",
    "list": "list",
    "table": "table|grid",
    "section": "section|panel|area|group|frame",
    "form": "form",
    "header": "(?:page )?header",
    "footer": "(?:page )?footer",
    "": "control|element",
}
_KIND = "(?P<kind>" + "|".join(_KINDS.values()) + ")"
_NAME = f"(?P<name>{QUOTED}|{VARIABLE})"
_CALLED = (
    "(?:labell?ed|named|called|titled|containing|that says|saying|for"
    "|with(?: the)?(?: text| label| title| name)?)"
)
_SHAPES = [
    re.compile(shape, re.IGNORECASE)
    for shape in (
        rf"{_KIND} with (?:the )?(?:test|resource)[ -]?id (?P<test_id>{QUOTED})",
        rf"{_KIND} with path (?P<path>{QUOTED})",
        rf"{_NAME}(?: {_KIND})?",
        rf"{_KIND} (?:(?P<called>{_CALLED}) )?{_NAME}",
        _KIND,
        rf"(?P<words>.+?) {_KIND}",
        r"(?P<words>.+)",
    )
]
_ORDINAL = "|".join([*ORDINALS, "last", r"[1-9]\d?\d?(?:st|nd|rd|th)"])
_FRONT = re.compile(rf"(?:(?P<article>the|an?) )?(?:(?P<ordinal>{_ORDINAL}) )?", re.IGNORECASE)
_WITHIN = re.compile(r" (?:in|inside|within|on|under|from|of) ", re.IGNORECASE)
_BESIDE = re.compile(rf" (?:next to|beside|adjacent to|for(?= {QUOTED})) ", re.IGNORECASE)
_POINT = re.compile(rf"the point (\d{{1,5}})/(\d{{1,5}})(?: that looks like ({QUOTED}))?", re.I)

_CELL = re.compile(rf"(?:the )?({QUOTED}|.+?) (?:column|cell) (?:of|in|for) (.+)", re.IGNORECASE)
# Other words for a kind, and what else the sentence must say for them to be one. "Open editor"
# is a name, so they also need "the" or quotes before them.
_OF_A_VALUE = r"\b(?:type|enter|input|write|fill|set|clear|contain|empty|value|pick|select|choose)"
_ALIASES = (
    (rf"(?<={QUOTED} )(?:date|time) ?(?:field|picker)|(?<=[dD]ate |[tT]ime )picker", "field", ""),
    (r"(?<=[sS]earch )bar|auto-?complete(?: field| box| input)?|datepicker", "field", ""),
    (r"(?:rich[- ]text |text )?editor|slider", "field", _OF_A_VALUE),
    (r"icon button|button icon", "button", ""),
    (r"symbol", "icon", ""),
    (rf"(?<={QUOTED} )suggestion", "option", ""),
    (rf"(?<={QUOTED} )(?:chip|pill|badge)", "control", ""),
    (r"(?:swim ?)?lane|fieldset|pane", "section", ""),
    # A board's column is a section. A table's is not.
    (r"column", "section", r"\b(?:cards?|drags?)\b"),
)
_NO_CONTAINER = re.compile(r"\b(?:page|screen|window|app|application|message)$", re.IGNORECASE)
_MOST_PLACES = 8


@lru_cache(maxsize=4096)
def parse_target(part: str, lexed: Lexed) -> Target | None:
    splits = list(_WITHIN.finditer(part))
    if len(splits) > _MOST_PLACES:
        return None
    if (cell := _CELL.fullmatch(part)) and (row := parse_container(cell[2], lexed)):
        column = _simple(cell[1], lexed)
        if row.kind == "row" and column and column == Target(column.words):
            return replace(column, within=row)
    for split in splits:
        container = parse_container(part[split.end() :], lexed)
        if container and (inner := _with_neighbour(part[: split.start()], lexed)):
            # "The image of the product" doesn't say which product.
            is_vague = split[0] == " of " and container.bare and container.words.islower()
            return None if is_vague and not inner.words else replace(inner, within=container)
    return _with_neighbour(part, lexed)


def parse_container(part: str, lexed: Lexed) -> Target | None:
    if re.fullmatch(r"the (?:browser )?(?:alert|prompt)(?: box)?", part, re.IGNORECASE):
        return Target(kind="dialog")
    target = parse_target(part, lexed)
    if target is None or target.point or target.kind not in ("", *CONTAINER_KINDS):
        return None
    if target.bare and _NO_CONTAINER.search(target.words):
        return None
    # Without this, "Sign in form" would be "Sign" in a form.
    introduced = part.lower().startswith("the ") or (target.words and not target.bare)
    return target if introduced else None


def _with_neighbour(part: str, lexed: Lexed) -> Target | None:
    for split in _BESIDE.finditer(part):
        target = _simple(part[: split.start()], lexed)
        beside = _simple(part[split.end() :], lexed)
        # 'The row for "Milk"' is the "Milk" row.
        if target and beside and (target.words or target.kind not in CONTAINER_KINDS):
            return replace(target, beside=beside)
    return _simple(part, lexed)


def _simple(part: str, lexed: Lexed) -> Target | None:
    if point := _POINT.fullmatch(part):
        looks = parse_surroundings(lexed.restore(point[3])) if point[3] else None
        if point[3] and not looks:
            return None
        return Target(point=(int(point[1]), int(point[2])), surroundings=looks)
    part = _in_own_words(part, lexed)
    front = _FRONT.match(part)
    assert front
    article, ordinal = (front["article"] or "").lower(), front["ordinal"]
    target = _named(part[front.end() :], lexed)
    if ordinal and target and _counts(ordinal, target):
        target = replace(target, ordinal=_number(ordinal.lower()))
    elif ordinal:
        target = _named(part[front.start("ordinal") :], lexed)
    if target and article in ("a", "an"):
        # "A product" is any product, and choosing one takes a model.
        named = target.words and (target.quoted or (target.kind and target.words[0].isupper()))
        return target if named or (target.kind == "dialog" and not target.words) else None
    return target


def _in_own_words(part: str, lexed: Lexed) -> str:
    if aliased := _aliased().fullmatch(part):
        place = aliased.lastindex or 0
        _, kind, needs = _ALIASES[place - 1]
        if re.search(needs, lexed.skeleton, re.IGNORECASE):
            return part[: aliased.start(place)] + kind
    return part


@cache
def _aliased() -> re.Pattern[str]:
    ways = "|".join(f"({words})" for words, _, _ in _ALIASES)
    return re.compile(rf"(?:(?i:the) .+?|(?:(?i:an?) )?{QUOTED}|[sS]earch) (?:{ways})")


def _counts(ordinal: str, target: Target) -> bool:
    """In "the Last name field" and "the first product", the ordinal doesn't count anything."""
    if target.quoted or not target.words:
        return True
    if not target.kind or not ordinal.islower():
        return False
    return ordinal not in ("first", "last") or target.kind not in ("field", "dropdown", "text")


def _number(ordinal: str) -> int:
    if ordinal == "last":
        return LAST
    return ORDINALS.index(ordinal) + 1 if ordinal in ORDINALS else int(ordinal[:-2])


def _named(part: str, lexed: Lexed) -> Target | None:
    match = next(filter(None, (shape.fullmatch(part) for shape in _SHAPES)), None)
    if match is None:
        return None
    found = match.groupdict()
    said = found.get("kind") or "control"
    kind = _kind(said)
    if test_id := found.get("test_id"):
        return Target(kind=kind, test_id=text) if (text := lexed.restore(test_id)) else None
    if path := found.get("path"):
        return Target(kind=kind, path=text) if (text := lexed.restore(path)) else None
    if name := found.get("name"):
        return Target(text, kind) if (text := lexed.restore(name)).strip() else None
    if words := found.get("words"):
        return _unquoted(words, kind, lexed)
    # "Click Menu" names a control; "the menu" is a kind.
    if said[0].isupper() and kind not in ("dialog", "button", "checkbox"):
        return Target(said, quoted=False)
    is_area = kind == "field" and said.endswith("area")
    return Target(kind=kind, is_area=is_area) if kind and kind != "text" else None


@lru_cache(maxsize=256)
def _kind(said: str) -> Kind:
    return next(kind for kind, words in _KINDS.items() if re.fullmatch(words, said, re.IGNORECASE))


def _unquoted(words: str, kind: Kind, lexed: Lexed) -> Target | None:
    # "[Save]" draws a button, whereas "[name]" stands for a value.
    if words[0] == "[" and words[-1] == "]" and words[1].isupper():
        words = words[1:-1]
    # "The next button" says Next. "The next row" and "the created item" say nothing of the sort.
    if kind in ("tab", "option", *ROW_KINDS) and POINTS_BACK.match(words):
        return None
    return Target(lexed.restore(words), kind, quoted=False) if is_name(words) else None
