"""Takes HTML, wiki and Markdown formatting off a cell. What is in quotes stays as it was typed."""

import html
import re
from collections.abc import Callable
from html.parser import HTMLParser

from taskwalk.plan.readers.prose import wording

_SIGN = re.compile(r"[<&*_+{\[#¶\\\xa0\u200b]|h\d\. ")
_BLOCKS = ("p", "div", "ol", "ul", "li", "table", "tr", "pre", "blockquote", "br", "hr", "body")
_HEADINGS = ("h1", "h2", "h3", "h4", "h5", "h6")
_INLINE = ("b", "i", "u", "em", "strong", "span", "font", "code", "a", "sup", "sub", "mark")
_OTHERS = ("html", "thead", "tbody", "td", "th", "img", "col", "colgroup", "figure", "o:p")
_STRUCK = ("s", "del", "strike")
_IS_HTML = re.compile(
    r"\s*(?:\d{1,3}\.\s*)?<(?:p|div|ol|ul|html|body|table|span|pre)[\s>]", re.IGNORECASE
)
_BREAK = re.compile(r"<br ?/?>|¶|\\n(?=\d{1,3}[.)] )", re.IGNORECASE)
_EMPHASIS = re.compile(r"<(b|i|u|em|strong|span|code)(?: [^<>]{0,200})?>([^<>]*)</\1>", re.I)
_TYPING = re.compile(r"\b(?:enter|type|input|paste|fill|insert|inject)s?\b", re.IGNORECASE)
_EDGE, _END = r"(?<![^\s(])", r"(?![^\s.,;:!?)])"
# Each is replaced by its group "text", or by nothing.
_WIKI = tuple(
    re.compile(pattern, re.MULTILINE)
    for pattern in (
        r"\{(?:color|code|noformat|quote|panel)(?::[^{}\n]{0,80})?\}|^h[1-6]\. ",
        rf"{_EDGE}\*\*(?P<text>[^\s*](?:[^*\n]{{0,300}}[^\s*])?)\*\*(?!\*)",
        rf"{_EDGE}\*(?P<text>[\w\ufffc](?:[^*\n]{{0,300}}[^\s*])?)\*{_END}",
        rf"{_EDGE}_(?P<text>[^\W_](?:[^_\n]{{0,300}}[^\s_])?)_{_END}",
        rf"{_EDGE}\+(?P<text>[^\W\d](?:[^+\n]{{0,300}}[^\s+])?)\+{_END}",
    )
)
_LINKS = (
    re.compile(r"(?<!!)\[(?P<text>[^\[\]\n]{1,300})\]\((?P<url>(?:https?:/)?/[^\s()]{1,2000})\)"),
    re.compile(
        r"\[(?:(?P<text>[^\[\]|\n]{1,300})\|)?(?P<url>https?://[^\s\[\]|]{1,2000})[^]\n]{0,20}\]"
    ),
)
_OPENING = re.compile(r"\b(?:open|visit|go to|navigate to|browse to)(?: the)?:? $", re.IGNORECASE)
_WIKI_ITEM = re.compile(r"^[ \t]*# (?=\S)", re.MULTILINE)
_ENTITY = re.compile(r"&(?:nbsp|quot|amp|gt|lt|#39|#34|apos);")


def plain_text(cell: str, *, is_value: bool = False) -> str:
    """A value may well be markup that is meant to be typed, so only an editor's wrapping goes."""
    if not _SIGN.search(cell):
        return cell
    if _IS_HTML.match(cell):
        cell = _Page.text_of(cell)
    elif not is_value:
        cell = _outside_quotes(cell, _BREAK, lambda _: "\n")
        if not _TYPING.search(cell):
            cell = _outside_quotes(cell, _EMPHASIS, lambda found: cell[slice(*found.span(2))])
            cell = _outside_quotes(cell, _ENTITY, lambda found: html.unescape(found[0]))
    if not is_value:
        cell = _without_wiki(cell)
    return cell.replace("\xa0", " ").replace("\u200b", "").strip()


def _without_wiki(cell: str) -> str:
    def inner(found: re.Match[str]) -> str:
        if "text" not in found.re.groupindex:
            return ""
        start = cell.rfind("\n", 0, found.start()) + 1
        # In "Enter *abc* as the password", the stars may be the point.
        typed = found.start("text") == found.start() + 1 and _TYPING.search(
            cell[max(start, found.start() - 12) : found.start()]
        )
        return cell[slice(*found.span(0 if typed else "text"))]

    def link(found: re.Match[str]) -> str:
        opens = _OPENING.search(cell[max(0, found.start() - 20) : found.start()])
        return cell[slice(*found.span("url" if opens or not found["text"] else "text"))]

    for pattern in _WIKI:
        cell = _outside_quotes(cell, pattern, inner)
    for pattern in _LINKS:
        cell = _outside_quotes(cell, pattern, link)
    if len(_WIKI_ITEM.findall(cell)) > 1 or (cell[:2] == "# " and cell[2:3].isupper()):
        numbers = iter(range(1, len(cell)))
        cell = _outside_quotes(cell, _WIKI_ITEM, lambda _: f"{next(numbers)}. ")
    return cell


def _outside_quotes(text: str, pattern: re.Pattern[str], by: Callable[[re.Match[str]], str]) -> str:
    pieces, position = [], 0
    for found in pattern.finditer(wording.outside_quotes(text)):
        pieces += [text[position : found.start()], by(found)]
        position = found.end()
    return "".join(pieces) + text[position:]


class _Page(HTMLParser):
    """An editor's HTML as lines. A tag that editors don't write, such as `<name>`, is text."""

    def __init__(self) -> None:
        super().__init__()
        self.pieces: list[str] = []
        self.lists: list[int | None] = []
        self.link = ""

    @classmethod
    def text_of(cls, cell: str) -> str:
        page = cls()
        try:
            page.feed(cell)
            page.close()
        except AssertionError:  # how html.parser refuses a malformed declaration
            return cell
        text = re.sub(r"^(\d+\.|-)\s*\n\s*", r"\1 ", "".join(page.pieces), flags=re.MULTILINE)
        return "\n".join(filter(None, map(str.strip, text.split("\n"))))

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        if tag in _BLOCKS or tag in _HEADINGS:
            self.pieces.append("\n")
        elif tag in _STRUCK:
            self.pieces.append("[struck out: ")
        elif tag not in _INLINE and tag not in _OTHERS:
            self.pieces.append(self.get_starttag_text() or "")
        if tag in ("ol", "ul"):
            self.lists.append(0 if tag == "ol" and not self.lists else None)
        elif tag == "li" and self.lists and self.lists[-1] is not None:
            self.lists[-1] += 1
            self.pieces.append(f"{self.lists[-1]}. ")
        elif tag == "li":
            self.pieces.append("- ")
        elif tag == "a" and _OPENING.search("".join(self.pieces[-3:])[-20:]):
            self.link = dict(attrs).get("href") or ""

    def handle_endtag(self, tag: str) -> None:
        if tag in _BLOCKS or tag in _HEADINGS:
            self.pieces.append("\n")
        elif tag in ("td", "th"):
            self.pieces.append(" ")
        elif tag in _STRUCK:
            self.pieces.append("]")
        elif tag not in _INLINE and tag not in _OTHERS:
            self.pieces.append(f"</{tag}>")
        if tag in ("ol", "ul") and self.lists:
            self.lists.pop()
        elif tag == "a" and self.link:
            self.pieces.append(self.link)
            self.link = ""

    def handle_data(self, data: str) -> None:
        if not self.link:
            self.pieces.append(data.replace("\xa0", " "))

    def close(self) -> None:
        super().close()
        self.pieces.append(self.link)
