"""Takes Markdown's marks off a line, and leaves what is quoted exactly as it was typed.

A Markdown renderer would turn the value `"a*b*c"` into `"abc"`, and the wrong text would be typed.
"""

import re

from taskwalk.plan.readers.wording import QUOTED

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
_KEPT = re.compile(rf"{QUOTED}|\$?\{{[^{{}}\n]{{1,200}}\}}|\\[*_]|(?<=://)[^\s*]+|(?<=\s)/[^\s*]+")
_EMPHASIS = re.compile(r"(?<![\w*/])(\*{1,3}|_{1,3})(?=[^\s*_])(.{1,500}?)(?<=\S)\1(?![\w*/])")
_ESCAPE = re.compile(rf"({QUOTED})|\\([*_#\[\]()<>.!|+-])")


def plain_text(source: str) -> str:
    text = _without_links(source)
    for _ in range(3):  # emphasis within emphasis
        text = _without_emphasis(text)
    return _ESCAPE.sub(lambda found: found[1] or found[2], text).strip()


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
