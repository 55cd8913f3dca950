"""Reads the words that describe a control, and declines those that say more than a name."""

import re
from dataclasses import replace

from taskwalk.language.quotes import QUOTED, VARIABLE, Lexed
from taskwalk.ui.target import CONTAINER_KINDS, LAST, ORDINALS, Kind, Target

_KINDS: dict[Kind, str] = {
    "radio button": "radio button|radio option|radio",
    "menu item": "menu item|menu option|menu entry",
    "checkbox": "check ?box|check-box|tick ?box",
    "dropdown": "(?:drop-?down|drop down)(?: list| menu| field)?|select (?:box|list)|combo ?box",
    "switch": "toggle switch|toggle button|switch|toggle",
    "dialog": "(?:confirmation |modal )?(?:dialog(?: box)?|modal|pop-?up)(?: window)?",
    "navigation": "navigation(?: bar| menu)?|nav ?bar",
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
    "(?:labell?ed|named|called|titled|containing|that says|for|with(?: the)?(?: text| label)?)"
)
_SHAPES = [
    re.compile(shape, re.IGNORECASE)
    for shape in (
        rf"{_KIND} with (?:the )?(?:test|resource)[ -]?id (?P<test_id>{QUOTED})",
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
_BESIDE = re.compile(rf" (?:next to|beside|for(?= {QUOTED})) ", re.IGNORECASE)

# A condition, a negation, a quantity or a judgement is never part of an unquoted name.
_CLAUSE = re.compile(
    r"\b(?:if|unless|when|whenever|while|until|till|before|after|then|once|because|so|but|except"
    r"|not|never|nor|or|either|neither|without|only|any|each|every|both|some|several|various"
    r"|twice|times|repeatedly|correctly|properly|successfully|expected|appropriate|desired|valid"
    r"|invalid|correct|incorrect|wrong|random|respective|corresponding|can|cannot|able|should|must"
    r"|will|may|might|is|are|was|has|have|does|do|that|which|whose|where|it|them|its|the|using|via"
    r"|verify|ensure|cheapest|highest|lowest|largest|smallest|biggest|best|most|least)\b|n['’]t\b",
    re.IGNORECASE,
)
# These describe looks or choice, unless a capital shows that they are on the control itself.
DESCRIPTION = re.compile(
    r"\b(?:no|other|another|same|different|existing|again|this|these|those|newly|newest|oldest"
    r"|latest|just|red|green|blue|yellow|orange|purple|pink|black|white|gr[ae]y|bold|big|small"
    r"|large|left|right|top|bottom|upper|lower|above|below|middle|outside|disabled|enabled|active"
    r"|selected|visible|hidden|highlighted|empty|mandatory|quickly|slowly)\b|^all\b"
)
_WORD = rf"(?:[\w&/#+=%×÷*−$€£.'’?-]|{VARIABLE})+"
_LONGEST_NAME = 6


def parse_target(part: str, lexed: Lexed) -> Target | None:
    for split in _WITHIN.finditer(part):
        container = parse_container(part[split.end() :], lexed)
        if container and (inner := _with_neighbour(part[: split.start()], lexed)):
            return replace(inner, within=container)
    return _with_neighbour(part, lexed)


def parse_container(part: str, lexed: Lexed) -> Target | None:
    if re.fullmatch(r"the (?:browser )?(?:alert|prompt)(?: box)?", part, re.IGNORECASE):
        return Target(kind="dialog")
    target = parse_target(part, lexed)
    if target is None or target.point or target.kind not in ("", *CONTAINER_KINDS):
        return None
    if target.bare and re.search(r"\b(?:page|screen|window|app|application)$", target.words, re.I):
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
    if point := re.fullmatch(r"the point (\d{1,5})/(\d{1,5})", part, re.IGNORECASE):
        return Target(point=(int(point[1]), int(point[2])))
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
    kind = next(kind for kind, words in _KINDS.items() if re.fullmatch(words, said, re.IGNORECASE))
    if test_id := found.get("test_id"):
        return Target(kind=kind, test_id=text) if (text := lexed.restore(test_id)) else None
    if name := found.get("name"):
        return Target(text, kind) if (text := lexed.restore(name)).strip() else None
    if words := found.get("words"):
        return Target(lexed.restore(words), kind, quoted=False) if is_name(words) else None
    # "Click Menu" names a control; "the menu" is a kind.
    if said[0].isupper() and kind not in ("dialog", "button", "checkbox"):
        return Target(said, quoted=False)
    return Target(kind=kind) if kind and kind != "text" else None


def is_name(words: str) -> bool:
    """Whether unquoted words could be what is written on a control, and nothing more."""
    parts = words.split(" ")
    if len(parts) > _LONGEST_NAME or not all(re.fullmatch(_WORD, part) for part in parts):
        return False
    if _CLAUSE.search(words) or DESCRIPTION.search(words) or re.search(r"[.?] ", words):
        return False
    # "Terms and Conditions" is one name; "Save and wait" is not, nor is "Save button first".
    return not re.search(r"\band (?![A-Z])|\b(?:button|link|field|checkbox|dropdown) ", words)
