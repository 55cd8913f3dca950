"""Finds a result that is written on its step's line, and what an earlier run saw beside it."""

import re

from taskwalk.plan.readers.prose import wording

_INLINE = r"(?:(?:\s[-–—=|]>?|[,;→])?\s|[，；]|(?<=。))\(?(?:{}) ?[:：]"
EXPECTED = re.compile(
    _INLINE.format(
        "expected(?: results?)?|erwartet(?:es ergebnis)?|résultat attendu|resultado esperado|"
        "ожидаемый результат|预期结果"
    ),
    re.IGNORECASE,
)
ACTUAL = re.compile(
    _INLINE.format(
        "actual(?: results?)?|tatsächliches ergebnis|ist-ergebnis|résultat obtenu|"
        "resultado (?:obtenido|obtido|real|atual)|фактический результат|实际结果"
    ),
    re.IGNORECASE,
)
_WITHIN_A_SENTENCE = re.compile(r"\b(?:the|an|its|your|as|is|shows|das|le|el|o)$", re.IGNORECASE)
_SIGN = re.compile("[:：>→➔➜⇒]")
_ARROW = re.compile(r" (?:[→➔➜⇒]|--?>|=>) ")


def cut(label: re.Pattern[str], text: str) -> tuple[str, str]:
    """What stands before and after a label within a line."""
    found = label.search(wording.outside_quotes(text)) if ":" in text or "：" in text else None
    if not found or _WITHIN_A_SENTENCE.search(text[: found.start()][-20:]):
        return text, ""
    after = text[found.end() :].strip()
    return text[: found.start()].strip(), after.removesuffix(")") if "(" in found[0] else after


def action_and_result(text: str) -> tuple[str, str]:
    if not _SIGN.search(text):
        return text, ""
    action, expected = cut(EXPECTED, text)
    if not expected:
        action, expected = _cut_at_arrow(action)
    return action, cut(ACTUAL, expected)[0]


def _cut_at_arrow(text: str) -> tuple[str, str]:
    """In "Pay → a receipt is shown" a result follows the arrow, and in "File → Save" none does."""
    arrows = list(_ARROW.finditer(wording.outside_quotes(text))) if _ARROW.search(text) else []
    if arrows:
        action, rest = text[: arrows[-1].start()], text[arrows[-1].end() :]
        if wording.is_claim(rest) and not wording.is_claim(action):
            return action, rest
    return text, ""
