"""Reads CSV: a table of cases, of rules or of test data."""

from collections.abc import Sequence

from taskwalk.errors import UnreadableFile
from taskwalk.plan.files import decode_unfenced
from taskwalk.plan.readers.case import EMPTY, Case, Rules
from taskwalk.plan.readers.prose.labels import Role, role_of
from taskwalk.plan.readers.reading import Reading
from taskwalk.plan.readers.tables.cases import table_cases
from taskwalk.plan.readers.tables.columns import Row
from taskwalk.plan.readers.tables.delimited import split_rows
from taskwalk.plan.readers.tables.forms import is_form
from taskwalk.plan.readers.tables.headers import Headers
from taskwalk.plan.readers.tables.rules import fits_rules, rules_in


def read_cases(data: bytes, reading: Reading) -> list[Case]:
    headers = Headers(reading.columns)
    rows, _ = split_rows(decode_unfenced(data), lambda rows: _fits_cases(rows, headers))
    if not rows:
        raise UnreadableFile(EMPTY)
    return table_cases(rows, reading)


def read_phrases(data: bytes) -> list[Case]:
    return phrases_in(split_rows(decode_unfenced(data), _fits_cases)[0])


def phrases_in(rows: Sequence[Row]) -> list[Case]:
    return table_cases(rows) if len(rows) > 1 or (rows and not _fits_cases(rows)) else []


def read_rules(data: bytes) -> Rules:
    rows, separator = split_rows(
        decode_unfenced(data), lambda rows: _fits_cases(rows) + fits_rules(rows)
    )
    return rules_in(rows, separator)


def read_rows(data: bytes) -> list[Row]:
    return split_rows(decode_unfenced(data), _evenness)[0]


def _evenness(rows: Sequence[Row]) -> int:
    """The right separator cuts the header, and cuts the other rows into as many cells."""
    width = len(rows[0].cells) if rows else 0
    return sum(len(row.cells) == width for row in rows) * 1000 + width if width > 1 else 0


def _fits_cases(rows: Sequence[Row], headers: Headers | None = None) -> int:
    """The most names in a header."""
    headers = headers or Headers({})
    roles = ([role_of(meaning) for meaning in headers.meanings(row) if meaning] for row in rows)
    best = max((len(r) for r in roles if Role.STEPS in r or Role.EXPECTED in r), default=0)
    return best + is_form(rows)
