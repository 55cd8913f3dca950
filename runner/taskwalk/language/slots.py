"""The kinds of gap that a pattern may have, and how each is read."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass

from taskwalk.language.keys import DEVICE_KEYS, ONLY_KEYS, parse_keys
from taskwalk.language.names import DESCRIPTION, POINTS_BACK, is_name, is_plain_name
from taskwalk.language.quotes import QUOTED, VARIABLE, Lexed
from taskwalk.language.targets import parse_container, parse_target
from taskwalk.ui.checks import Relation
from taskwalk.ui.target import Target
from taskwalk.ui.text import undecorated


@dataclass(frozen=True)
class Context:
    lexed: Lexed
    names: tuple[str, ...] = ()
    """The names of the case's test data and of the variables."""


@dataclass(frozen=True)
class Slot:
    regex: str
    read: Callable[[str, Context], object]
    """Gives None to decline the whole sentence."""


ANY = ".+?"
NUMBER = r"[-+]?[$€£¥]?\d+(?:[.,]\d+)*(?: ?[%€])?"
_EXACT = f"{QUOTED}|{VARIABLE}|{NUMBER}"
# Unquoted, only what can't be an ordinary word is a value: an address, a code, a date.
_TOKEN = (
    rf"(?=\S*[\d@_])(?:[\w@.+:/#-]|{VARIABLE})+"
    rf"|(?:https?:/)?/(?:[\w@.+:/#?=&%~-]|{VARIABLE})*(?:[\w/]|{VARIABLE})"
)
_ADDRESS = re.compile(
    r"(?:[a-z][a-z0-9+.-]*://|about:|\.?/|#/|\$\{|localhost\b|\d+\.\d+\.\d+\.\d+)\S*"
    r"|(?:[a-z0-9-]+\.)+[a-z]{2,}(?:[:/?#]\S*)?",
    re.IGNORECASE,
)
_FILE_NAME = re.compile(r"[\w.-]+\.(?:pdf|png|jpe?g|csv|txt|docx?|xlsx?|json|zip|exe)", re.I)
_COUNTS = (
    "no|zero",
    "one|a",
    "two",
    "three",
    "four",
    "five",
    "six",
    "seven",
    "eight",
    "nine",
    "ten",
)
_NOT = re.compile(r"\b(?:not|no longer|never)\b|n['’]t\b", re.IGNORECASE)
_MODAL = "(?:(?:should|will|must|shall)(?: not| no longer| now| still)?|(?:shouldn|won|mustn)['’]t)"
_BE = (
    f"(?:is|are|am)(?: not| no longer| now| still)?|(?:isn|aren)['’]t|{_MODAL} (?:be|become|get)"
    f"|becomes?|gets?|remains?|stays?|ha(?:s|ve)(?: not)? been|{_MODAL} (?:remain|stay)"
)
_RELATIONS: Mapping[str, Relation] = {
    "(?:greater|more|higher|larger) than|above|over|>": "greater than",
    "(?:less|fewer|lower|smaller) than|below|under|<": "less than",
    "at least|(?:greater|more) than or equal to|>=": "at least",
    "at most|less than or equal to|<=": "at most",
    "exactly|equal to": "is",
}


def one_of(table: Mapping[str, object]) -> Slot:
    def read(part: str, _: Context) -> object:
        return next(value for ways, value in table.items() if re.fullmatch(ways, part, re.I))

    return Slot("|".join(table), read)


def verb(*words: str) -> Slot:
    """A verb in any person or mood. It reads as whether it is negated."""
    stems = "|".join(words)
    third = "|".join("has" if one == "have" else re.sub(r"^(\w+)", r"\1e?s", one) for one in words)
    helper = f"{_MODAL}|do(?:es)? not|do(?:es)?n['’]t"
    regex = f"(?:{helper}) (?:{stems})|(?:no longer |now |still )?(?:{third}|{stems})"
    return Slot(regex, _negated)


def _negated(part: str, _: Context) -> bool:
    return bool(_NOT.search(part))


def _restore(part: str, context: Context) -> str:
    return context.lexed.restore(part)


def _words(part: str, context: Context) -> str | None:
    """A value to compare or choose. Unquoted, it must be written as a name is."""
    if re.fullmatch(f"{_EXACT}|{_TOKEN}", part):
        return _restore(part, context)
    titled = all(word[0].isupper() or word[0].isdigit() for word in part.split())
    return part if titled and is_name(part) and not _is_state(part) else None


def _is_state(part: str) -> bool:
    return bool(DESCRIPTION.search(part.lower())) and part.lower() != "active"


def _compared(part: str, context: Context) -> tuple[str, bool] | None:
    """A value, and whether it is surely one: in "is not Editable", it is a state."""
    value = _words(part, context)
    return None if value is None else (value, bool(re.fullmatch(f"{_EXACT}|{_TOKEN}", part)))


def _rest(part: str, context: Context) -> str | None:
    """What follows a colon is the value itself, unless it reads like an instruction."""
    if re.fullmatch(f"{_EXACT}|{_TOKEN}", part):
        return _restore(part, context)
    vague = (
        r"^(?:an?|your|leave|blank|empty|none|e\.g|now|current|next|last|past|future|max|min)\b"
        r"|^(?:n/?a|null|tbd|no|same|other|existing|\W+)$|^(?:no|same) |^\$[a-z]"
        r"|\b(?:and|char(?:acter)?s?|digits?|letters?|words|spaces?|symbols?|something|anything"
        r"|today|tomorrow|yesterday|ago|than|long|(?:upper|lower) ?case|m(?:ax|in)imum)\b"
    )
    return _restore(part, context) if is_name(part) and not re.search(vague, part, re.I) else None


def _part_of_address(part: str, context: Context) -> str | None:
    # With the sentence's own punctuation in it, the address would never contain it.
    is_clean = re.fullmatch(QUOTED, part) or not re.search(rf"{QUOTED}|[(),;]|[?:!.]$", part)
    return _restore(part, context) if is_clean else None


def _address(part: str, context: Context) -> str | None:
    text = _restore(part, context).removeprefix("<").removesuffix(">")
    whole = re.fullmatch(QUOTED, part) or not re.search(f"{QUOTED}|[,;]$", part)
    if text == part and _FILE_NAME.fullmatch(text):
        return None
    return text if whole and _ADDRESS.fullmatch(text) else None


def _target(part: str, context: Context) -> Target | None:
    return parse_target(part, context.lexed)


def _of_kind(*kinds: str) -> Slot:
    def read(part: str, context: Context) -> Target | None:
        if "checkbox" in kinds:
            part = re.sub(r"(?<!check )(?<!tick )\bbox\b", "checkbox", part, flags=re.I)
        target = _target(part, context)
        return target if target and target.kind in kinds else None

    return Slot(ANY, read)


def _name(part: str, context: Context) -> str | None:
    if re.fullmatch(f"{QUOTED}|{VARIABLE}", part):
        return (_restore(part, context).strip() and _restore(part, context)) or None
    vague = r"(?:an?|new|next|previous|current|main|landing|first|second|last|blank|error|web)\b"
    if re.match(vague, part, re.IGNORECASE) or POINTS_BACK.match(part):
        return None
    return _restore(part, context) if is_name(part) else None


def _page(part: str, context: Context) -> tuple[str, bool] | None:
    """A page's name, and whether it is sure enough to be proved absent."""
    if (name := _name(part, context)) is None:
        return None
    is_plain = is_plain_name(part)
    # A long name in lower case is a description: "the list of open orders".
    return (name, is_plain) if is_plain or not part[0].islower() else None


def _noun(part: str, context: Context) -> Target | None:
    """The "username" of "Enter valid username 'ada'". The value is given, so "valid" is idle."""
    part = re.sub(
        r"^(?:(?:the|an?|your) )?(?:(?:valid|invalid|correct|incorrect|wrong) )?",
        "",
        part,
        flags=re.I,
    )
    return _target(part, context)


def _datum(part: str, context: Context) -> tuple[Target, str] | None:
    """The field and the variable for "Enter the username", where exactly one name fits."""
    part = re.sub(r"^(?:the|an?|your) ", "", part, flags=re.I)
    field = re.sub(r"^(?:valid|correct) ", "", part, flags=re.I)
    target = _noun(part, context)
    if target is None or target != Target(target.words, target.kind):
        return None
    for words in (part, field, *([target.words] if _target(field, context) else [])):
        fitting = [name for name in context.names if undecorated(name) == undecorated(words)]
        if fitting:
            return (target, "${" + fitting[0] + "}") if len(fitting) == 1 else None
    return None


def _count(part: str, context: Context) -> str:
    spelled = (str(n) for n, ways in enumerate(_COUNTS) if re.fullmatch(ways, part, re.I))
    return next(spelled, None) or _restore(part, context)


def _keys(part: str, context: Context) -> str | None:
    keys = parse_keys(_restore(part, context))
    if keys in DEVICE_KEYS:  # "Press Back" may mean a button.
        return None
    return keys if keys and (ONLY_KEYS.fullmatch(keys) or not re.search(QUOTED, part)) else None


def _variable(part: str, context: Context) -> str | None:
    name = _restore(part, context).removeprefix("${").removesuffix("}")
    return name if re.fullmatch(r"\w[\w -]*", name) else None


def _arguments(part: str, context: Context) -> tuple[tuple[str, str], ...] | None:
    pairs = [
        re.fullmatch(rf"(?:(\w+)(?: ?[=:] ?| ))?({_EXACT})", one)
        for one in re.split(r",? and |, ", part)
    ]
    found = tuple((pair[1] or "", _restore(pair[2], context)) for pair in pairs if pair)
    return found if len(found) == len(pairs) else None


def _texts(part: str, context: Context) -> tuple[str, ...] | None:
    texts = tuple(_restore(one, context) for one in re.split(r",? and |, ", part))
    return texts if all(text.strip() for text in texts) else None


SLOTS: dict[str, Slot] = {
    "text": Slot(f"{_EXACT}|{_TOKEN}", _restore),
    "texts": Slot(f"(?:{_EXACT})(?:(?:,? and |, )(?:{_EXACT}))*", _texts),
    "quoted": Slot(f"{QUOTED}|{VARIABLE}", _restore),
    "value": Slot(ANY, _words),
    "compared": Slot(ANY, _compared),
    "page": Slot(ANY, _page),
    "rest": Slot(ANY, _rest),
    "token": Slot(rf"{QUOTED}|\S*[/#?=.]\S*|{VARIABLE}", _part_of_address),
    "address": Slot(r"\S+", _address),
    "file": Slot(rf"{QUOTED}|{VARIABLE}|[\w./\\-]+\.\w+", _restore),
    "name": Slot(ANY, _name),
    "target": Slot(ANY, _target),
    "field": _of_kind("", "field", "dropdown", "text"),
    "box": _of_kind("field"),
    "toggle": _of_kind("", "checkbox", "switch", "radio button", "option"),
    "container": Slot(ANY, lambda part, context: parse_container(part, context.lexed)),
    "noun": Slot(ANY, _noun),
    "datum": Slot(ANY, _datum),
    "keys": Slot(ANY, _keys),
    "key": Slot(ANY, lambda part, context: parse_keys(_restore(part, context))),
    "count": Slot(rf"\d+(?:\.\d+)?|{VARIABLE}|{'|'.join(_COUNTS)}", _count),
    "variable": Slot(rf"{VARIABLE}|{QUOTED}", _variable),
    "tool": Slot(rf"{QUOTED}|\w+", _restore),
    "arguments": Slot(ANY, _arguments),
    "relation": one_of(_RELATIONS),
    "be": Slot(_BE, _negated),
}
