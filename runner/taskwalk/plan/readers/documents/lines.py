"""The lines of a document, as text, Markdown, Word and PDF all give them."""

import re
from collections.abc import Sequence
from functools import lru_cache
from itertools import pairwise
from typing import Literal, NamedTuple

from taskwalk.errors import UnreadableFile
from taskwalk.plan import limits
from taskwalk.plan.readers.case import check_case_count, check_passage
from taskwalk.plan.readers.documents.marks import case_mark
from taskwalk.plan.readers.prose.keywords import KEYWORD
from taskwalk.plan.readers.prose.labels import Role, field_role, is_named, label_role, misspelt_role
from taskwalk.plan.readers.prose.wording import (
    QUOTED,
    continues,
    is_action,
    is_check,
    is_claim,
    split_marker,
)
from taskwalk.plan.readers.tables.columns import Row

_MOST_LINES = 30 * limits.CASES
_LONGEST_STRETCH = 5 * limits.STEPS
_HEADING = re.compile(r"(#{1,6})\s+(.*)")
_PICTOGRAMS = r"[\u2190-\u2bff\ufe0f\u200d\U0001f000-\U0001faff ]{0,8}"
_LABEL = re.compile(
    rf"{_PICTOGRAMS}([^\W\d][\w ()/&#.-]{{0,40}}+)\s*+(?:[:：](?!//)(?:-(?=\s|$))?\s*(.*))?",
    re.DOTALL,
)
_DASHED = re.compile(
    r"((?:expected|actual)(?: results?)?|pre-?conditions?|test (?:steps|data|case id))"
    r"\s+[-–—=]>?(?:\s+|$)(.*)",
    re.IGNORECASE | re.DOTALL,
)
_BRACKETED = re.compile(r"[【\[]([^\W\d][\w ]{0,30})[】\]]\s*[:：]?\s*(.*)", re.DOTALL)
# Most steps: a quote or too many words for a name, and no colon, dash or bracket to end one.
_UNLABELLED = re.compile(r'(?=[^"]*+"|(?:\w++ ){6}\w)[A-Za-z][^:：=–—-]*+')
_SECTION_NUMBER = re.compile(r"\d{1,4}(?:\.\d{1,4}){0,5}[.)]?\s+")
_NO_BREAK = re.compile(f"({QUOTED})|\xa0")
_RULE = re.compile(r"(?:[-=_*–—~─━═]\s*+){3,}")
# Names that only documents use, and the name that each stands for.
_WORDINGS = (
    (r"(?:test(?:ing)? |manual |detailed )?steps? (?:to|and|&|for) [\w ]+", "steps"),
    (r"(?:testing|manual|detailed|reproduction|repro) (?:test )?steps|how to test", "steps"),
    (r"expected (?:[\w ]{1,20} )?(?:result|outcome|output)s?(?: ?#?\d+)?", "expected"),
    (r"actual (?:[\w ]{1,20} )?(?:result|outcome|output|behaviou?r)s?(?: ?#?\d+)?", "actual"),
    (r"(?:common|shared|general|global) (?:pre-?conditions?|prerequisites?)", "precondition"),
    (r"(?:pre-?conditions?|prerequisites?) (?:for|of|common to) [\w ]+", "precondition"),
    (r"er|what (?:should happen|you should see|to expect)", "expected"),
    (r"ar|what (?:actually )?happened", "actual"),
    (r"what to do", "steps"),
    (r"observations|fail(?:ure)? criteria", "note"),
    (r"scenario (?:outline|template)", "title"),
    (r"examples|data sets?", "data"),
    (r"(?:related|linked|important) (?:ticket|issue|requirement|bug|note)[\w ]*", "note"),
)
_WORDED = re.compile("|".join(f"({form})" for form, _ in _WORDINGS), re.IGNORECASE)
_SECTIONS = (Role.STEPS, Role.PRECONDITION, Role.OBJECTIVE, Role.DELIVERABLES)


class Line(NamedTuple):
    text: str
    place: str
    kind: Literal["heading", "item", "text", "table", "field"] = "text"
    """A field is a row of a form: its text is the label, and its value is known to end with it."""
    depth: int = 0
    """A heading's level; for other lines, any measure of how far they are indented."""
    number: int | None = None
    gap: bool = False
    """Whether a blank line comes before it."""
    strong: bool = False
    """Whether all of it is bold or underlined, as a heading made by hand is."""
    rows: tuple[Row, ...] = ()
    value: str = ""
    is_title: bool = False
    """Whether it names the document, which may well be called "Checks" or "Notes"."""
    cites: bool = False
    """Whether its number is written "Step 2", so that a result can only mean that step."""

    def placed(self, depth: int, *, gap: bool, strong: bool) -> "Line":
        """`_replace` takes several times as long, and every line of a document comes here."""
        return tuple.__new__(Line, (*self[:3], depth, self.number, gap, strong, *self[7:]))

    def saying(self, text: str) -> "Line":
        return tuple.__new__(Line, (text, *self[1:]))


class Label(NamedTuple):
    name: str
    role: Role | None
    value: str


def with_plain_spaces(text: str) -> str:
    """Text copied from a web page has non-breaking spaces. Within quotes, one may be meant."""
    return _NO_BREAK.sub(lambda found: found[1] or " ", text) if "\xa0" in text else text


def plain_line(raw: str, place: str, *, gap: bool = False) -> Line:
    text = raw.strip()
    check_passage(text, place)
    if text[:1] == "#" and (heading := _HEADING.fullmatch(text)):
        return Line(heading[2].rstrip("# "), place, "heading", len(heading[1]), gap=gap)
    indent = len(raw[: len(raw) - len(raw.lstrip())].expandtabs(4)) if raw[:1].isspace() else 0
    cites = text[:1].isalpha()
    text, number, marked = split_marker(text)
    kind: Literal["item", "text"] = "item" if marked else "text"
    return Line(text, place, kind, indent, number, gap, cites=cites and number is not None)


def is_rule(raw: str) -> bool:
    return _RULE.fullmatch(raw.strip()) is not None


def label_of(line: Line) -> Label | None:
    """`Name: value`, `Name:`, or a well-known name alone on its line."""
    if line.is_title:
        return None
    if line.kind == "field":
        return Label(line.text, name_role(line.text) or field_role(line.text), line.value)
    read = _short_label if len(line.text) < 300 else _label
    return read(line.text, line.kind, line.strong)


def _label(text: str, kind: str, strong: bool) -> Label | None:
    if kind != "heading" and _UNLABELLED.fullmatch(text):
        return None
    numbered = _SECTION_NUMBER.match(text) if kind == "heading" else None
    start = numbered.end() if numbered else 0
    if (found := _BRACKETED.fullmatch(text, start)) and (role := _bracketed_role(found[1])):
        return Label(found[1], role, found[2].strip())
    found = _DASHED.fullmatch(text, start) or _LABEL.fullmatch(text, start)
    if not found:
        return None
    name, value = found[1].rstrip(), found[2]
    if value is None and (name.endswith(".") or name.count(" ") > 5):
        return None
    role = name_role(name)
    if role is None:
        return (
            None if value is None or numbered or "." in name else Label(name, None, value.strip())
        )
    if value is None and (kind != "heading" or numbered):
        # Without a colon, "Cleanup" or "Verify" may be a step, or a team's phrase.
        result = role in (Role.EXPECTED, Role.ACTUAL) and (" " in name or not name.isascii())
        well_known = role in _SECTIONS or result or name.lower().startswith(("expected", "test d"))
        if not (well_known or (strong and kind == "text")) or (kind == "item" and not strong):
            return None
    return Label(name, role, (value or "").strip())


# Each line is asked about twice: to find the cases, and then to read its own.
_short_label = lru_cache(maxsize=16_384)(_label)


def _bracketed_role(name: str) -> Role | None:
    """In English, "[Check]" or "[Name]" is more likely a button or a field."""
    role = name_role(name)
    is_label = name.casefold().startswith(("step", "expected", "actual", "precond", "test "))
    return role if is_label or not name.isascii() else None


@lru_cache(maxsize=4096)
def name_role(name: str) -> Role | None:
    if role := label_role(name):
        return role
    bare = re.sub(r"\s*\(.*\)", "", name)
    if bare != name and (role := label_role(bare)) and role is not Role.TITLE:
        return role
    found = _WORDED.fullmatch(bare)
    if found and found.lastindex:
        return label_role(_WORDINGS[found.lastindex - 1][1])
    return misspelt_role(bare)


def opens_steps(label: Label | None) -> bool:
    """Whether this is a Steps heading or label, and not one step's `Action:`."""
    return label is not None and label.role is Role.STEPS and not _is_one_step(label.name)


@lru_cache(maxsize=256)
def _is_one_step(name: str) -> bool:
    singular = ("step", "action", "when", "schritt", "aktion", "étape", "paso", "passo", "шаг")
    return is_named(name, *singular) and name[-1] not in "sS"


def wraps(before: Line, line: Line, *, full: bool) -> bool:
    """Whether `line` is the rest of `before`. `full` says that `before` reached the margin."""
    if line.kind != "text" or before.kind not in ("item", "text"):
        return False
    if KEYWORD.match(line.text) and KEYWORD.match(before.text):
        return False
    own, earlier = label_of(line), label_of(before)
    if earlier and earlier.role and not earlier.value:
        return False
    if own and own.role:
        # Wrapping can put any word first, but `Expected:` always starts something new.
        return own.role not in (Role.EXPECTED, Role.ACTUAL) and line.text[:1].islower() and full
    if (mark := case_mark(line.text)) and mark.sure:
        return full and continues(before.text, "")
    if not before.text or continues(before.text, line.text):
        return True
    if own or is_action(line.text) or is_check(line.text) or before.strong != line.strong:
        return full and line.text[:1].islower()
    if full and not before.text.endswith((".", "!", "?")):
        return True
    return before.kind == "item" and not is_claim(line.text)


def joined(before: Line, line: Line) -> Line:
    check_passage(before.text, before.place)
    return before._replace(text=f"{before.text} {line.text}".strip())


def check_length(lines: int) -> None:
    if lines > _MOST_LINES:
        raise UnreadableFile(
            f"the file is over the limits of {limits.STEPS:,} steps a case and "
            f"{_MOST_LINES:,} lines a document. Split it."
        )


def check_stretch(lines: Sequence[Line]) -> None:
    """Called as each line is read, it refuses an endless case without waiting for its end."""
    if not lines or len(lines) % _LONGEST_STRETCH:
        return
    _check_openings(lines)
    for before, line in pairwise(lines[-_LONGEST_STRETCH:]):
        starts_list = line.number == 1 and before.number is None
        if line.kind in ("heading", "table") or starts_list or label_of(line):
            return
        if case_mark(line.text) or (line.gap and line.kind != before.kind):
            return
    raise UnreadableFile(
        f"{lines[-_LONGEST_STRETCH].place}: the case is over the limit of {limits.STEPS:,} steps, "
        f"or of {_LONGEST_STRETCH:,} lines with no heading or label. Split it."
    )


def _check_openings(lines: Sequence[Line]) -> None:
    """Refuses far too many headings or ids, once the latest lines are little else."""
    stretches = len(lines) // _LONGEST_STRETCH
    if stretches % 7 or sum(map(_opens, lines[-100:])) < 60:
        return
    if sum(map(_opens, lines)) > 3 * limits.CASES:
        check_case_count(limits.CASES + 1)


def _opens(line: Line) -> bool:
    if line.kind == "heading":
        return not label_of(line) and not split_marker(line.text)[2]
    if mark := case_mark(line.text):
        return mark.sure
    label = label_of(line)
    return label is not None and label.role is Role.ID


class Indents:
    """Turns how far lines are indented into how deeply they are nested."""

    def __init__(self, least: float) -> None:
        self.least = least
        """How much further in a line must start than an item, to be within it."""
        self.items: list[float] = []

    def depth(self, indent: float, place: str, *, item: bool) -> int:
        while self.items and indent < self.items[-1] + self.least:
            self.items.pop()
        depth = len(self.items)
        if item:
            check_nesting(depth, place)
            self.items.append(indent)
        return depth


def check_nesting(depth: int, place: str) -> None:
    if depth > limits.NESTING:
        raise UnreadableFile(
            f"{place}: lists, tables or quotations are nested past the limit of "
            f"{limits.NESTING}. Flatten them."
        )
