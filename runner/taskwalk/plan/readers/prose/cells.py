"""Finds the list items and sentences in a table's cell or a JSON text."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from taskwalk.plan.readers.case import check_passage
from taskwalk.plan.readers.prose import wording
from taskwalk.plan.readers.prose.inline_results import ACTUAL, EXPECTED, action_and_result
from taskwalk.plan.readers.prose.labels import known_meaning
from taskwalk.plan.readers.prose.markers import AFTER, STEP_WORD, SUB_NUMBER, marked_lines

_CITES = re.compile(rf"{AFTER}{STEP_WORD} ?\d", re.IGNORECASE)
_ARROW = re.compile(r" ?(?:→|➔|➜|⇒|-{1,2}>|=>|(?<= )>{1,2}(?= )) *")
_CHINESE_ACTION = re.compile("点击|单击|双击|输入|打开|进入|选择|勾选|查看|检查|登录|访问")
_POINTS = re.compile(r"click|tap|press|enter|type|verify|open", re.IGNORECASE)
_LABELLED = re.compile(r"([^\W\d][\w ]{0,30}?)\s*[:：]\s*(.*)", re.DOTALL)
_PLAIN = re.compile(rf"(?!(?i:{AFTER}{STEP_WORD})\W*\d)(?:[^\W\d_①-⑳]|[\"“])[^.)\n][^\n→➔➜⇒>]*")


@dataclass(slots=True)
class Item:
    """One step, or one result: a line, with those that belong under it."""

    lines: list[str]
    number: int | None = None
    expected: list[str] = field(default_factory=list)
    """What follows "Expected result:" within a cell of steps."""
    part: int = 0
    """The 1 of "2.1"."""
    data: str = ""

    @property
    def text(self) -> str:
        return "\n".join(self.lines)


def cell_lines(cell: str) -> list[str]:
    """The sentences of a cell: one a line, without list markers, and with wrapped lines joined."""
    if len(cell) < 1000 and _PLAIN.fullmatch(cell):
        return [cell.strip()]
    return [line for item in cell_items(cell) for line in item.lines]


def paired_results(steps: Iterable[str], expected: Sequence[str]) -> list[str]:
    """An expected result for each line of the steps, where their numbers correspond."""
    actions = [item for cell in steps for item in cell_items(cell)]
    results = [item for cell in expected for item in cell_items(cell)]
    where = positions(actions, results, cited=bool(expected) and cites_steps(expected[0]))
    if where is None:
        return []
    texts = [""] * len(actions)
    for index, result in zip(where, results, strict=True):
        texts[index] = f"{texts[index]}\n{result.text}".strip()
    return [
        line
        for action, text in zip(actions, texts, strict=True)
        for line in (*[""] * (len(action.lines) - 1), text)
        if action.lines or text
    ]


def cites_steps(cell: str) -> bool:
    """Whether its results say which step they are for: "Step 2: …"."""
    return bool(_CITES.match(cell))


def positions(
    steps: Sequence[Item], results: Sequence[Item], *, cited: bool = False
) -> list[int] | None:
    """For each result, the step of its number. None where the lists don't correspond.

    Results numbered 1 and 2 beside five steps are a list of their own. Results numbered 2 and 5
    can only mean those steps.
    """
    if cited and all(item.number is None for item in steps):
        steps = [Item([], number) for number in range(1, len(steps) + 1)]
    where = {(item.number, item.part): i for i, item in enumerate(steps) if item.number is not None}
    if len(where) < max(2, sum(item.number is not None for item in steps)):
        return None
    # With no results for 2.1 and 2.2, that of 2 follows them both.
    ends = {number: index for (number, _), index in where.items()}
    in_parts = {item.number for item in results if item.part and (item.number, item.part) in where}
    if any(item.number not in ends for item in results):
        return None
    found = [
        where.get((number, item.part), ends[number]) if number in in_parts else ends[number]
        for item in results
        if (number := item.number) is not None
    ]
    keys = {(item.number, item.part) for item in results}
    if not found or len(keys) < len(results) or found != sorted(found):
        return None
    numbers = [item.number for item in results if not item.part]
    own_list = numbers == list(range(1, len(numbers) + 1)) and len(numbers) < len(ends)
    return None if own_list and not (cited or in_parts) else found


def is_one_sentence(cell: str) -> bool:
    """A quick answer for most cells: there is no marker, line break, arrow or label."""
    if not _PLAIN.fullmatch(cell):
        return False
    if ":" not in cell and "：" not in cell:
        return True
    return not (_label(cell)[0] or EXPECTED.search(cell) or ACTUAL.search(f" {cell}"))


def cell_items(cell: str) -> list[Item]:
    """An item with a number and no text has no lines."""
    check_passage(cell, "")
    if _PLAIN.fullmatch(cell):
        return [Item([cell.strip()])]
    return _items(cell, of_steps=False)


def step_items(cell: str, *, arrows: bool) -> list[Item]:
    """As `cell_items`, for steps: they may hold their results, and be joined by arrows."""
    check_passage(cell, "")
    if is_one_sentence(cell):
        return [Item([cell.strip()])]
    items = _items(cell, of_steps=True)
    if arrows and len(items) == 1 and len(items[0].lines) == 1 and not items[0].expected:
        parts = _between_arrows(items[0].text)
        items = [Item([part]) for part in parts] if len(parts) > 1 else items
    for item in (item for item in items if item.lines):
        action, expected = action_and_result(item.lines[-1])
        if action and expected:
            item.lines[-1] = action
            item.expected.insert(0, expected)
    return items


def _items(cell: str, *, of_steps: bool) -> list[Item]:
    items: list[Item] = []
    into: list[str] = []
    for text, number, marked in marked_lines(cell):
        last = items[-1] if items else None
        if number is None and marked and (found := SUB_NUMBER.match(text)):
            items.append(Item([text[found.end() :]], int(found[1]), part=int(found[2])))
            into = items[-1].lines
            continue
        label, rest = _label(text) if of_steps else ("", text)
        in_results = last is not None and into is last.expected
        if last and label == "expected result" and number is None:
            into, text, marked = last.expected, rest, True
        elif last and in_results and number is not None and number != (last.number or 0) + 1:
            pass
        elif last and into and not marked and not label and wording.continues(into[-1], text):
            into[-1] = f"{into[-1]} {text}"
            continue
        elif not last or number is not None or not _belongs_under(last, text, label, in_results):
            items.append(Item([], number))
            into, text = items[-1].lines, rest if label == "step description" else text
        if text:
            into.append(text)
    return items


def _belongs_under(last: Item, text: str, label: str, in_results: bool) -> bool:
    if label == "step description":
        return False
    if last.number is not None:
        return True
    leads_in = in_results or (bool(last.lines) and last.lines[0].endswith((":", "：")))
    return leads_in and not wording.is_action(text)


def _label(text: str) -> tuple[str, str]:
    found = _LABELLED.fullmatch(text) if ":" in text or "：" in text else None
    meaning = known_meaning(found[1]) if found else ""
    if found and meaning in ("expected", "expected result", "step description"):
        return "expected result" if meaning == "expected" else meaning, found[2]
    return "", text


def _between_arrows(text: str) -> list[str]:
    """Cuts before each action. In "Open Settings → Privacy", the arrow leads through a menu."""
    hidden = wording.outside_quotes(text)
    arrows = list(_ARROW.finditer(hidden))
    parts = _ARROW.split(hidden)
    # Where the verbs are not known, only the length of the parts tells them from a menu's.
    foreign = not any(map(_acts, parts)) and all(" " in part for part in parts)
    pieces, start = [], 0
    for arrow, part in zip(arrows, parts[1:], strict=True):
        if (foreign and arrow[0].strip() != ">") or _acts(part):
            pieces.append(text[start : arrow.start()])
            start = arrow.end()
    return [piece for piece in (*pieces, text[start:]) if piece]


def _acts(part: str) -> bool:
    if _CHINESE_ACTION.match(part):
        return True
    # "File > Save As" and "Edit > Select All" name items, and so does a word alone.
    words = part.split()
    named = len(words) < 2 or (len(words) == 2 and part.istitle() and not _POINTS.match(part))
    return not named and (wording.is_action(part) or wording.is_check(part))
