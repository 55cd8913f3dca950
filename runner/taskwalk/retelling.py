"""Shows a reason or an error, which was made and stored in English, in the reader's language.

Code decides by these texts, models are sent them and journals keep them, so they stay English
where they are made. Here each sentence is matched against the templates in `reasons.po`, which
are the source's own strings. One that they don't account for stays English as a whole, and
quoted text is never touched.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache, lru_cache

from taskwalk.translation import ENGLISH, catalog, language, tr

JOINED = (
    "the {1}",
    "the {1} {2}",
    "the {1} {2} {3}",
    "{1} in {2}",
    "{1} next to {2}",
    "{1} with test id {2}",
    "{1} with path {2}",
    "{1} and {2}",
    "{1} or {2}",
    "{1}, {2}",
    "{1} rows",
    "is covered by {1}",
)
"""Templates of what is put together with `join` or in JavaScript, which no Python string holds."""

ACCOUNTS = re.compile(
    r'(There is no sign of .+|(the |The |").+ is not on the screen|The screen is blank)\.'
    r'|The ".+" [a-z ]+ is [a-z -]+\.|[^A-Za-z]+, against [^A-Za-z]+'
)
"""What the runner writes under "Seen" where the screen has nothing to quote."""

QUOTED = re.compile(r'“[^”]*”|(?<![A-Za-z\d])"(?:\\.|[^\\]|\\)*?"(?![^\s.,:;?)])', re.DOTALL)
SENTENCE_END = re.compile(r"((?:(?<!\(no)\.|(?<=\?))(?: +(?![a-z])|$)|\.?\n *)")
SLOT = re.compile(r"\{(\d+)(?:!([sa]))?\}")
"""In a translation, `{1}` must be retold too, `{1!a}` is if it can be, and `{1!s}` never is."""

_LISTS = (["", ", ", ""], ["", " and ", ""])
_FIRST_MARK, _MOST_MARKS = 0xF0000, 0xFFFD
_MARK = re.compile("[\U000f0000-\U000ffffd]")
_WORD = re.compile("[A-Za-z]")
_BETWEEN_CLAUSES = re.compile(r": |, (?:but|which|so) ")
_LIST_OF_NAMES = re.compile(r"the (?:(?! is ).)*(?:,| and) the (?:(?! is ).)*")
_ENDS_IN_ENGLISH = re.compile(r"[A-Za-z,]+ [a-z]+$")
_NEEDS_SPACE = re.compile(r"[\u4e00-\u9fff][A-Za-z\d]|[A-Za-z\d][\u4e00-\u9fff]")
_LONGEST, _MOST_TRIES = 500, 20_000


def retold(text: str, *, is_evidence: bool = False) -> str:
    """Evidence is mostly the screen's own text, which must stay as it was seen."""
    if language() == ENGLISH or (is_evidence and not ACCOUNTS.fullmatch(text)):
        return text
    return _retold(text, language())


@lru_cache(maxsize=4096)
def _retold(text: str, name: str) -> str:
    quoted = QUOTED.findall(text)
    marks = (chr(_FIRST_MARK + number) for number in range(len(quoted)))
    if len(quoted) > _MOST_MARKS or _MARK.search(text):
        return text
    hidden = QUOTED.sub(lambda _: next(marks), text)
    if '"' in hidden or "”" in hidden:  # There is no telling where the user's text ends.
        return text
    parts, told = [*SENTENCE_END.split(hidden), ""], ""
    for sentence, end in zip(parts[::2], parts[1::2], strict=True):
        if " " not in sentence or (found := _sentence(sentence, name)) is None:
            told += sentence + end
        elif _ENDS_IN_ENGLISH.search(found):
            told += found + end
        else:
            has_stop = end.startswith(".") and not sentence.endswith("?")
            told += (tr("{clause}.", clause=found) if has_stop else found) + end.lstrip(". ")
    return _MARK.sub(lambda mark: quoted[ord(mark[0]) - _FIRST_MARK], told)


@dataclass(frozen=True)
class _Template:
    pieces: Sequence[str]
    """The English around its slots."""
    translation: str
    manners: dict[int, str]


@cache
def _templates(name: str) -> list[_Template]:
    """The most specific first, and statements before the names that they may end with."""
    found = [
        _Template(
            re.split(r"\{\d+\}", _lowered(english)),
            forms[0],
            {int(number): manner for number, manner in SLOT.findall(forms[0])},
        )
        for english, forms in catalog(name, "reasons").forms.items()
    ]
    return sorted(found, key=lambda one: _rank("".join(one.pieces)))


def _rank(english: str) -> tuple[bool, int]:
    is_name = english.startswith((" in ", " next to ", " with ")) or len(english.split()) < 2
    return is_name, -len(english)


@lru_cache(maxsize=4096)
def _sentence(sentence: str, name: str) -> str | None:
    if len(sentence) > _LONGEST:
        return None
    folded = sentence.lower()
    fitting = [
        one for one in _templates(name) if all(piece.lower() in folded for piece in one.pieces)
    ]
    return _Teller(fitting).tell(sentence)


class _Teller:
    """Parses one sentence, with the templates as its grammar."""

    def __init__(self, templates: Sequence[_Template]) -> None:
        self._templates = templates
        self._told: dict[str, str | None] = {}
        self._tries = 0

    def tell(self, text: str) -> str | None:
        if not _WORD.search(text) and ", " not in text:
            return text
        text = text.strip()
        if text not in self._told:
            self._told[text] = None
            self._told[text] = next(self._tellings(text), None)
        return self._told[text]

    def _tellings(self, text: str) -> Iterator[str]:
        lowered = _lowered(text)
        # Each name in a list has its own "in the … row", which must not reach over the others.
        is_list = _LIST_OF_NAMES.fullmatch(lowered)
        lists = [one for one in self._templates if is_list and one.pieces in _LISTS]
        for one in (*lists, *self._templates):
            if lowered.startswith(one.pieces[0]) and lowered.endswith(one.pieces[-1]):
                values = self._values(one, text[len(one.pieces[0]) :], 1)
                if values is not None:
                    yield _filled(one.translation, values)

    def _values(self, template: _Template, rest: str, slot: int) -> list[str] | None:
        if slot == len(template.pieces):
            return None if rest else []
        piece, manner = template.pieces[slot], template.manners.get(slot, "")
        is_last = slot == len(template.pieces) - 1
        for end in [len(rest) - len(piece)] if is_last else range(len(rest) + 1):
            if end < 0 or not rest.startswith(piece, end) or self._tries > _MOST_TRIES:
                continue
            # Clauses nest to the right: "Step 1: " is no part of the name that follows it.
            if not (is_last and not piece) and _BETWEEN_CLAUSES.search(rest, 0, end + 1):
                break
            self._tries += 1
            value = rest[:end] if manner == "s" else self.tell(rest[:end])
            if value is None and manner == "a":
                value = rest[:end]
            if value is None:
                continue
            if (others := self._values(template, rest[end + len(piece) :], slot + 1)) is not None:
                return [value, *others]
        return None


def _filled(translation: str, values: Sequence[str]) -> str:
    text, *parts = SLOT.split(translation)
    for number, after in zip(parts[::3], parts[2::3], strict=True):
        for part in (values[int(number) - 1], after):
            text += " " * bool(_NEEDS_SPACE.match(text[-1:] + part[:1])) + part
    return text


def _lowered(text: str) -> str:
    """A reason is capitalised or not by where it stands."""
    return text[:1].lower() + text[1:] if text[:1].isascii() else text
