"""Reads a date or a time as a tester writes it, and writes it as a field wants it."""

import re
from contextlib import suppress
from datetime import date, time

from taskwalk.errors import StepError

# Not the calendar module's, which follow the computer's language.
_MONTHS = (
    "january", "february", "march", "april", "may", "june", "july", "august", "september",
    "october", "november", "december",
)  # fmt: skip
_WEEKDAY = r"(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*\.?,? )?"
_DAY, _YEAR = r"(?P<d>\d\d?)(?:st|nd|rd|th|\.)?", r"(?P<y>\d{4})"
_MONTH = r"(?P<m>[a-z]{3,9})\.?"
_DATES = (
    rf"{_YEAR}[-/.](?P<m>\d\d?)[-/.](?P<d>\d\d?)",
    rf"(?P<d>\d\d?)[-/.](?P<m>\d\d?)[-/.]{_YEAR}",
    rf"(?P<m>\d\d?)[-/](?P<d>\d\d?)[-/]{_YEAR}",
    rf"{_WEEKDAY}{_DAY}(?: of)?[ -]{_MONTH},?[ -]{_YEAR}",
    rf"{_WEEKDAY}{_MONTH} {_DAY},? {_YEAR}",
)
_MONTHS_OF_YEARS = (rf"{_MONTH},? {_YEAR}", rf"(?P<m>\d\d?)[-/.]{_YEAR}", rf"{_YEAR}-(?P<m>\d\d)")
_TIME = r"(\d\d?)(?::(\d\d)(?::(\d\d))?|(?= ?[ap]))(?: ?([ap])\.?m\.?)?"
_LAYOUT = re.compile(r"(dd|mm|yyyy)([-/. ])(dd|mm)\2(dd|yyyy)", re.IGNORECASE)


def _tidy(text: str) -> str:
    return " ".join(re.sub("[\u200e\u2066-\u2069]", "", text).casefold().split())


def _read(text: str, forms: tuple[str, ...]) -> set[date]:
    found = set()
    for match in filter(None, (re.fullmatch(form, _tidy(text)) for form in forms)):
        month = match["m"]
        number = next((n for n, name in enumerate(_MONTHS, 1) if name.startswith(month)), month)
        with suppress(ValueError):
            found.add(date(int(match["y"]), int(number), int(match.groupdict().get("d", 1))))
    return found


def dates_in(text: str) -> set[date]:
    """What the text may mean: 01/02/2026 is two dates."""
    return _read(text, _DATES)


def month_in(text: str) -> date | None:
    return next(iter(_read(text, _MONTHS_OF_YEARS)), None)


def one_date(text: str) -> date | None:
    """Raises `StepError` where day and month could be either way round."""
    found = sorted(dates_in(text))
    if len(found) > 1:
        raise StepError(
            f'The date "{text}" is either {found[0]} or {found[1]}. Write one of those.'
        )
    return next(iter(found), None)


def time_in(text: str) -> time | None:
    if not (match := re.fullmatch(_TIME, _tidy(text))):
        return None
    hour, minute, second = (int(part or 0) for part in match.groups()[:3])
    if match[4]:
        if not 1 <= hour <= 12:
            return None
        hour = hour % 12 + 12 * (match[4] == "p")
    return time(hour, minute, second) if hour < 24 and minute < 60 and second < 60 else None


def split(text: str) -> tuple[str, str]:
    """The date and the time of "31 Jan 2026 at 1:45 pm". Either may be empty."""
    match = re.fullmatch(rf"(?:(.+?)(?:,? (?:at )?|(?<=\d)t))??({_TIME})", _tidy(text))
    return (match[1] or "", match[2]) if match else (text, "")


def for_native(text: str, input_type: str) -> str:
    """The value for one of the browser's own date and time fields. Other text is left as it is."""
    if not text.strip() or input_type not in ("date", "time", "datetime-local", "month"):
        return text
    day, clock = split(text)
    when, at = one_date(day), time_in(clock)
    hour = at.isoformat("seconds" if at.second else "minutes") if at else ""
    month = month_in(text)
    value = {
        "date": when and not clock and when.isoformat(),
        "time": not day and hour,
        "datetime-local": when and hour and f"{when}T{hour}",
        "month": month and month.isoformat()[:7],
    }[input_type]
    if not value:
        raise StepError(
            f'This field doesn\'t take "{text}". Write a date as 2026-01-31 and a time as 13:45.'
        )
    return value


def in_layout(when: date, hint: str) -> str:
    """The date as a hint such as "DD.MM.YYYY" asks for it, or nothing where there is no hint."""
    if not (layout := _LAYOUT.search(hint)):
        return ""
    parts = {"dd": f"{when.day:02}", "mm": f"{when.month:02}", "yyyy": f"{when.year:04}"}
    return layout[2].join(parts[layout[place].lower()] for place in (1, 3, 4))
