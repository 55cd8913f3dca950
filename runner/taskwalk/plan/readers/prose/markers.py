"""Takes the list markers off a cell's lines, and cuts a list that is run together."""

import re
from collections.abc import Iterator, Sequence
from string import ascii_lowercase

from taskwalk.plan.readers.prose import wording

STEP_WORD = r"(?:step|schritt|[ée]tape|pass?o|шаг|步骤)"
AFTER = r"(?:(?:after|at|in|on|for|nach|après|после) (?=\w+ ?\d{1,3} ?[:：-]))?"
SUB_NUMBER = re.compile(r"(\d{1,3})\.(\d{1,2})(?:[.)、]\s*(?!\d)|\s+)(?![a-zа-я%])(?=\S)")
# Markers beyond those of prose. "1-click", "1:1" and "1.5" are none.
_MARKER = re.compile(
    rf"(?:(?i:{AFTER}{STEP_WORD}) ?(?P<a>\d{{1,3}}) ?[:.)：、-](?!\d)"
    r"|\d{1,2} ?[-–,&] ?(?P<last>\d{1,2})[.):](?= [A-ZА-Я\"])"
    r"|(?P<b>\d{1,3})(?:[、）]|[．：](?!\d)|\.-|\.\)|[.)](?=[^\W\d_]|[【「«„'‘<\[])"
    r"| ?[-–](?= [^\d\s]|[A-ZА-Я\u4e00-\u9fff])|:(?=[A-ZА-Я\u4e00-\u9fff])| [.)](?= ))"
    r"|[（\[](?P<c>\d{1,3})[）\]](?!$)|(?P<circled>[①-⑳])"
    rf"|\[?(?i:{STEP_WORD}) ?(?P<d>\d{{1,3}})(?:\]:?| (?=[A-ZА-Я])))\s*"
)
# These count only within a list that is numbered 1, 2, 3 throughout.
_WEAK = re.compile(r"S?(\d{1,3})(?: ?[-:,>] ?|(?<=S\d)[.)] ?|\s+(?=[A-ZА-Я]))(?=[^\W\d_])")
_INLINE = re.compile(
    rf"(?:(?<=[\s;,；，。|])|(?<=[^\W\d_][.!])|(?<=[\u4e00-\u9fff】\ufffc]))"
    rf"\(?(?:(?i:{STEP_WORD}) ?)?"
    r"(?P<number>\d{1,3})(?P<sign> ?[-–:]|[.)、．）])(?!\d| ?\d{1,3}[.)] |\s*$)"
)
_VALUE = re.compile(
    r"[-–+] [$€£]?\d[\d.,]* ?\W?|\d\d?: \d\d|\d\d?\. (?:Januar|Februar|März|April|Mai|Juni|Juli|"
    r"August|September|Oktober|November|Dezember)(?: \d{2,4})?|(?!1\D)\d+ [-–] \w+"
)
_ROMAN = ("i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix", "x", "xi", "xii")
_ALPHABET = tuple(ascii_lowercase)
_LETTERS = re.compile(r"\(?([ivx]+|[a-z])[.)] ", re.IGNORECASE)
_ENCLOSED = re.compile(r"[（\[]\d{1,3}[）\]]|[①-⑳]")
_SIGN = re.compile(r"\d( ?[-–:]|[.)、．）])")
_BETWEEN = re.compile(r"(?:[;,；，|]|→|-{1,2}>|=>| >)$")


def marked_lines(cell: str) -> Iterator[tuple[str, int | None, bool]]:
    raws = wording.split_lines(cell)
    if len(raws) == 1 and cell[0] == "•" and not re.search(wording.QUOTED, cell):
        raws = re.split(r" (?=• )", raws[0])
    if len(raws) > 1 and _is_lettered(raws):
        raws = [f"{number}. {raw.partition(' ')[2].strip()}" for number, raw in enumerate(raws, 1)]
    lines = list(map(_split_marker, raws))
    if len(raws) == 1 and ((not lines[0][0] and lines[0][1] != 1) or _VALUE.fullmatch(raws[0])):
        yield raws[0], None, False  # a value, such as "5."
        return
    weak = [_WEAK.match(raw) for raw in raws] if len(raws) > 1 and not lines[0][2] else []
    if weak and all(found and int(found[1]) == n for n, found in enumerate(weak, 1)):
        yield from ((found.string[found.end() :], int(found[1]), True) for found in weak if found)
        return
    numbers = {number for _, number, _ in lines}
    parts = _sub_numbered(raws) if len(raws) > 1 else ()
    for raw, (text, number, marked) in zip(raws, lines, strict=True):
        if raw in parts:
            yield raw, None, True
        elif number is not None and _ENCLOSED.match(raw):
            yield from _enclosed(raw[0], text, number)
        elif number is None or number + 1 in numbers or str(number + 1) not in text:
            yield text, number, marked
        else:
            yield from _run_together(raw, text, number, numbers)


def _is_lettered(lines: Sequence[str]) -> bool:
    """Whether the whole of it is listed as a), b), c) or as i), ii), iii)."""
    marks = tuple((found := _LETTERS.match(line)) and found[1].lower() for line in lines[:27])
    return len(marks) == len(lines) and marks in (_ROMAN[: len(lines)], _ALPHABET[: len(lines)])


def _sub_numbered(lines: Sequence[str]) -> set[str]:
    """The lines "2.1 …" and "2.2 …". Unless they count on, such figures are amounts."""
    parts, latest = set(), (0, 0)
    for line in lines:
        if found := SUB_NUMBER.match(line):
            key = int(found[1]), int(found[2])
            if key == (latest[0], latest[1] + 1) or (key[0] > latest[0] and key[1] == 1):
                parts.add(line)
                latest = key
        elif (number := _split_marker(line)[1]) is not None:
            latest = number, 0
    return parts


def _enclosed(opening: str, text: str, number: int) -> Iterator[tuple[str, int, bool]]:
    """Cuts "①Open ②Pay" and "（1）Open（2）Pay"."""
    hidden, start = wording.outside_quotes(text), 0
    for found in _ENCLOSED.finditer(hidden):
        alike = found[0][0] == opening or len(found[0]) == 1 == len(opening.strip("（["))
        # In "rows[2]" it is an index.
        apart = opening != "[" or hidden[found.start() - 1] == " "
        if alike and apart and _split_marker(f"{found[0]}x")[1] == number + 1:
            if not text[found.end() :].strip(" .。"):
                break
            yield _BETWEEN.sub("", text[start : found.start()].strip()).strip(), number, True
            start, number = found.end(), number + 1
    yield text[start:].strip(), number, True


def _split_marker(line: str) -> tuple[str, int | None, bool]:
    if not (found := _MARKER.match(line)):
        return wording.split_marker(line)
    circled = found["circled"]
    number = ord(circled) - ord("①") + 1 if circled else int(next(filter(None, found.groups())))
    return line[found.end() :], number, True


def _run_together(
    raw: str, text: str, number: int, taken: set[int | None]
) -> Iterator[tuple[str, int, bool]]:
    """Cuts "1. Open 2. Pay" at numbers that count on and are written like the first."""
    sign = found[1].strip() if (found := _SIGN.search(raw[: len(raw) - len(text)])) else ""
    candidates = [
        each
        for each in _INLINE.finditer(wording.outside_quotes(text))
        if each["sign"].strip() == sign
    ]
    start = 0
    for index, found in enumerate(candidates):
        own = int(found["number"])
        # Where a step was deleted, the numbers skip one.
        skips = start and own == number + 2 and wording.is_action(text[found.end() :][:200].strip())
        if not (own == number + 1 or skips) or own in taken:
            continue
        before = text[max(start, found.start() - 2000) : found.start()].rstrip()
        again = index + 1 < len(candidates) and candidates[index + 1]["number"] == found["number"]
        # In "Set the amount to 2. Save", the number is a value, and in "1. und 2. Bild" an ordinal.
        is_value = not before.endswith(",") and wording.continues(
            before[-20:].replace('"', ""), "X"
        )
        if again or is_value or re.fullmatch(r"[a-zа-я&+]{0,3}", before.strip()):
            continue
        if sign in "-–" and text[found.end() : found.end() + 1].islower():
            continue
        yield _BETWEEN.sub("", text[start : found.start()].strip()).strip(), number, True
        start, number = found.end(), own
    yield text[start:].strip(), number, True
