"""Makes cases of a table's rows, whichever kind of file held the table."""

from collections.abc import Sequence

from taskwalk.plan.readers.case import Case
from taskwalk.plan.readers.reading import Reading
from taskwalk.plan.readers.tables.account import Account
from taskwalk.plan.readers.tables.columns import Row
from taskwalk.plan.readers.tables.headers import Headers
from taskwalk.plan.readers.tables.sheet import sheet_cases


def table_cases(rows: Sequence[Row], reading: Reading | None = None) -> list[Case]:
    """At least one case. Raises `NoCases` for rows that are no table of cases."""
    reading, account = reading or Reading(), Account()
    cases = sheet_cases(rows, Headers(reading.columns), account)
    account.close(reading, cases)
    return cases
