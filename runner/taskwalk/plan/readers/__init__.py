"""The formats that a task, a setup, a teardown, rules and phrases may have.

To add one, write a module here that has `read_cases`, and list it in `FORMATS`.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, partial
from importlib import import_module
from pathlib import Path

from taskwalk.plan.declared import Value
from taskwalk.plan.files import decode
from taskwalk.plan.front_matter import split_front_matter
from taskwalk.plan.readers.case import Case, Rules
from taskwalk.plan.readers.reading import Reading
from taskwalk.plan.readers.tables.columns import Row

FORMATS = {
    ".txt": "text",
    ".md": "markdown",
    ".markdown": "markdown",
    ".csv": "csv",
    ".tsv": "csv",
    ".xlsx": "workbook",
    ".xlsm": "workbook",
    ".xls": "workbook",
    ".ods": "workbook",
    ".docx": "word",
    ".feature": "gherkin",
    ".yaml": "yaml",
    ".yml": "yaml",
    ".dcua": "dcua",
    ".json": "json",
    ".pdf": "pdf",
}


ReadCases = Callable[[bytes, Reading], list[Case]]


@dataclass(frozen=True)
class Reader:
    """The functions of a module of this package. It needs only the first.

    Each raises `UnreadableFile` or `BadSetting` with the place first, and leaves the file's name
    to its caller. None may drop a step or an expected result without a word.
    """

    read_cases: ReadCases
    read_phrases: Callable[[bytes], list[Case]]
    """A case for each phrase, with the wording as its title. By default, its cases."""
    read_rules: Callable[[bytes], Rules]
    """By default, the file is text below front matter."""
    read_rows: Callable[[bytes], list[Row]] | None
    """For a format of tables, which can then hold test data."""
    read_tree: Callable[[bytes], Value] | None
    """For a format of lists and maps, which can too."""


def has_known_format(file: Path) -> bool:
    return file.suffix.lower() in FORMATS


def reader_for(file: Path) -> Reader:
    return _reader(FORMATS[file.suffix.lower()])


@cache
def _reader(name: str) -> Reader:
    own = vars(import_module(f"{__name__}.{name}"))
    return Reader(
        own["read_cases"],
        own.get("read_phrases", partial(_cases_as_phrases, own["read_cases"])),
        own.get("read_rules", _text_as_rules),
        own.get("read_rows"),
        own.get("read_tree"),
    )


def _cases_as_phrases(read_cases: ReadCases, data: bytes) -> list[Case]:
    return read_cases(data, Reading()) if data.strip() else []


def _text_as_rules(data: bytes) -> Rules:
    return Rules(*split_front_matter(decode(data)))
