"""Takes Markdown's marks off a line, and leaves what is quoted exactly as it was typed.

A Markdown renderer would turn the value `"a*b*c"` into `"abc"`, and the wrong text would be typed.
"""

import html
import re

from taskwalk.plan.readers.prose.wording import QUOTED, outside_quotes

_ADDRESS = r"(?:[^\s()]|\([^\s()]{0,200}\)){1,2000}"
_LINK = re.compile(
    rf"(?P<kept>{QUOTED})"
    rf"|(?<!!)\[(?P<text>[^\[\]\n]{{1,500}})\]\((?P<address>{_ADDRESS})(?: \"[^\"]{{0,200}}\")?\)"
    r"|<(?P<bare>https?://[^\s<>]{1,2000})>"
)
_BEFORE_ADDRESS = re.compile(
    r"\b(?:open|visit|(?:go|navigate|browse|redirected) to|(?:url|address)(?: is|:))"
    r"(?P<article> the)? [*_]*$",
    re.IGNORECASE,
)
_KEPT = re.compile(
    rf"{QUOTED}|\$?\{{[^{{}}\n]{{1,200}}\}}|\\[*_]|(?<=://)[^\s*]+|(?<=\s)/[^\s*]+"
    r"|\[[^\[\]*\n]{1,200}\]"
)
_EMPHASIS = re.compile(r"(?<![\w*/])(\*{1,3}|_{1,3})(?=[^\s*_])(.{1,500}?)(?<=\S)\1(?![\w*/])")
_ESCAPE = re.compile(rf"({QUOTED})|\\([*_#\[\]()<>.!|+-])")
_MARKS = re.compile(r"[*_\[<\\]")
_BOLD = re.compile(r"(\*\*|__)(?:(?!\1).)++\1:?")
# "**Steps:**Open /a" is no emphasis to a renderer, but it is to whoever typed it.
_BOLD_LABEL = re.compile(r"\*\*([^*\"“`]{1,60}?)\s*(?:([:：])\s*\*\*|\*\*\s*([:：]))\s*")
_BREAK = re.compile(rf"({QUOTED})|</?br ?/?>", re.IGNORECASE)
_LIST_TAG = re.compile(r"<(?:ol|ul|li|p)[ >]", re.IGNORECASE)
_HEADING_TAG = re.compile(
    r"(?:<details[^<>]*>\s*)?<(?:h([1-6])|summary)\b[^<>]*>(.*)</(?:h[1-6]|summary)>", re.IGNORECASE
)
_LAYOUT_TAGS = re.compile(
    r"(?:</?(?:details|div|p|a|br|hr|img|center|ol|ul|span)\b[^<>]*+>\s*+)++", re.IGNORECASE
)
_PAIRED_TAG = re.compile(
    rf"({QUOTED})|<(b|strong|i|em|u|span|font|code|kbd|p|li|a)(?: [^<>]{{0,500}})?>"
    r"(.{0,1000}?)</\2>|(&nbsp;|(?:</?br ?/?>\s*)++$)",
    re.IGNORECASE,
)
_AS_MARKDOWN = {"b": "**{}**", "strong": "**{}**", "code": "`{}`", "li": "- {}"}


def is_bold(source: str) -> bool:
    return source[:1] in "*_" and bool(_BOLD.fullmatch(source.strip()))


def without_tags(source: str) -> str:
    """Markdown for the HTML that only lays a line out. Any other `<word>` may be a value."""
    if _LAYOUT_TAGS.fullmatch(source):
        return ""
    if heading := _HEADING_TAG.fullmatch(source):
        source = f"{'#' * int(heading[1] or 4)} {html.unescape(heading[2])}"
    for _ in range(2):  # a tag within a tag
        source = _PAIRED_TAG.sub(_as_markdown, source)
    return source.strip()


def _as_markdown(found: re.Match[str]) -> str:
    if not found[2]:
        return found[1] or " "
    return _AS_MARKDOWN.get(found[2].lower(), "{}").format(found[3].strip())


def cell_text(source: str, place: str) -> str:
    if "<" in source or "&" in source:
        if _LIST_TAG.search(outside_quotes(source)):
            from taskwalk.plan.readers.documents.markdown.html_tables import html_text

            return html_text(source, place)
        source = _BREAK.sub(lambda found: found[1] or "\n", source)
        source = "\n".join(map(without_tags, source.split("\n")))
    return "\n".join(map(plain_text, source.split("\n")))


def plain_text(source: str) -> str:
    if not _MARKS.search(source):
        return source.strip()
    if label := _BOLD_LABEL.match(source):
        return f"{label[1]}{label[2] or label[3]} {_plain(source[label.end() :])}".strip()
    return _plain(source)


def _plain(source: str) -> str:
    if not _MARKS.search(source):
        return source.strip()
    text = _without_links(source)
    for _ in range(3):  # emphasis within emphasis
        text = _without_emphasis(text)
    return _ESCAPE.sub(lambda found: found[1] or found[2], text).strip()


def gives_address(before: str) -> bool:
    """Whether a link after these words stands for its address, and not for its text."""
    verb = _BEFORE_ADDRESS.search(before[-40:])
    return verb is not None and not verb["article"]


def _without_links(text: str) -> str:
    parts: list[str] = []
    end = 0
    for link in _LINK.finditer(text):
        before, end = text[end : link.start()], link.end()
        if link["text"] is None:
            parts += [before, link["kept"] or link["bare"]]
        elif verb := _BEFORE_ADDRESS.search(before[-40:]):
            if verb["article"]:
                before = "".join(before.rsplit(verb["article"], 1))
            if noun := re.match(r" (?:page|site|website)\b", text[end : end + 9]):
                end += noun.end()
            parts += [before, link["address"]]
        else:
            parts += [before, link["text"]]
    return "".join((*parts, text[end:]))


def _without_emphasis(text: str) -> str:
    if not re.search(r"\S[*_](?!\w)", text):
        return text
    masked = _KEPT.sub(lambda kept: "\ufffc" * len(kept[0]), text)
    parts: list[str] = []
    end = 0
    for marked in _EMPHASIS.finditer(masked):
        parts += [text[end : marked.start()], text[marked.start(2) : marked.end(2)]]
        end = marked.end()
    return "".join((*parts, text[end:]))
