"""Reads a column's values as what they are sorted by: dates, durations, sizes, numbers or words."""

import re
import unicodedata
from collections.abc import Callable
from contextlib import suppress
from datetime import date, datetime, time
from decimal import Decimal
from typing import Any

from taskwalk.ui import dates
from taskwalk.ui.text import numbers, plain, unit_key
from taskwalk.ui.verdict import unclear

Keys = dict[int, Any]
"""What to compare each value by, under its place in the column."""

_MISSING = re.compile(r"[-–—]*|n/a")
_FIGURE = re.compile(r"(?!v\d)(?P<front>\D{0,4}?)[-–]?\d(?:[\d.,' ]*\d)? ?(?P<unit>\D{0,12})")
_DECIMAL = re.compile(r"\W{0,2}\d+[.,][\d.,]+ ?\W?|-\d+")
_SIZES = {"b": 0, "byte": 0, "kb": 1, "kib": 1, "mb": 2, "mib": 2, "gb": 3, "gib": 3, "tb": 4}
_SECONDS = {
    unit_key(unit): seconds
    for unit, seconds in {"s": 1, "m": 60, "min": 60, "h": 3600, "d": 86400, "week": 604800}.items()
}
_MEASURES = frozenset(
    map(unit_key, (*_SIZES, *_SECONDS, "mg", "g", "kg", "t", "oz", "lb", "ml", "cl", "l", "mm",
                   "cm", "km", "ft", "mi", "mile", "ms", "month", "year", "k"))
)  # fmt: skip
_SPAN = re.compile(r"(\d+) ?([a-z]+),? ?")
_PRICE = re.compile(r"[$€£¥₹] ?\d[\d.,]*|\d[\d.,]* ?[$€£¥₹]")
_NUMBER_IN_WORDS = re.compile(r"((?<=[$£])(?:\d{1,3}(?:,\d{3})+|\d+)(?:\.\d+)?|\d+)")
_ISO = re.compile(r"\d{4}-\d\d-\d\d")
_ZONE = re.compile(
    r"\d:\d\d(?:[.,]\d+)?(?: ?[ap]m)? ?((?:[a-z]{1,4} ?)?[-+][\d:]+|(?![ap]m)[a-z]{1,4})$"
)
_FIRST_OF_DATE = re.compile(r"(\d\d?)[-/.]\d")
_NAMED = (
    "(?:jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?"
    "|sep(?:t|tember)?|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?"
    "|(?:mon|tues|wednes|thurs|fri|satur|sun)day|mon|tue|wed|thu|fri|sat|sun)"
)
_LIKE_A_DATE = re.compile(
    rf"\d[./]\d\d?[./]\d|^\d\d?-\d\d?-\d{{4}}|^\d\d?\w{{0,2}}[ .-]+{_NAMED}\b|^{_NAMED}[.,]* \d"
    r"|^\d\d?:\d\d ?[ap]m\b|^(?:\S+ ){1,3}ago$|^(?:today|yesterday|tomorrow)\b"
    r"|^\d\d?\.? (?:de )?[^\W\d]+\.?,? (?:de )?(?:19|20)\d\d\b|^q[1-4] \d{4}$"
)


def orders(texts: list[str], column: str) -> list[Keys]:
    """One for each way in which the values can be read. Raises `Unsettled`."""
    values = {n: plain(text) for n, text in enumerate(texts) if not _MISSING.fullmatch(plain(text))}
    if len(set(values.values())) < 2:
        raise unclear(f"{column} has too few different values to show an order")
    # Apps put missing values at either end.
    if max(values) - min(values) >= len(values):
        raise unclear(f"{column} has rows with no value between the others")
    if found := _moments(values) or _durations(values) or _prices(values) or _figures(values):
        return found
    # One title that begins with "Today" doesn't make a column of dates.
    distinct = set(values.values())
    dated = {one for one in distinct if _LIKE_A_DATE.search(one) or _ISO.search(one)}
    is_dated = len(dated) > 1 or len(distinct) < 3 or all(re.search(r"\d", v) for v in distinct)
    puzzling = (
        one
        for one in values.values()
        if _DECIMAL.fullmatch(one) or (is_dated and one in dated and not _ISO.search(one))
    )
    is_named = all(re.fullmatch(_NAMED, one) for one in values.values())
    if example := next(puzzling, values[min(values)] if is_named else ""):
        raise unclear(f'the order of values such as "{example}" is not certain')
    # In some alphabets these are letters of their own, at the end.
    return [_each(values, _as_words), _each(values, lambda one: _as_words(one, "åäö"))]


def one_number(text: str) -> Decimal:
    """Raises `Unsettled`."""
    found = numbers(text)
    # Beside a dollar or a pound, a comma groups thousands.
    if len(found) == 1 and len(found[0]) > 1 and re.search("[$£]", text):
        found = numbers(text.replace(",", "")) if "," in text else found
    if len(found) != 1 or len(found[0]) != 1:
        raise unclear(f'"{text}" is not one clear number')
    return next(iter(found[0]))


def _each(values: dict[int, str], key: Callable[[str], object]) -> Keys:
    return {place: key(value) for place, value in values.items()}


def _as_words(text: str, kept: str = "") -> tuple[object, ...]:
    """Without accents, and with numbers by their value: "Item 2" comes before "Item 10"."""
    parts = (c if c in kept else unicodedata.normalize("NFD", c) for c in text)
    bare = re.sub("[\u0300-\u036f]", "", "".join(parts))
    pieces = enumerate(_NUMBER_IN_WORDS.split(bare))
    return tuple(Decimal(piece.replace(",", "")) if n % 2 else piece for n, piece in pieces)


def _moments(values: dict[int, str]) -> list[Keys]:
    """A column writes either all its days first, or all its months."""
    readings = (
        _each(values, lambda one: _moment(one, day_first=True)),
        _each(values, lambda one: _moment(one, day_first=False)),
        _each(values, dates.time_in),
    )
    return [keys for keys in readings if None not in keys.values()] or _in_zones(values)


def _in_zones(values: dict[int, str]) -> list[Keys]:
    """Times in several zones are not in the order of their text."""
    zones = {found[1] for one in values.values() if (found := _ZONE.search(one))}
    if len(zones) < 2 or not all(map(_ISO.match, values.values())):
        return []
    with suppress(ValueError):
        keys = _each(values, lambda one: datetime.fromisoformat(one.upper()))
        if all(moment.tzinfo for moment in keys.values()):
            return [keys]
    raise unclear(f'the order of values such as "{values[min(values)]}" is not certain')


def _moment(text: str, *, day_first: bool) -> tuple[date, time] | None:
    day, clock = dates.split(text)
    meant = dates.dates_in(day) or set(filter(None, [dates.month_in(day)]))
    if (first := _FIRST_OF_DATE.match(day)) and not dates.month_in(day):
        meant = {one for one in meant if int(first[1]) == (one.day if day_first else one.month)}
    hour = dates.time_in(clock) if clock else time()
    return (min(meant), hour) if meant and hour is not None else None


def _durations(values: dict[int, str]) -> list[Keys]:
    """Such as "45m" and "1h 5m"."""
    keys: Keys = {}
    for place, value in values.items():
        spans = [(Decimal(count), unit_key(unit)) for count, unit in _SPAN.findall(value)]
        if _SPAN.sub("", value) or any(unit not in _SECONDS for _, unit in spans):
            return []
        keys[place] = sum(count * _SECONDS[unit] for count, unit in spans)
    return [keys]


def _prices(values: dict[int, str]) -> list[Keys]:
    """Among prices, "Free" is the lowest."""
    priced = {place: one for place, one in values.items() if one != "free"}
    if len(priced) == len(values) or not all(map(_PRICE.fullmatch, priced.values())):
        return []
    return [{place: keys.get(place, 0) for place in values} for keys in _figures(priced)]


def _figures(values: dict[int, str]) -> list[Keys]:
    """Numbers are compared only in one unit, or in sizes of files."""
    found = {place: _FIGURE.fullmatch(one) for place, one in values.items()}
    figures = {place: one for place, one in found.items() if one and len(numbers(one[0])) == 1}
    if len(figures) < len(values):
        return []
    fronts = {one["front"].strip("-–+ ") for one in figures.values()}
    units = {place: _unit(one["unit"]) for place, one in figures.items()}
    if len(fronts) == len(set(units.values())) == 1:
        return [_each(values, one_number)]
    powers = {unit_key(unit): power for unit, power in _SIZES.items()}
    if fronts == {""} and set(units.values()) <= powers.keys():
        return [{n: one_number(one) * 1024 ** powers[units[n]] for n, one in values.items()}]
    # "A2" and "B1" are codes, as are "12A" and "12B", and "12 High St" is no amount.
    is_wordy = any(" " in unit.removesuffix(" ago") for unit in units.values())
    is_wordy &= not all(unit.partition(" ")[0] in _MEASURES for unit in units.values())
    is_lettered = "a" in units.values() and all(len(unit) < 2 for unit in units.values())
    is_whole = not any(re.search(r"\d[.,]\d", one) for one in values.values())
    if is_wordy or (is_whole and (is_lettered or any(front.isalpha() for front in fronts))):
        return []
    listed = " and ".join(f'"{one}"' for one in list(dict.fromkeys(values.values()))[:3])
    raise unclear(f"values such as {listed} are not all in one unit")


def _unit(words: str) -> str:
    return " ".join(map(unit_key, words.split()))
