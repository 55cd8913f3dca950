"""Reads a clause whose parts share a verb or a subject, by spelling each part out as its own."""

import re
from collections.abc import Callable, Iterable

from taskwalk.language.checking import CHECKING
from taskwalk.language.forms import Meaning
from taskwalk.language.quotes import QUOTED
from taskwalk.ui import actions as a
from taskwalk.ui import checks as c

Read = Callable[[str], Meaning | None]

_AND = r",? and |, "
_KIND = "button|link|field|checkbox|dropdown|tab|option|row|card|section|heading|icon"
_NAME = rf"{QUOTED}|(?!and |the )[\w-]+(?: (?!and )[\w-]+)?"
_KINDED = rf"(?:(?:the|an?) )?(?:(?:{_NAME}) (?:{_KIND})|(?:{_KIND}) {QUOTED})"
_SEVERAL = (
    rf"(?:the )?(?P<names>(?:(?:{_NAME})(?:{_AND}))+(?:{_NAME})) (?P<kind>{_KIND})e?s"
    rf"|(?P<whole>(?:{_KINDED}(?:{_AND}))+{_KINDED})"
)
_DOING = r"(?:clear|leave|keep|tick|untick|check|uncheck) "
_LEFT = r"(?: (?:blank|empty|unticked|unchecked))?"
_PLURAL_VERB = r" (?:are|should|must|will|appear|disappear|remain|become)\b.*"
_SEEING = r"(?:the )?(?:page|screen|form|dialog|user|i) (?:should )?(?:show|display|contain|see)s? "
_PREDICATE = (
    r"(?P<subject>.+?) (?P<be>(?:is|are|(?:should|must|will) be) )?"
    r"(?P<first>displayed|shown|visible|present|enabled|disabled|checked|empty|read-only|opens"
    r"|appears),? and (?P<second>.+)"
)
_ON_PAGE = (
    r"(?P<claim>.+ (?:displayed|shown|visible|present|appears?)) on "
    # In lower case, "on the confirmation page" is as likely a description as the page's name.
    rf"(?P<page>(?:the )?(?!the )(?:{QUOTED}|(?-i:[A-Z]).*) (?:page|screen))"
)
_PATH = r"(?:click(?: on)?|tap|select|choose|(?P<going>go to|navigate to|open)) (?P<path>.+)"
_SENT_WITH = rf"(?P<going>.*\bredirect.+?) with (?P<text>(?:the |an? )?(?:\w+ )?message {QUOTED})"
_LOOKING = re.compile(rf"(?:{CHECKING}|expect|see|observe) (?:that |the |{QUOTED})", re.IGNORECASE)
_TIMES = {"twice": 2, "three times": 3, "four times": 4, "five times": 5}
_MOST_TIMES = 50


def actions(part: str, read: Read) -> Meaning | None:
    return _listed(part, _DOING, read) or read(part) or _path(part, read) or _one_verb(part, read)


def claims(part: str, read: Read) -> Meaning | None:
    listed = _listed(part, f"(?:{_SEEING})?", read)
    return listed or read(part) or _one_subject(part, read) or _with_page(part, read)


def repeated(sentence: str, read: Read) -> Meaning | None:
    """Only for a sentence of one action: in a longer one, it is not clear what is repeated."""
    found = re.fullmatch(rf"(.+) ({'|'.join(_TIMES)}|(\d\d?) times)", sentence, re.IGNORECASE)
    if found is None or (once := read(found[1])) is None or len(once) > 1:
        return None
    times = int(found[3]) if found[3] else _TIMES.get(found[2].lower(), 0)
    # To click twice may be to double-click.
    is_click = isinstance(once[0], a.Click) and once[0].gesture == "click" and times > 2
    fits = (is_click or isinstance(once[0], a.Press)) and 1 < times <= _MOST_TIMES
    return once * times if fits else None


def _each(parts: Iterable[str], read: Read) -> Meaning | None:
    meaning: Meaning = ()
    for part in parts:
        if (one := read(part)) is None:
            return None
        meaning += one
    return meaning


def _listed(part: str, lead: str, read: Read) -> Meaning | None:
    """'The Name and Email fields are empty', 'Tick the "A" and "B" checkboxes'."""
    if " and " not in part or not re.search(_KIND, part, re.IGNORECASE):
        return None
    found = re.fullmatch(rf"(?P<lead>{lead})(?:{_SEVERAL})(?P<tail> .+)?", part, re.IGNORECASE)
    if found is None:
        return None
    tail = found["tail"] or ""
    # Of 'the "A" link and the "B" link in the footer', only one may be in the footer.
    if not re.fullmatch(_LEFT if found["lead"] else _PLURAL_VERB, tail, re.IGNORECASE):
        return None
    names = re.split(_AND, found["names"] or found["whole"])
    # In "Help and smile and Save", not all are names.
    if found["kind"] and len({name[0].islower() for name in names}) > 1:
        return None
    things = (f"the {name} {found['kind']}" if found["kind"] else name for name in names)
    return _each((f"{found['lead']}{thing}{tail}" for thing in things), read)


def _path(part: str, read: Read) -> Meaning | None:
    """'Click File > Save as'."""
    found = re.fullmatch(_PATH, part, re.IGNORECASE)
    if found is None:
        return None
    names = re.split(" [>›»] ", found["path"])
    if len(names) < 2 or not all(re.match(f"{QUOTED}$|[A-Z]", name) for name in names):
        return None
    clicks = _each((f"click {name}" for name in names), read) or ()
    targets = [one.target for one in clicks if isinstance(one, a.Click)]
    # "Go to" may name a page that no control leads to. Bare words then go to the model.
    return clicks if targets and (not found["going"] or all(one.bare for one in targets)) else None


def _one_verb(part: str, read: Read) -> Meaning | None:
    """'Type "Ada" into Name and "Lima" into City'. Each part must be as complete as the others."""
    verb, _, rest = part.partition(" ")
    pieces = re.split(_AND, rest)
    if len(pieces) < 2 or not all(re.search(f"{QUOTED}|\\d", piece) for piece in pieces):
        return None
    # In '… and click "Save"', "click" is no field.
    begins_with_value = {bool(re.match(f"{QUOTED}|\\d", piece)) for piece in pieces}
    if len(begins_with_value) > 1 or any(read(one) or _LOOKING.match(one) for one in pieces[1:]):
        return None
    meaning = _each((f"{verb} {piece}" for piece in pieces), read)
    if meaning is None or len(set(map(type, meaning))) > 1:
        return None
    for one in meaning:
        target = one.target if isinstance(one, a.Type | a.Select | a.Toggle | a.Click) else None
        if target is None or target.within or target.beside:
            return None
        # 'Check "A" and "B"' may ask for a look, and 'Click "A" and 2 more' names nothing.
        if isinstance(one, a.Toggle | a.Click) and (target.whole or not target.quoted):
            return None
    return meaning


def _one_subject(part: str, read: Read) -> Meaning | None:
    """'The Save button is visible and enabled', 'The dialog opens and shows "Done"'."""
    found = re.fullmatch(_PREDICATE, part, re.IGNORECASE) if " and " in part else None
    if found is None:
        return None
    subject, be, second = found["subject"], found["be"] or "", found["second"]
    first = read(f"{subject} {be}{found['first']}")
    # "Not visible and enabled" has two readings.
    if first is None or re.search(r"\b(?:not|no|never)\b|n['’]t", subject, re.IGNORECASE):
        return None
    if not all(isinstance(one, c.Present | c.State) for one in first):
        return None
    is_state = be and re.fullmatch(r"(?:not )?[a-z-]+", second)
    rest = read(f"{subject} {be}{second}") if is_state else None
    if re.match(r"(?:is|are|has|shows?|displays?|contains?|says?|should|does not) ", second):
        rest = read(f"{subject} {second}")
    return first + rest if rest else None


def _with_page(part: str, read: Read) -> Meaning | None:
    """A claim that also says which page it is about holds only on that page."""
    if found := re.fullmatch(_ON_PAGE, part, re.IGNORECASE):
        parts = [f"the user is on {found['page']}", found["claim"]]
    elif found := re.fullmatch(_SENT_WITH, part, re.IGNORECASE):
        parts = [found["going"], f"{found['text']} is shown"]
    else:
        return None
    meaning = _each(parts, read)
    is_there = meaning and isinstance(meaning[0], c.OnPage | c.Address) and not meaning[0].negated
    return meaning if is_there else None
