"""What a header's cells mean, by their names and by the `columns` setting."""

import json
import re
from collections import Counter
from collections.abc import Mapping, Sequence
from functools import lru_cache

from taskwalk.errors import did_you_mean
from taskwalk.plan.declared import BadSetting
from taskwalk.plan.readers.prose.labels import Role, field_meaning, known_meaning, role_of
from taskwalk.plan.readers.tables.columns import Row, column_letters, plain_meanings

# The words of the setting, and the label that each stands for.
ROLE_WORDS = {
    "id": "case id",
    "title": "title",
    "objective": "objective",
    "precondition": "precondition",
    "number": "step number",
    "steps": "step",
    "expected": "expected result",
    "data": "data",
    "setup": "setup",
    "cleanup": "cleanup",
    "postcondition": "postcondition",
    "deliverables": "deliverable",
    "optional": "optional",
    "skip": "skip",
    "tags": "tag",
    "actual": "actual result",
    "notes": "note",
    "ignore": "ignore",
}
_NUMBERED = re.compile(r"(.*?\D)[ _#]*\d{1,3}")
_OF_A_STEP = (Role.STEPS, Role.EXPECTED, Role.DATA)


class Headers:
    def __init__(self, setting: Mapping[str, str]) -> None:
        self._set = {_key(name): _meaning(name, word) for name, word in setting.items()}

    def names(self, header: Row, width: int = 0) -> list[str]:
        """The second "Steps" is `Steps (2)`, and a column with no name is `column C`."""
        return list(_names(header.cells, width))

    def settled(self, name: str) -> str:
        """What the setting says that the column of this name holds."""
        return self._set.get(_key(name), "") if self._set else ""

    def meanings(self, header: Row) -> list[str]:
        found = list(_meanings(header.cells))
        if self._set:
            for index, name in enumerate(self.names(header)[: len(found)]):
                found[index] = (header.cell(index) and self.settled(name)) or found[index]
        return found


# A document may repeat one header for thousands of cases.
@lru_cache(maxsize=32)
def _names(cells: tuple[str, ...], width: int) -> Sequence[str]:
    seen: Counter[str] = Counter()
    names = []
    for index, cell in enumerate((*cells, *[""] * (width - len(cells)))):
        name = " ".join(cell.split()) or f"column {column_letters(index)}"
        seen[key := _key(name)] += 1
        names.append(name if seen[key] == 1 else f"{name} ({seen[key]})")
    return names


@lru_cache(maxsize=32)
def _meanings(cells: tuple[str, ...]) -> Sequence[str]:
    found = plain_meanings(Row(cells, ""))
    # A row that starts "Step 1" is a step, but one that goes on to "Step 2" is a header.
    numbered = [_numbered(cell.strip()) for cell in cells[: len(found)]]
    if sum(role_of(meaning) is Role.STEPS for meaning in numbered) > 1:
        return [each or meaning for each, meaning in zip(numbered, found, strict=True)]
    return found


def advice(name: str, *words: str) -> str:
    """The end of a message, which shows the setting as it would be typed."""
    first, *others = words
    rest = f" (or {', '.join(others)})" if others else ""
    header = json.dumps(name, ensure_ascii=False)
    return f"in a rules file, as in columns: {{{header}: {first}}}{rest}."


def _key(name: str) -> str:
    return " ".join(name.casefold().split())


def _numbered(name: str) -> str:
    found = _NUMBERED.fullmatch(name) if len(name) < 40 else None
    meaning = known_meaning(found[1]) if found else ""
    return meaning if role_of(meaning) in _OF_A_STEP else ""


def _meaning(name: str, word: str) -> str:
    if meaning := ROLE_WORDS.get(_key(word)):
        return meaning
    # "expected result" and "action" are as clear as the listed words.
    role = role_of(field_meaning(word.strip()))
    for meaning in ROLE_WORDS.values():
        if role and role_of(meaning) is role:
            return meaning
    if role is Role.DETAIL:
        return field_meaning(word.strip())
    raise BadSetting(
        f'the setting "columns" gives "{name}" the role "{word}", which is not known.'
        f"{did_you_mean(word, ROLE_WORDS)} The roles are {', '.join(ROLE_WORDS)}."
    )
