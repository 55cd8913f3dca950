"""Puts a PDF's words into lines of print, and takes running headers and footers off its pages."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property

from taskwalk.plan.readers.documents.forms import header_roles
from taskwalk.plan.readers.documents.lines import Line, label_of, name_role
from taskwalk.plan.readers.documents.marks import case_mark
from taskwalk.plan.readers.documents.pdf.drawing import Page, Word
from taskwalk.plan.readers.prose import wording
from taskwalk.plan.readers.prose.labels import Role
from taskwalk.plan.readers.prose.literal import is_literal
from taskwalk.plan.readers.tables.columns import Row

_APART = 0.75
"""A gap of this many times the type's size is no space between words."""
_CELLS_APART = 0.45
_MARGIN = 0.15
_MARGIN_LINES = 4
_PAGE = r"(?:page|seite|página|страница|стр\.|p\.) ?"
_STAMP = re.compile(r"\d{1,4}[/.-]\d{1,2}[/.-]\d{1,4},? \d{1,2}:\d\d")


@dataclass(frozen=True)
class Strip:
    """Words that are printed side by side."""

    words: tuple[Word, ...]

    @cached_property
    def text(self) -> str:
        return " ".join(word.text for word in self.words)

    @property
    def left(self) -> float:
        return self.words[0].left

    @property
    def right(self) -> float:
        return self.words[-1].right

    @property
    def top(self) -> float:
        return self.words[-1].top

    @cached_property
    def size(self) -> float:
        return sorted(word.size for word in self.words)[len(self.words) // 2]

    @property
    def bold(self) -> bool:
        return all(word.bold for word in self.words if word.text not in "•:")

    @cached_property
    def pieces(self) -> list["Strip"]:
        """What wide gaps part it into."""
        return self._parted(_APART)

    @cached_property
    def cells(self) -> list["Strip"]:
        """As `pieces`, for a line in a table, where a full cell comes close to the next."""
        return self._parted(_CELLS_APART)

    def _parted(self, least: float) -> list["Strip"]:
        groups = [[self.words[0]]]
        for before, word in zip(self.words, self.words[1:], strict=False):
            gap, letter = word.left - before.right, (word.right - word.left) / len(word.text or " ")
            # In a typewriter's type, a space is as wide as a letter.
            if gap > least * word.size and abs(gap - letter) > 0.01 * word.size:
                groups.append([])
            groups[-1].append(word)
        return [Strip(tuple(group)) for group in groups]

    def leaves_no_room(self, below: "Strip", margin: float) -> bool:
        """Whether the next line's first word would not have fitted on this one."""
        word = below.words[0]
        width = word.size if is_unspaced(word.text[0]) else word.right - word.left
        return self.right + 0.3 * word.size + width > margin


def is_unspaced(letter: str) -> bool:
    """Chinese and Japanese wrap between any two letters."""
    return "\u3000" <= letter <= "\u9fff" or "\uff00" <= letter <= "\uffef"


def rejoined(before: str, rest: str, *, within_word: bool = False) -> str:
    broken = bool(re.search(r"\w-$|://\S*[/?&=]$", before[-200:])) and rest[:1].isalnum()
    if before.endswith("/") and not re.match(r"[^\s/.=?]*[/.=?]\w", rest):
        broken = False
    tight = within_word or broken or (is_unspaced(before[-1:]) and is_unspaced(rest[:1]))
    return (
        f"{before.removesuffix(chr(0xAD))}{'' if tight or before[-1:] == chr(0xAD) else ' '}{rest}"
    )


def strips_of(words: Iterable[Word]) -> list[Strip]:
    rows: list[list[Word]] = []
    for word in sorted(words, key=lambda word: word.middle):
        if rows and word.middle - rows[-1][0].middle < 0.4 * max(word.size, rows[-1][0].size):
            rows[-1].append(word)
        else:
            rows.append([word])
    return [Strip(_glued(sorted(row, key=lambda word: word.left))) for row in rows]


def _glued(words: list[Word]) -> tuple[Word, ...]:
    """A word may be drawn in parts, at different times."""
    glued = words[:1]
    for word in words[1:]:
        last = glued[-1]
        if abs(word.left - last.right) < 0.08 * word.size and last.text != "•":
            glued[-1] = last._replace(text=last.text + word.text, right=word.right)
        else:
            glued.append(word)
    return tuple(glued)


def drop_margins(pages: Sequence[Page]) -> list[str]:
    """Removes what is no part of the pages' text, and says what it was."""
    printed = [strips_of(page.words) for page in pages]
    seen = Counter(
        key
        for page, strips in zip(pages, printed, strict=True)
        for key in {_key(strip, page) for strip in strips if _in_margin(strip, page)}
    )
    often = max(2, (len(pages) - 1) / 2)
    dropped: dict[str, str] = {}
    for page, strips in zip(pages, printed, strict=True):
        for _ in ("from the bottom", "from the top"):
            strips.reverse()
            count = _margin_lines(strips, page, len(pages), seen, often)
            for strip in strips[:count]:
                dropped.setdefault(re.sub(r"\d+", "", strip.text), strip.text)
            del strips[:count]
        page.words = [word for strip in strips for word in strip.words]
    return list(dropped.values())


def _margin_lines(
    strips: Sequence[Strip], page: Page, pages: int, seen: Counter[tuple[str, int]], often: float
) -> int:
    count = 0
    for index, strip in enumerate(strips[:_MARGIN_LINES]):
        inner = strips[index + 1] if index + 1 < len(strips) else None
        apart = inner is None or abs(inner.top - strip.top) > 1.5 * strip.size
        if _numbers_page(strip, inner, page, pages):
            count = index + 1
        elif _in_margin(strip, page) and seen[_key(strip, page)] >= often and not _matters(strip):
            count = index + 1 if apart else count
        else:
            break
    return count


def _in_margin(strip: Strip, page: Page) -> bool:
    return not _MARGIN * page.height < strip.top < (1 - _MARGIN) * page.height


def _key(strip: Strip, page: Page) -> tuple[str, int]:
    """The same for a header on every page, though it counts them."""
    counted = re.sub(
        r"(?<![\w.-])\d{1,4}(?![\w.:])",
        lambda found: "#" if 0 <= page.number - int(found[0]) <= 2 else found[0],
        strip.text,
    )
    return counted, round(strip.top / 5)


def _numbers_page(strip: Strip, inner: Strip | None, page: Page, pages: int) -> bool:
    number = page.number
    named = (
        rf"{_PAGE}{number}(?: ?\w{{0,3}}/? ?{pages})?|{number} ?(?:of|/) ?{pages}|- ?{number} ?-"
    )
    at_edge = not 0.08 * page.height < strip.top < 0.9 * page.height
    pieces = strip.pieces if at_edge and not _matters(strip) else [strip]
    if any(re.fullmatch(named, piece.text, re.IGNORECASE) for piece in pieces):
        return True
    if strip.top < 0.05 * page.height and _STAMP.match(strip.text):
        return True  # a browser's header
    if strip.text != str(number) or (inner and inner.top > strip.top):
        return False
    return not (
        inner and strip.top - inner.top < 2 * strip.size and wording.continues(inner.text, "")
    )


def _matters(strip: Strip) -> bool:
    """Whether it may be part of a case, which can start or end alike on every page."""
    pieces = [piece.text for piece in strip.pieces]
    label = label_of(Line(strip.text, ""))
    role = (label.role if label else None) or name_role(pieces[0])
    if role not in (None, Role.DETAIL, Role.NOTE) or header_roles(Row(tuple(pieces), "")):
        return True
    if (mark := case_mark(strip.text)) and mark.sure:
        return True
    listed = wording.split_marker(strip.text)[2] or (len(pieces) > 1 and pieces[0].isdigit())
    return listed or any(wording.reads_like_a_step(each) or is_literal(each) for each in pieces)
