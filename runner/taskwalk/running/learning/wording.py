"""Tells from its words alone whether a sentence may mean something else in another task.

These rules need no model to be honest. Where in doubt they say that it may, which costs a call.
"""

import re
from collections.abc import Iterable

from taskwalk.agent.filters.words import words_of
from taskwalk.language.quotes import lex

_PRONOUN = re.compile(
    r"\b(?:its?|they|them|their|he|him|his|she|her|this|these|those|there(?! (?:is|are))"
    r"|(?<!verify )(?<!check )(?<!sure )(?<!confirm )(?<!so )that)\b",
    re.IGNORECASE,
)
_LOOKS_BACK = re.compile(
    r"\b(?:again|same|previous\w*|earlier|above|before|another|others?|just|repeat\w*|re-?\w*try"
    r"|redo|undo|revert\w*|back|original\w*|former|latter|more|fewer|less|still|remain\w*|rest"
    r"|unchanged|(?:in|de)creas\w*|toggl\w*|too|also|likewise|accordingly|correct\w*|steps? \d+"
    r"|the (?:last|new\w*|created|added|chosen|selected|entered|noted|saved))\b",
    re.IGNORECASE,
)
# Words that other languages don't have, and seldom borrow.
_ENGLISH = re.compile(
    r"\b(?:the|and|with|from|into|should|must|my|your|what|when|up|out|be|been|gets?|shows?|shown"
    r"|appears?|displayed|visible|opens|add|put|pick|choose|go|make|fill|create|remove|buy|pay"
    r"|bring|take|look|find|see|verify|ensure|navigate|redeem|place|enter|leave|(?:log|sign) ?in"
    r")\b|^\W*(?:open|close|save|search|select|submit|delete|edit|view|order|send|clear)\b",
    re.IGNORECASE,
)
_OTHER_LANGUAGE = re.compile(
    r"\b(?:de[lmnrs]?|die|das|het|een|ein\w*|und|mit|met|als|auf|nicht|niet|noch\w*|wieder|erneut"
    r"|opnieuw|weer|nog|la|les?|el|los|las|il|lo|une?|uma?|una|et|con|com|avec|para|pour|encore"
    r"|otra|nuevo|novo|novamente|nuovo|igen|igjen|och|og|lagi|yang|tekrar|znowu|ponownie|ulit"
    r"|karo|karein|phir|dobara)\b",
    re.IGNORECASE,
)
_SPECIAL_CASE = re.compile(
    r"\b(?:no|not|non|never|without|cannot|\w+n['’]t|in(?:valid|correct|complete|active|sufficient)"
    r"\w*|wrong\w*|bad|empty|blank|missing|fail\w*|errors?|negative|reject\w*|refus\w*|den(?:y|ie)"
    r"\w*|declin\w*|forbid\w*|prevent\w*|block\w*|lock\w*|disabl\w*|expir\w*|cancel\w*|duplicat\w*"
    r"|un(?:known|auth\w*|successful|supported|registered|verified|available|saved|happy)|exceed\w*"
    r"|too|limits?|boundar\w*|m(?:ax|in)(?:imum)?|zero|special|malformed|mismatch\w*|illegal|weak"
    r"|required|mandatory|validations?|existing|nonexistent|injection|xss|only"
    # German and Dutch
    r"|nicht|kein\w*|ohne|ungültig\w*|falsch\w*|leer\w*|fehl\w*|gesperrt\w*|abgel\w*|niet|geen"
    r"|zonder|ongeldig\w*|fout\w*|verkeerd\w*|le(?:eg|ge)"
    # French, Spanish, Portuguese and Italian
    r"|pas|sans|vides?|erreurs?|éch\w*|mauvais\w*|erron\w*|sin|inválid\w*|vac[ií]\w*|fall\w*|não"
    r"|sem|vazi\w*|erro\w*|errad\w*|falh\w*|bloque\w*|senza|errat\w*|vuot\w*"
    # Russian
    r"|без|не\w*|ошиб\w*|пуст\w*)\b"
    # Chinese, Japanese and Korean
    r"|[不无無未非错錯误誤空]|失[败敗]|[异異]常|[过過]期|[锁鎖]定|拒[绝絶否]|重[复複]|超[过過长出]|取消|[边境]界"
    r"|エラー|ない|なし|잘못|실패|오류|없",
    re.IGNORECASE,
)
_ROLES = words_of(
    "admin administrator guest anonymous visitor staff manager owner member editor viewer "
    "moderator operator supervisor employee seller vendor premium trial"
)


def may_look_back(sentence: str, *, by_pronoun: bool) -> bool:
    """Whether it may mean what an earlier step did. Of another language, nothing is known."""
    words = lex(sentence).skeleton
    is_latin = all(letter.isascii() for letter in words if letter.isalpha())
    is_english = is_latin and _ENGLISH.search(words) and not _OTHER_LANGUAGE.search(words)
    return not is_english or bool(
        _LOOKS_BACK.search(words) or (by_pronoun and _PRONOUN.search(words))
    )


def title_bearing(heading: str, controls: Iterable[str], own: str) -> list[str]:
    """The words of a title and objective that may choose another way for a sentence.

    `own` is the sentence with its actions: to name their controls chooses no other.
    """
    # "Enter the details" is anything at all in a case called "An expired card is refused".
    if _SPECIAL_CASE.search(heading.replace("_", " ")):
        return heading.casefold().split()
    return sorted(words_of(heading) & words_of(" ".join(controls)) - words_of(own))


def title_bearing_on_values(heading: str, rules: str, own: str) -> list[str]:
    """Those that may choose another value: "Log in" is another user in "Staff can refund"."""
    return sorted(words_of(heading) & (words_of(rules) | _ROLES) - words_of(own))
