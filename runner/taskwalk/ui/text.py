"""Compares text as a person reads it: on whole words and whole numbers."""

import re
import unicodedata
from collections.abc import Iterator
from decimal import Decimal
from functools import lru_cache

_PLAIN = str.maketrans(
    dict.fromkeys("‘’‚‛", "'")
    | dict.fromkeys("“”„‟«»", '"')
    | dict.fromkeys("−‐‑", "-")
    | {"…": "...", "ı": "i", "٫": ".", "٬": ","}
    | {chr(zero + digit): str(digit) for zero in (0x660, 0x6F0) for digit in range(10)}
    # Soft hyphens, zero-width characters and direction marks take up no room on a screen.
    | dict.fromkeys("\u00ad\u200b\u200e\u200f\u2060\u2066\u2067\u2068\u2069\ufe0f\ufeff", "")
    | dict.fromkeys("\u061c\u0640\u200c\u200d\u202a\u202b\u202c\u202d\u202e", "")
)
# Full-width and half-width forms, and ligatures. Not "²" or "½", which are other numbers.
_VARIANTS = re.compile("[\ufb00-\ufdff\ufe70-\ufefc\uff01-\uffee]+")
_NOT_LETTERS = re.compile(r"[\W_]+")
# Where words have no spaces, these are the "in" of "invalid".
_DENIES = re.compile("(?:[未不无無非没沒]|[没沒]有|无法|無法|ไม่)$")
_CURRENCY = "$€£¥₹₽₩₺₪"
# Scripts that put no spaces between words: Thai, Lao, Myanmar, Khmer, kana and Han.
_UNSPACED = re.compile("[\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u30ff\u3400-\u9fff]")
_SIGN_BEFORE = re.compile(rf"(?:-|(?<!\w)–)[{_CURRENCY}]?$|-[{_CURRENCY}] $")
_NUMBER = re.compile(
    rf"(?P<sign>(?<![\w])[-–][{_CURRENCY}]?)?"
    r"(?P<digits>(?:\d+|(?<![\w.])(?=\.\d))(?:[.,'\u00a0\u202f]\d+)*)"
)
_MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.?"
WILDCARDS = {
    "number": r"\d++(?:[.,]\d++)*+",
    "date": rf"\d{{1,4}}[-./]\d\d?[-./]\d{{1,4}}|\d\d?\.? {_MONTH}(?: \d{{4}})?"
    rf"|{_MONTH} \d\d?(?:,? \d{{4}})?",
    "time": r"\d\d?:\d\d(?::\d\d)?(?: ?[ap]m)?",
    "word": r"[\w@-]++(?:\.[\w@-]++)*+",
    "text": r"\S.{0,60}",
}
MOST_WILDCARDS = 4
_WILDCARD = re.compile(rf"\{{({'|'.join(WILDCARDS)})\}}")
_ASIDE = re.compile(r"\(\d+\)|\((?:required|optional)\)")
_MEANT = re.compile(rf"\(\d+\)|[{_CURRENCY}%]")
_CODES = "usd|eur|gbp|jpy|cny|inr|chf|cad|aud|nzd|sek|nok|dkk|pln|czk|brl|mxn|zar"
UNIT = re.compile(rf"{_CODES}|[{_CURRENCY}%]|kg|cm|mm|km|https?://\S*|www\.|\+\d+", re.IGNORECASE)
_SCALED = re.compile(r"(?:[kmb]|bn| ?(?:thousand|million|billion))\b", re.IGNORECASE)
_UNSET = re.compile(r"(?:\W*(?:undefined|null|nan|object object|invalid date))+\W*")
_PRICE = re.compile(rf"(-?)([{_CURRENCY}]?)((?:\d{{1,3}}(?:,\d{{3}})+|\d+)(?:\.\d+)?)")
_SAME_UNITS = (
    dict.fromkeys(("s", "sec"), "second")
    | dict.fromkeys(("h", "hr"), "hour")
    | dict.fromkeys(("nd", "rd", "st"), "th")
    | {"d": "day", "min": "minute", "people": "person", "children": "child"}
)
_JOINING = "and|or|of|on|in|at|to|for|from|with|by|about|when|if|as"


@lru_cache(maxsize=8192)
def _plain_short(text: str) -> str:
    return " ".join(_folded(text).split())


def plain(text: str) -> str:
    """Without what makes no difference: letter case, runs of space, curly quotes."""
    return _plain_short(text) if len(text) < 200 else _plain_short.__wrapped__(text)


def _folded(text: str) -> str:
    if text.isascii():
        return text.lower()
    text = _VARIANTS.sub(lambda found: unicodedata.normalize("NFKC", found[0]), text)
    # Turkish pairs "I" with "ı" and "İ" with "i", and a text doesn't say whether it is Turkish.
    text = unicodedata.normalize("NFC", text).translate(_PLAIN).casefold()
    return text.replace("i\u0307", "i")


def letters(text: str) -> str:
    """Only its letters and digits, without accents."""
    text = _folded(text)
    return _NOT_LETTERS.sub("", text if text.isascii() else unicodedata.normalize("NFD", text))


@lru_cache(maxsize=256)
def _pieces(words: str) -> tuple[str, list[str]]:
    pieces = [letters(piece) for piece in _ASIDE.sub(" ", plain(words)).split()]
    return "".join(pieces), pieces


def may_hold(text: str, its_letters: str, words: str) -> bool:
    """Quickly, and never wrongly false: whether a text holds the words, or is called by them."""
    joined, pieces = _pieces(words)
    # A counter in brackets may stand between two of the words.
    return joined in its_letters or (
        ("(" in text or "（" in text) and all(piece in its_letters for piece in pieces)
    )


@lru_cache(maxsize=8192)
def undecorated(text: str) -> str:
    """A name without its asterisk, colon, icon or counter, and without spaces: `Log in »`."""
    text = plain(text)
    # In "-5", "1.5" and "C++" the signs are the meaning.
    if re.search(r"\d[.,]\d|-\d|\w[+#]", text):
        return text.rstrip(":* ")
    # In many scripts, vowels are marks.
    return "".join(c for c in _ASIDE.sub("", text) if unicodedata.category(c)[0] in "LMN")


def decorates(name: str, words: str) -> bool:
    """Whether a name is the words with decoration. A counter or currency in the words is meant."""
    if not undecorated(words) or undecorated(name) != undecorated(words):
        return False
    return set(_MEANT.findall(words)) <= set(_MEANT.findall(name))


def one_wording(text: str) -> str:
    """With one word for the many ways to say "log in" and "sign up"."""
    text = re.sub(r"\b(?:log|sign)[ -]?[io]n\b", "login", plain(text))
    text = re.sub(r"\b(?:log|sign)[ -]?(?:out|off)\b", "logout", text)
    return re.sub(r"\b(?:sign[ -]?up|registration)\b", "register", text)


def sides(text: str, part: str) -> list[tuple[str, str]]:
    """What stands before and after each whole occurrence of a part."""
    text, part = plain(text), plain(part)
    spans = (found.span() for found in re.finditer(re.escape(part), text) if part)
    return [(text[:a].strip(), text[b:].strip()) for a, b in spans if _is_whole(text, a, b)]


def sets_apart(text: str, part: str) -> bool:
    """As "Milk (1 l)" does "Milk", and "Milk chocolate" doesn't."""
    return any(
        part.strip()[-1].isdigit() or not re.search(r"[\w&]", before[-1:] + after[:1])
        for before, after in sides(text, part)
    )


def ends_phrase(text: str, part: str) -> bool:
    """As "terms" does in "the terms of use", and "Buy milk" doesn't in "Buy milk powder"."""
    goes_on = rf"(?!(?:{_JOINING})\b)[^\W\d]"
    return part.strip()[-1:].isdigit() or any(
        not re.match(goes_on, after) for _, after in sides(text, part)
    )


def ends_code(text: str, part: str) -> bool:
    """Whether a number follows a hyphen that may not be its sign: "123" in "SKU-123"."""
    part = plain(part)
    return part[:1].isdigit() and bool(re.search(rf"\w-{re.escape(part)}(?!\w)", plain(text)))


def splits_number(flow: str, part: str) -> bool:
    """Whether a part is only there as a piece of a number that no-break spaces group: 1 250."""
    joined = re.sub(r"(?<=\d)[\u00a0\u202f\u2009](?=\d{3}(?!\d))", "", flow)
    wholes = part, re.sub(r"(?<=\d)\s(?=\d{3}(?!\d))", "", part)
    return contains(flow, part) and not any(contains(joined, one) for one in wholes)


def contains(text: str, part: str) -> bool:
    text, part = plain(text), plain(part)
    if not part:
        return not text
    start = text.find(part)
    while start >= 0:
        if _is_whole(text, start, start + len(part)):
            return True
        start = text.find(part, start + 1)
    return False


def matches(text: str, pattern: str) -> bool:
    """As `contains`, where `{number}`, `{date}`, `{time}`, `{word}` and `{text}` stand for any."""
    return next(matching(text, pattern), None) is not None


def matching(text: str, pattern: str) -> Iterator[tuple[str, ...]]:
    """For each place where a pattern fits, what its wildcards stand for."""
    text, pieces = plain(text), _WILDCARD.split(plain(pattern))
    if len(pieces) > 2 * MOST_WILDCARDS + 1:
        return
    regex = "".join(
        f"({WILDCARDS[piece]})" if place % 2 else re.escape(piece)
        for place, piece in enumerate(pieces)
    )
    for one in re.finditer(f"(?=({regex}))", text):
        if one[1] and _is_whole(text, *one.span(1)) and not any(map(is_unset, one.groups()[1:])):
            yield one.groups()[1:]


def is_unset(text: str) -> bool:
    """What a script prints where it has no value."""
    return bool(_UNSET.fullmatch(plain(text)))


def fixed_part(pattern: str) -> str:
    return _WILDCARD.sub(" ", pattern)


def starts_with(text: str, part: str) -> bool:
    text, part = plain(text), plain(part)
    return bool(part) and text.startswith(part) and _is_whole(text, 0, len(part))


def ends_with(text: str, part: str) -> bool:
    text, part = plain(text), plain(part)
    return bool(part) and text.endswith(part) and _is_whole(text, len(text) - len(part), len(text))


def _is_whole(text: str, start: int, end: int) -> bool:
    before, part, after = text[max(0, start - 4) : start], text[start:end], text[end : end + 3]
    if _joins(before[-1:], part[0]) or _joins(part[-1], after[:1]):
        return False
    if _UNSPACED.match(part) and (_DENIES.search(before) or _is_mark(after[:1])):
        return False
    if re.match(rf"[{_CURRENCY}]?\d", part) and _SIGN_BEFORE.search(before):
        return False
    if part[0].isdigit() and re.search(r"\d[.,:']$|(?<![\w.])\.$", before):
        return False
    if part[-1].isdigit() and re.match(r"[.,:']\d", after):
        return False
    # Another address may begin or end with this one.
    if "@" in part and part[-1].isalnum() and re.match(r"\.\w", after):
        return False
    if re.match(r"[\w.+-]+@", part) and re.search(r"\w[.+]$", before):
        return False
    # "non-refundable" doesn't say "refundable", nor "can't" "can".
    if part[0].isalpha() and re.search(r"[^\W\d]['-]$", before):
        return False
    return not (part[-1].isalpha() and re.match(r"-[^\W\d]|'(?!s\b)[^\W\d]", after))


def _joins(left: str, right: str) -> bool:
    return all(
        (char.isalnum() or char == "_" or _is_mark(char)) and not _UNSPACED.match(char)
        for char in (left, right)
    )


def _is_mark(char: str) -> bool:
    return bool(char) and unicodedata.category(char)[0] == "M"


def numbers(text: str) -> list[set[Decimal]]:
    """Each number in a text, with every way to read it: `1.234` may be a thousand or about one."""
    found = []
    for match in _NUMBER.finditer(text.replace("−", "-")):
        digits = re.sub("['\u00a0\u202f]", "", match["digits"])
        readings = set()
        for group, point in (",.", ".,"):
            whole = rf"\d*|[1-9]\d{{0,2}}(?:[{group}]\d{{2,3}})*[{group}]\d{{3}}"
            if re.fullmatch(rf"(?:{whole})(?:[{point}]\d+)?", digits):
                number = Decimal(digits.replace(group, "").replace(point, "."))
                readings.add(-number if match["sign"] else number)
        # An accountant's ($50.00) is negative, and 2.5k is not 2.5.
        before, after = text[: match.start()], text[match.end() :]
        bracket = re.search(rf"\([{_CURRENCY}]? ?$", before)
        closed = re.match(rf" ?[{_CURRENCY}]?\)", after)
        owed = bracket and closed and not (bracket[0] + digits + closed[0])[1:-1].isdigit()
        # Nor are "<5", "10+" and a ledger's "5.00-" the numbers that they hold.
        is_loose = re.search(r"[<>≤≥] ?\W?$", before) or re.match(r"[+-](?![\w(])", after)
        found.append(set() if owed or is_loose or _SCALED.match(after) else readings)
    return found


def same(text: str, value: str) -> bool:
    """Equal as text, or the same amount: `$12.50` is `12.5`, though it is not `€12.50`."""
    text, value = plain(text), plain(value)
    if value in (text, value and text.strip("✓✔✅● ")):
        return True
    if (priced := _PRICE.fullmatch(value)) and priced[2] and priced[2] in text:
        # Commas that the tester wrote must be there.
        is_grouped_alike = "," not in value or priced[3].partition(".")[0] in text
        return is_grouped_alike and writes_amount(text, priced[1] + priced[3].replace(",", ""))
    if not re.fullmatch(r"-?(?:0|[1-9]\d*)(?:\.\d+)?", value):
        return False
    money = re.search(rf"[{_CURRENCY}]|\b(?:{_CODES})\b", text)
    amount = re.sub(rf" ?(?:[{_CURRENCY}%]|\b(?:{_CODES})\b) ?", "", text)
    if money and re.fullmatch(r"-?\d{1,3}(?:[. ]?\d{3})*,\d\d", amount):
        amount = re.sub("[. ]", "", amount).replace(",", ".")
    if not re.fullmatch(r"-?(?:0|[1-9]\d*|[1-9]\d{0,2}(?:,\d{3})+)(?:\.\d+)?", amount):
        return False
    # "1.000" may be a thousand, and version 1.10 is not 1.1; only money pads its fractions.
    amount = amount.replace(",", "")
    if amount == value:
        return True
    padded = (money or re.search(r"\.00?$", text)) and not re.search(r"\.\d{3}$", amount)
    return bool(padded) and Decimal(amount) == Decimal(value)


def writes_amount(text: str, value: str) -> bool:
    """As `same`, but noughts that the tester wrote out must be there: `$12.5` is not `12.50`."""
    noughts = re.search(r"\.(\d*0)$", value)
    return same(text, value) and not (noughts and not re.search(rf"[.,]{noughts[1]}", text))


def may_be_amount(text: str, value: str) -> bool:
    """Whether a text may be the amount, however each is written: `$5` and `$5.00`."""
    if not (priced := _PRICE.fullmatch(plain(value))) or not in_one_unit(text, value):
        return False
    amount = priced[1] + priced[3].replace(",", "")
    return same(text, amount) or nearly_same(text, amount)


def unit_key(word: str) -> str:
    """The same for "entry" and "entries", and for "min" and "minutes". "ms" is not "m"."""
    single = re.sub(r"(?<=\w\w)s$", "", word)
    return re.sub(r"(?<=\w\w)(?:ie|y|e)$", "", _SAME_UNITS.get(single, single))


def in_one_unit(text: str, other: str) -> bool:
    """False where each of two numbers has a currency, or a word after it, and they differ."""
    for unit in (f"([{_CURRENCY}])", r"\d ?([^\W\d]+)\b"):
        found = [match[1] for one in (text, other) if (match := re.search(unit, plain(one)))]
        if len(set(map(unit_key, found))) > 1:
            return False
    return True


def exceeds(text: str, value: str) -> bool:
    """Whether a counter that stops counting, as "99+" does, is past a whole number."""
    capped = re.fullmatch(r"(\d+)\+", plain(text))
    return bool(capped and value.isdecimal() and Decimal(capped[1]) > Decimal(value))


def nearly_same(text: str, value: str) -> bool:
    """Whether only a symbol, a unit or the way to write a number parts the two."""
    text, value = plain(text), plain(value)
    if value and plain("".join(c for c in text if unicodedata.category(c) != "So")) == value:
        return True
    if not re.fullmatch(r"-?\d+(?:\.\d+)?", value) or re.fullmatch(r"-?[\d.]+", text):
        return False
    if exceeds(text, value):
        return False
    found = numbers(re.sub(r"(?<=\d) (?=\d{3}(?!\d))", "", text))
    return len(found) == 1 and (not found[0] or Decimal(value) in found[0])
