"""Writes a cell's number as its format shows it: `007`, `12.50`, `15%`, `31.12.2025`."""

import calendar
import math
import re
from datetime import datetime, timedelta
from decimal import ROUND_HALF_UP, Context, Decimal
from fractions import Fraction
from functools import lru_cache

from taskwalk.plan.readers.tables.columns import Mark
from taskwalk.plan.readers.workbooks.grid import Grid

_BUILT_IN = {
    1: "0",
    2: "0.00",
    3: "#,##0",
    4: "#,##0.00",
    9: "0%",
    10: "0.00%",
    11: "0.00E+00",
    12: "# ?/?",
    13: "# ??/??",
    15: "d-mmm-yy",
    16: "d-mmm",
    17: "mmm-yy",
    18: "h:mm AM/PM",
    19: "h:mm:ss AM/PM",
    20: "h:mm",
    21: "h:mm:ss",
    37: "#,##0;(#,##0)",
    38: "#,##0;(#,##0)",
    39: "#,##0.00;(#,##0.00)",
    40: "#,##0.00;(#,##0.00)",
    45: "mm:ss",
    46: "[h]:mm:ss",
    47: "mm:ss",
    48: "##0.0E+0",
}
# How these look is up to the computer that opens the file.
_REGIONAL = {
    **dict.fromkeys((14, *range(27, 32), 36, *range(50, 59)), "yyyy-mm-dd"),
    22: "yyyy-mm-dd hh:mm",
    **dict.fromkeys((32, 33, 34, 35), "h:mm:ss"),
    **dict.fromkeys((5, 6, 41, 42), "#,##0"),
    **dict.fromkeys((7, 8, 43, 44), "#,##0.00"),
}
_REGIONAL_REMARK = (
    "the file does not say how this date or amount is written, so a date is read as 2025-12-31, "
    "and an amount without a currency. To choose, give the cell a custom format, or make it text."
)
_TOKEN = re.compile(
    r'"[^"]*"|\\.|[_*].|\[[^\]]*\]|general|am/pm|a/p|e[+-]|y+|m+|d+|h+|s+|.', re.I | re.DOTALL
)
_CONDITION = re.compile(r"\[(<=|>=|<>|<|>|=)(-?\d+(?:\.\d+)?)\]")
_OF_TIME = re.compile(r"y+|m+|d+|h+|s+|\[(?:h+|m+|s+)\]|am/pm|a/p", re.IGNORECASE)
_PLACES = ("0", "#", "?")
_WIDE = Context(prec=700, rounding=ROUND_HALF_UP)
_LONGEST_FORMAT = 255


def put_number(
    grid: Grid,
    row: int,
    column: int,
    value: float,
    code: int | str,
    from_1904: bool,
    mark: Mark | None,
) -> None:
    """`code` is a format, or the id of a built-in one."""
    if isinstance(code, int):
        if code in _REGIONAL:
            grid.remarks.setdefault(_REGIONAL_REMARK, grid.place_of(row, column))
        code = _BUILT_IN.get(code) or _REGIONAL.get(code, "")
    grid.put(row, column, shown_number(value, code, from_1904=from_1904), mark)


@lru_cache(maxsize=4096)
def shown_number(value: float, code: str, *, from_1904: bool = False) -> str:
    if code in ("", "General", "@") or len(code) > _LONGEST_FORMAT or not math.isfinite(value):
        return _general(value)
    tokens, signed = _section(value, _sections(code))
    if any(_OF_TIME.fullmatch(token) for token in tokens):
        try:
            return _moment(value, tokens, from_1904).strip()
        except OverflowError:
            return _general(value)
    text = _amount(abs(value), tokens).strip()
    return f"-{text}" if signed and value < 0 and re.search("[1-9]", text) else text


def _general(value: float) -> str:
    return (
        f"{value:.15g}".upper() if not 1e-9 < abs(value) < 1e-4 else f"{Decimal(f'{value:.15g}'):f}"
    )


@lru_cache(maxsize=256)
def _sections(code: str) -> list[list[str]]:
    sections: list[list[str]] = [[]]
    for token in _TOKEN.findall(code):
        if token == ";":
            sections.append([])
        else:
            sections[-1].append(token)
    return [each for each in sections[:3] if "@" not in each] or [["General"]]


def _section(value: float, sections: list[list[str]]) -> tuple[list[str], bool]:
    """The part of the format for this value, and whether a minus sign is still to be added."""
    conditions = [next(filter(None, map(_CONDITION.fullmatch, each)), None) for each in sections]
    if any(conditions):
        for tokens, found in zip(sections, conditions, strict=True):
            bound = float(found[2]) if found else 0
            if not found or ("<" if value < bound else ">" if value > bound else "=") in found[1]:
                return tokens, True
    if value < 0 and len(sections) > 1:
        return sections[1], False
    return sections[2 if value == 0 and len(sections) > 2 else 0], True


def _literal(token: str) -> str:
    if len(token) == 1:
        return token
    if token.startswith("[$"):
        return token[2:-1].partition("-")[0]
    return {'"': token[1:-1], "\\": token[1:], "_": "", "*": "", "[": ""}.get(token[0], token)


def _amount(value: float, tokens: list[str]) -> str:
    places = [index for index, token in enumerate(tokens) if token in _PLACES]
    if not places:
        return "".join(_general(value) if t.lower() == "general" else _literal(t) for t in tokens)
    if "/" in tokens[places[0] :] and "?" in tokens:
        return _fraction(value, tokens)
    number = Decimal(f"{value:.15g}").scaleb(2 * tokens.count("%"))
    power = next((i for i, token in enumerate(tokens) if token.lower() in ("e+", "e-")), 0)
    if power:
        exponent = number.adjusted() if number else 0
        sign = "-" if exponent < 0 else tokens[power][1].strip("-")
        digits = _amount(abs(exponent), tokens[power + 1 :])
        return f"{_amount(float(number.scaleb(-exponent)), tokens[:power])}E{sign}{digits}"
    point = tokens.index(".") if "." in tokens else len(tokens)
    whole, part = [i for i in places if i < point], [i for i in places if i > point]
    commas = [index for index, token in enumerate(tokens) if token == "," and index > places[0]]
    grouped = any(index < places[-1] for index in commas)
    thousands = sum(
        index > places[-1] and set(tokens[places[-1] + 1 : index]) <= {","} for index in commas
    )
    rounded = _WIDE.quantize(number.scaleb(-3 * thousands), Decimal(1).scaleb(-len(part)))
    before, _, after = f"{rounded:f}".partition(".")
    before = before.lstrip("0").zfill(sum(tokens[index] == "0" for index in whole))
    after = after.rstrip("0").ljust(sum(tokens[index] == "0" for index in part), "0")
    pieces = ["" if i in places or i in commas else _literal(t) for i, t in enumerate(tokens)]
    for index, digit in zip(part, after, strict=False):
        pieces[index] = digit
    # Digits fill their places from the right, and the first place takes all that are left.
    for index in () if grouped else whole[:0:-1]:
        pieces[index], before = before[-1:], before[:-1]
    before = re.sub(r"\B(?=(?:\d{3})+$)", ",", before) if grouped else before
    first = whole[0] if whole else point
    pieces[first] = before + pieces[first]
    return "".join(pieces)


def _fraction(value: float, tokens: list[str]) -> str:
    above, _, below = "".join(tokens).partition("/")
    fixed = re.match(r"[1-9]\d*", below)
    whole = int(value) if " " in above.strip() else 0
    if fixed:
        top, bottom = round((value - whole) * int(fixed[0])), int(fixed[0])
    else:
        most = 10 ** max(1, below.count("?")) - 1
        top, bottom = Fraction(value - whole).limit_denominator(most).as_integer_ratio()
    return str(round(value)) if top in (0, bottom) else f"{whole or ''} {top}/{bottom}"


def _moment(value: float, tokens: list[str], from_1904: bool) -> str:
    seconds = round(value * 86_400, 3)
    # Excel counts a 29 February 1900.
    start = datetime(1904, 1, 1) if from_1904 else datetime(1899, 12, 31 if value < 60 else 30)
    text = "".join(tokens).lower()
    moment = start + timedelta(seconds=seconds if "s.0" in text else round(seconds))
    units = [token.lower().strip("[]")[0] for token in tokens if _OF_TIME.fullmatch(token)]
    hour = (moment.hour % 12 or 12) if "a" in units else moment.hour
    decimals = iter(f"{moment.microsecond:06}")
    pieces, seen = [], 0
    for token in tokens:
        if not _OF_TIME.fullmatch(token):
            pieces.append(next(decimals, "0") if token == "0" else _literal(token))
            continue
        unit, size = units[seen], len(token)
        is_minutes = units[seen - 1 : seen] == ["h"] or units[seen + 1 : seen + 2] == ["s"]
        seen += 1
        if token[0] == "[":
            count = round(seconds) // {"h": 3600, "m": 60, "s": 1}[unit]
            pieces.append(str(count).zfill(size - 2))
        elif unit == "a":
            pieces.append(token.split("/")[moment.hour >= 12])
        elif unit == "y":
            pieces.append(str(moment.year)[-2 if size < 3 else 0 :])
        elif unit in "md" and size > 2:
            name = calendar.month_name[moment.month] if unit == "m" else f"{moment:%A}"
            pieces.append(name[:3] if size == 3 else name)
        else:
            month = moment.minute if is_minutes else moment.month
            count = {"m": month, "d": moment.day, "h": hour, "s": moment.second}[unit]
            pieces.append(str(count).zfill(min(size, 2)))
    return "".join(pieces)
