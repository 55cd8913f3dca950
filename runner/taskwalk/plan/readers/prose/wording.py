"""Clues to a line's part in a layout: its list marker, and whether it reads like a step.

They only decide where a line is filed, or whether to speak up about it. What a sentence means is
the grammar's business.
"""

import re
from itertools import pairwise

from taskwalk.language.checking import CHECKING
from taskwalk.plan.readers.prose.literal import is_literal

QUOTED = (
    r'"[^"\n]{0,2000}"|“[^“”\n]{0,2000}”|„[^„“”\n]{0,2000}[“”]|«[^«»\n]{0,2000}»|`[^`\n]{1,2000}`'
    r"|(?<!\w)['‘][^'‘’\n]{1,2000}['’](?!\w)"
)
_QUOTED = re.compile(QUOTED)
_OVER_LINES = re.compile(r'(?<!\w)"[^"]*+"(?!\w)|“[^“”]*+”|„[^„“”]*+[“”]|«[^«»]*+»|`[^`]++`')
_QUOTED_OR_BREAK = re.compile(rf"{_OVER_LINES.pattern}|(\n)")
_LEFT_OPEN = re.compile(r"(?<!\w)[\"“„«`'‘]")
_EXCERPT = 60
_MARKER = re.compile(
    r"(?:(?:step|schritt|étape|paso|passo|шаг|步骤)\s*#?(?P<step>\d{1,5})"
    r"(?:\s*[:：.)](?!\d)|\s*[-–—](?=\s)|\s*$)"
    r"|\(?(?P<number>\d{1,5})(?:\.\d{1,3})*(?:\.-(?!\d)|[.)](?=\s|$|[^\W\d]{2}|[\"“])|:(?=\s)|、"
    r"|\ ?[-–]\ (?=(?-i:[A-ZА-Я][a-zа-я])))"
    r"|\#(?P<hash>\d{1,5})[.:]?(?=\s)"
    r"|(?-i:[a-z])[.)](?=\s)"
    r"|[-*+–—](?=\s|$)|[•◦▪▫‣●○■·])\s*(?:\[[ xX]\]\s+)?",
    re.IGNORECASE,
)
_POINTING = "click|double-click|right-click|tap|press|type|enter|select|open|go|navigate|visit"
_OTHER = (
    "accept|add|cancel|change|choose|clear|close|create|delete|dismiss|download|drag|edit|execute|"
    "fill|hover|input|launch|leave|log|login|logout|long-press|note|observe|pick|push|read|refresh|"
    "reload|remember|remove|repeat|report|reset|return|run|save|scroll|search|send|set|sign|start|"
    "submit|swipe|switch|take|tick|turn|uncheck|untick|upload|use|wait"
)
_LEAD = r"(?:(?:then|next|now|finally|first|and),?\s+|(?:given|when) I )?"
_ACTION = re.compile(rf"{_LEAD}(?:{_POINTING}|{_OTHER})(?:\s|$)", re.IGNORECASE)
_COMMAND = re.compile(
    rf"{_LEAD}(?:{_POINTING})\s.{{0,200}}?(?:[\"“`]|://|(?<=\s)/|\$\{{)", re.IGNORECASE
)
_OPENS_PAGE = re.compile(
    r"(?:open|visit|(?:go|navigate) to)\b.{0,60}?(?:://|[ \"“`]/|\$\{)", re.IGNORECASE
)
_CHECK = re.compile(rf"{_LEAD}(?:{CHECKING})[\s:]", re.IGNORECASE)
_SUBCLAUSE = re.compile(r"\b(?:until|that|which|if|when|where|and)\b", re.IGNORECASE)
_CLAIM = re.compile(
    r"\b(?:is|are|should|must|shall|will|has|shows|displays|contains|appears?|disappears?|"
    r"becomes|opens|closes|equals|reads|says|remains|stays)\b",
    re.IGNORECASE,
)
_EXPECTATION = re.compile(
    r"\b(?:should|must|shall|expect(?:ed)?|shows|displays|contains|(?:dis)?appears|"
    r"(?:is|are)(?: not| no longer)? (?:displayed|shown|visible|enabled|disabled|checked|"
    r"selected|empty|redirected))\b",
    re.IGNORECASE,
)
_UNFINISHED = re.compile(
    r"(?:[,(]|\b(?:the|a|an|and|or|to|into|of|with|from|for|as|at|that|is|are|be|not|then|shows|"
    r"contains)|(?<!log)(?<!sign)(?<!ged)(?<!ned) (?:in|on))$"
)
_VERDICT = re.compile(
    r"(?:\W*+(?:pass(?:ed)?|fail(?:ed)?|n?ok|blocked|skipped|not (?:run|executed|tested)|untested|"
    r"n/a)\b)+\W*|\W",
    re.IGNORECASE,
)
_UNWRITTEN = re.compile(r"\W*(?:tb[dc]|to ?do|to be (?:written|defined|added))\W*", re.IGNORECASE)
_PAIR = re.compile(r"([^\W\d][\w .'/-]{0,40}?)\s*(?::(?!//)|=)\s*(.*)", re.DOTALL)


def split_marker(line: str) -> tuple[str, int | None, bool]:
    """The line without its list marker, the marker's number, and whether it had a marker."""
    marker = _MARKER.match(line)
    if not marker:
        return line, None, False
    number = marker["step"] or marker["number"] or marker["hash"]
    return line[marker.end() :], int(number) if number else None, True


def split_lines(text: str) -> list[str]:
    """The lines that hold anything. A line break within quotes is part of the value."""
    found = _QUOTED_OR_BREAK.finditer(text) if "\n" in text else ()
    breaks = [-1, *(each.start() for each in found if each[1]), len(text)]
    return [line for start, end in pairwise(breaks) if (line := text[start + 1 : end].strip())]


def is_quoted(text: str) -> bool:
    return bool(_QUOTED.fullmatch(text) or _OVER_LINES.fullmatch(text))


def outside_quotes(text: str) -> str:
    """The text at the same length, with whatever is quoted blanked out."""
    return _QUOTED.sub(lambda quoted: "\ufffc" * len(quoted[0]), text)


def is_action(text: str) -> bool:
    """Starts with a verb, and is not a claim that happens to: "Save is enabled"."""
    if not _ACTION.match(text):
        return False
    return not _CLAIM.search(_SUBCLAUSE.split(outside_quotes(text), maxsplit=1)[0])


def is_check(text: str) -> bool:
    return bool(_CHECK.match(text))


def is_doing(text: str) -> bool:
    return is_action(text) or is_check(text)


def is_command(text: str) -> bool:
    """An action on something that it quotes or addresses, as a title or a summary seldom is."""
    return bool(_COMMAND.match(text))


def opens_page(step: str) -> bool:
    return bool(_OPENS_PAGE.match(step))


def is_claim(text: str) -> bool:
    return not is_action(text) and not is_check(text) and bool(_CLAIM.search(outside_quotes(text)))


def reads_like_a_step(text: str) -> bool:
    """Whether leaving this line out could hide an action or an expected result."""
    text = split_marker(text.strip())[0]
    worded = " " in text and (is_action(text) or is_check(text))
    return worded or bool(_EXPECTATION.search(text)) or is_literal(text)


def continues(before: str, line: str) -> bool:
    """Whether the words alone show that `line` is the rest of `before`."""
    before = before[-2000:]
    if before.count('"') % 2 or before.count("“") > before.count("”"):
        return True
    if _UNFINISHED.search(before[-20:]):
        return True
    starts_anew = is_action(line) or is_check(line) or before[:1].islower()
    return line[:1].islower() and not starts_anew


def is_placeholder(text: str) -> bool:
    return text.lower() in ("-", "--", "–", "—", "n/a")


def is_unwritten(text: str) -> bool:
    return bool(_UNWRITTEN.fullmatch(text))


def is_verdict(text: str) -> bool:
    """Whether this is how an earlier run went, which tools also file under "Result"."""
    return len(text) < 30 and bool(_VERDICT.fullmatch(text)) and not is_quoted(text)


def data_pairs(text: str) -> list[tuple[str, str]]:
    """The names and values of `Username: ada; Password: x`, or nothing if it has another form."""
    # Only a comma or semicolon before another name parts values: `Street: 1, Main Road` is one.
    cuts = re.finditer(r"[;,]\s(?=\s*[^\W\d][\w -]{0,40}(?::\s|=))", outside_quotes(text))
    starts = [0, *(cut.end() for cut in cuts)]
    ends = [*(start - 2 for start in starts[1:]), len(text)]
    found = [_PAIR.fullmatch(text[a:b].strip()) for a, b in zip(starts, ends, strict=True)]
    pairs = [(pair[1], _unquoted(pair[2])) for pair in found if pair]
    return pairs if len(pairs) == len(found) else []


def _unquoted(value: str) -> str:
    return value[1:-1] if is_quoted(value) else value


def mentions(sentences: str, name: str) -> bool:
    """Whether these sentences, in lower case, use the name as a word."""
    return bool(re.search(rf"(?<![a-z]){re.escape(name.casefold())}(?![a-z])", sentences))


def excerpt(text: str) -> str:
    """Cut between words, and never within quotes: half of a masked value would not be masked."""
    line = " ".join(text.split())
    if len(line) <= _EXCERPT:
        return line
    start = outside_quotes(line[:5000])[:_EXCERPT]
    if left_open := _LEFT_OPEN.search(start):
        start = start[: left_open.start()]
    # The groups of a card's number are one word.
    gaps = [gap.start() for gap in re.finditer(r"(?<!\d) | (?=\D)", start)]
    return line[: max(gaps, default=0)] + "…"
