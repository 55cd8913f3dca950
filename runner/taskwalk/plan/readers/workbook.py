"""Reads a workbook: each sheet that holds cases, phrases or rules."""

import re
from collections.abc import Sequence
from dataclasses import replace

from taskwalk.errors import UnreadableFile
from taskwalk.plan.readers import csv
from taskwalk.plan.readers.case import EMPTY, Case, Rules, check_case_count
from taskwalk.plan.readers.prose import wording
from taskwalk.plan.readers.reading import Reading
from taskwalk.plan.readers.tables.account import Account
from taskwalk.plan.readers.tables.columns import HEADER_WITHIN, NoCases, Row, find_header
from taskwalk.plan.readers.tables.headers import Headers
from taskwalk.plan.readers.tables.rules import rules_in
from taskwalk.plan.readers.tables.sheet import sheet_cases
from taskwalk.plan.readers.workbooks.grid import Sheet, check_plain
from taskwalk.plan.readers.workbooks.opening import open_sheets

_OF_DEFECTS = re.compile(r"(?:bug|defect)s?(?:[ _-]?(?:report|list|log|track)\w*)?", re.IGNORECASE)
_OF_THE_FORM = re.compile(r"(?:test case )?template|instructions|how to use|read ?me|legend", re.I)
_SAYS_WHAT_TO_WRITE = re.compile(
    r"\W*(?:enter|describe|write|list) (?:\w+ ){0,2}(?:steps?|expected|result)\b", re.IGNORECASE
)
_UNNAMED = re.compile(
    r"(?:sheet|tabelle|feuil(?:le)?|hoja|planilha|лист|工作表) ?\d*", re.IGNORECASE
)
_LEAVE_ALONE = 'To have the sheet left alone, start its name with "_".'


def read_cases(data: bytes, reading: Reading) -> list[Case]:
    sheets = open_sheets(data)
    return csv.read_cases(data, reading) if sheets is None else _cases(sheets, reading)


def read_phrases(data: bytes) -> list[Case]:
    sheets = open_sheets(data)
    if sheets is None:
        return csv.read_phrases(data)
    if sum(len(sheet.rows) for sheet in sheets) < 2:
        return csv.phrases_in([row for sheet in sheets for row in sheet.rows])
    return _cases(sheets, Reading())


def read_rules(data: bytes) -> Rules:
    sheets = open_sheets(data)
    if sheets is None:
        return csv.read_rules(data)
    # A guard such as `never` must not lapse because its row is out of sight.
    rows = [row for sheet in sheets if not sheet.name.startswith("_") for row in sheet.rows]
    check_plain(rows)
    return rules_in(rows, ", ")


def read_rows(data: bytes) -> list[Row]:
    """Those of the first sheet that is shown."""
    sheets = open_sheets(data)
    if sheets is None:
        return csv.read_rows(data)
    rows = next((sheet.rows for sheet in sheets if not sheet.hidden), [])
    check_plain(rows)
    width = len(rows[0].cells) if rows else 0
    return [replace(row, cells=row.cells + ("",) * (width - len(row.cells))) for row in rows]


def _cases(sheets: Sequence[Sheet], reading: Reading) -> list[Case]:
    account, headers = Account(), Headers(reading.columns)
    found: list[tuple[Sheet, list[Case]]] = []
    refusals: list[tuple[bool, NoCases]] = []
    count = 0
    alone = all(find_header(sheet.rows, headers.meanings) is None for sheet in sheets)
    for sheet in sheets:
        if reason := _reason_to_leave(sheet, len(sheets)):
            account.pass_over(reason, sheet.place)
            if sheet.hidden and not sheet.name.startswith("_") and _may_hold_cases(sheet, headers):
                account.warn(f"it is hidden, so its cases are not run. {_LEAVE_ALONE}", sheet.place)
            continue
        try:
            cases = sheet_cases(sheet.rows, headers, own := Account(), alone=alone)
        except NoCases as refusal:
            refusals.append((matters := _may_hold_cases(sheet, headers), refusal))
            account.pass_over("it holds no table of cases", sheet.place)
            if matters:
                account.warn(f"{refusal} Until then, this sheet is not run. {_LEAVE_ALONE}", "")
            continue
        if (
            len(sheets) > 1
            and not any(case.steps for case in cases)
            and not _expects(sheet, headers)
        ):
            account.pass_over("it lists cases without their steps", sheet.place)
            continue
        account.absorb(own)
        for remark, place in sheet.remarks.items():
            account.say(remark, place)
        found.append((sheet, cases))
        check_case_count(count := count + len(cases))
    if not found:
        raise max(refusals, key=lambda each: each[0])[1] if refusals else _nothing(sheets)
    for sheet, cases in found if len(found) > 1 else ():
        _name_after(sheet, cases)
    every = [case for _, cases in found for case in cases]
    account.close(reading, every)
    return every


def _reason_to_leave(sheet: Sheet, count: int) -> str:
    if sheet.hidden:
        return "it is hidden"
    if sheet.name.startswith("_"):
        return 'its name starts with "_"'
    if count > 1 and _OF_THE_FORM.fullmatch(sheet.name.strip()) and _is_blank_form(sheet):
        return "it shows how to fill in the others"
    # Its steps reproduce a fault, and are no test.
    return "it lists defects" if count > 1 and _OF_DEFECTS.fullmatch(sheet.name.strip()) else ""


def _is_blank_form(sheet: Sheet) -> bool:
    """Its name is not enough: "Template" may be a feature that the sheet tests."""
    cells = (text for row in sheet.rows[:HEADER_WITHIN] for _, text in row.filled())
    return (
        len(sheet.rows) < HEADER_WITHIN
        and sum(bool(_SAYS_WHAT_TO_WRITE.match(x)) for x in cells) > 1
    )


def _may_hold_cases(sheet: Sheet, headers: Headers) -> bool:
    start = find_header(sheet.rows, headers.meanings)
    if start is not None and _expects(sheet, headers):
        return start < len(sheet.rows) - 1
    return any(map(_reads_like_a_case, sheet.rows[:HEADER_WITHIN]))


def _reads_like_a_case(row: Row) -> bool:
    """As on a sheet that goes on from the one before, with no header of its own."""
    texts = [wording.split_marker(text)[0] for _, text in row.filled()]
    acts = any(" " in text and wording.is_action(text) for text in texts)
    lists = any(text.startswith("1.") and "\n2." in text for _, text in row.filled())
    expects = any(map(wording.is_claim, texts))
    return any(map(wording.is_command, texts)) or (acts and expects) or (lists and len(texts) > 2)


def _expects(sheet: Sheet, headers: Headers) -> bool:
    """A summary may have a "Result", but it has no expected one."""
    start = find_header(sheet.rows, headers.meanings)
    meanings = [] if start is None else headers.meanings(sheet.rows[start])
    return any(meaning.startswith("exp") for meaning in meanings)


def _nothing(sheets: Sequence[Sheet]) -> UnreadableFile:
    if not sheets:
        return UnreadableFile(EMPTY)
    return UnreadableFile(
        'no sheet is left to read: each is hidden, starts with "_", or lists no steps. Show or '
        "rename the sheet that holds the cases."
    )


def _name_after(sheet: Sheet, cases: Sequence[Case]) -> None:
    """Among several, a sheet is a suite, or one case."""
    if _UNNAMED.fullmatch(sheet.name):
        return
    for case in cases:
        case.tags += [] if sheet.name.strip() in case.tags else [sheet.name.strip()]
    if len(cases) == 1:
        cases[0].title = cases[0].title or sheet.name
