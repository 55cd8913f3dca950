"""Rewrites Given, When and Then lines as the steps and expected results that they are."""

import re
from collections.abc import Iterator, Sequence

from taskwalk.plan.readers.documents.lines import Line
from taskwalk.plan.readers.prose import wording
from taskwalk.plan.readers.prose.keywords import KEYWORD, in_english

_SCENARIO = re.compile(
    r"\W*(?:scenario|example|cenário|escenario|scénario|сценарий)\b", re.IGNORECASE
)
_TAGS = re.compile(r"(?:@\S++\s*+)++")


def with_scenarios(lines: Sequence[Line]) -> list[Line]:
    if not any(KEYWORD.match(line.text) for line in lines):
        return list(lines)
    result: list[Line] = []
    end = 0
    for index, line in enumerate(lines):
        if index < end:
            continue
        run = list(_run(lines, index)) if KEYWORD.match(line.text) else []
        end = index + len(run)
        named = bool(result and _SCENARIO.match(result[-1].text))
        # In "When it has loaded, click Pay. Then leave", the words are part of the sentences.
        keywords = [keyword for keyword, _ in run]
        if "then" not in keywords or not (named or keywords[0] == "given"):
            result += lines[index : max(end, index + 1)]
            continue
        if named and len(result) > 1 and _TAGS.fullmatch(result[-2].text):
            tags = result.pop(-2)
            result[-1] = result[-1]._replace(gap=True)
            result.append(Line(f"Tags: {tags.text}", tags.place))
        if not (result and result[-1].text.rstrip(":").lower().endswith("steps")):
            result.append(Line("Steps:", line.place))
        result += _steps(run)
    return result


def _run(lines: Sequence[Line], start: int) -> Iterator[tuple[str, Line]]:
    for index in range(start, len(lines)):
        line = lines[index]
        found = KEYWORD.match(line.text) if line.kind in ("text", "item") else None
        if not found:
            return
        yield in_english(found[1]), line._replace(text=line.text[found.end() :])


def _steps(run: Sequence[tuple[str, Line]]) -> Iterator[Line]:
    checking, count = False, 0
    for keyword, line in run:
        checking = keyword == "then" or (checking and keyword in ("and", "but"))
        if checking and not wording.is_action(line.text):
            yield Line(f"Expected: {line.text}", line.place, depth=1)
        else:
            count += 1
            yield Line(line.text, line.place, "item", 0, count)
