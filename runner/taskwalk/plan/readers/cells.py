"""Finds the sentences in a table's cell or a JSON text."""

from collections.abc import Iterable

from taskwalk.plan.readers import wording
from taskwalk.plan.readers.case import check_passage


def cell_lines(cell: str) -> list[str]:
    """The sentences of a cell: one a line, without list markers, and with wrapped lines joined."""
    return [text for text, _ in _numbered_lines(cell)]


def paired_results(steps: Iterable[str], expected: Iterable[str]) -> list[str]:
    """An expected result for each step, where both are lists that are numbered alike."""
    results = [line for cell in expected for line in _numbered_lines(cell)]
    numbers = [number for _, number in results]
    if len(numbers) < 2 or None in numbers:
        return []
    alike = numbers == [number for cell in steps for _, number in _numbered_lines(cell)]
    return [text for text, _ in results] if alike else []


def _numbered_lines(cell: str) -> list[tuple[str, int | None]]:
    check_passage(cell, "")
    lines: list[tuple[str, int | None]] = []
    for raw in wording.split_lines(cell):
        text, number, marked = wording.split_marker(raw)
        if lines and not marked and wording.continues(lines[-1][0], text):
            lines[-1] = f"{lines[-1][0]} {text}", lines[-1][1]
        else:
            lines.append((text or raw, number))
    return lines
