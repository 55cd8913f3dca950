"""Puts a row of test data into a case's sentences."""

import re
from collections.abc import Callable, Collection, Mapping

from taskwalk.plan.readers.prose import wording
from taskwalk.ui.target import quote

_PLACEHOLDER = r"<(?P<angled>[^<>\n]{1,80})>|(?<!\$)\{(?P<braced>[^{}\n]{1,80})\}"
_SLOT = re.compile(_PLACEHOLDER)
_QUOTED_OR_SLOT = re.compile(rf'{_PLACEHOLDER}|"[^"]*+"|{wording.QUOTED}')
_QUOTE_MARK = re.compile("[\"'`“”„‘’«»\n]")
_NUMBER = re.compile(r"\d+(?:\.\d+)?")
_VARIABLE = re.compile(r"(?<!\$)\$\{(?:([^{}]*)\})?")
_BUILT_IN = ("today", "unique")
_LIKE_A_NAME = re.compile(r"[^\W\d][\w -]*")
_MARKUP = frozenset({"a", "b", "br", "div", "hr", "i", "img", "p", "script", "span", "svg", "u"})


def as_typed(text: str, variables: Collection[str] = ()) -> str:
    """Keeps a `${` as text, unless it starts a secret, a built-in value or one of these."""

    def keep(found: re.Match[str]) -> str:
        name = (found[1] or "").strip().casefold()
        is_meant = name.startswith("secret:") or name in _BUILT_IN or name in variables
        return found[0] if is_meant else f"${found[0]}"

    return _VARIABLE.sub(keep, text) if "${" in text else text


def fill(sentence: str, row: Mapping[str, str]) -> str:
    """`row` has its names in lower case. Within quotes a value stays one text, whatever it holds.

    Outside them `<name>` is words of the sentence, as in Gherkin, and `{name}` is a value, as in a
    phrase. `${name}` is left for the run, which has the row as variables.
    """

    def piece(found: re.Match[str]) -> str:
        if found.lastgroup is None:
            return _within_quotes(found[0], row)
        value = row.get(_name(found))
        if value is None:
            return found[0] if found["angled"] else found[0][0] + fill(found[0][1:], row)
        around = sentence[found.start() - 1 : found.start()], sentence[found.end() :][:1]
        is_part = around[0].strip(" \n(") or around[1].isalnum() or around[1] in ("/", "@")
        is_words = value and (found["angled"] or _NUMBER.fullmatch(value))
        return value if is_part or is_words else quote(value)

    return _QUOTED_OR_SLOT.sub(piece, sentence) if "<" in sentence or "{" in sentence else sentence


def fill_plainly(text: str, value_of: Callable[[str], str | None]) -> str:
    return _SLOT.sub(
        lambda slot: slot[0] if (value := value_of(_name(slot))) is None else value, text
    )


def unfilled(sentence: str, names: Collection[str]) -> str:
    """The first `<name>` that no column fills. Left as text, it would be absent from any screen."""
    for slot in _SLOT.finditer(sentence):
        name = _name(slot)
        is_markup = name in _MARKUP or "=" in name or f"</{name}>" in sentence.casefold()
        is_name = slot["angled"] and _LIKE_A_NAME.fullmatch(slot["angled"])
        if is_name and not is_markup and name not in names:
            return slot[0]
    return ""


def _name(slot: re.Match[str]) -> str:
    return (slot["angled"] or slot["braced"]).strip().casefold()


def _within_quotes(quoted: str, row: Mapping[str, str]) -> str:
    inner = fill_plainly(quoted[1:-1], row.get)
    if inner == quoted[1:-1]:
        return quoted
    return (
        quote(inner) if _QUOTE_MARK.search(inner) or not inner else quoted[0] + inner + quoted[-1]
    )
