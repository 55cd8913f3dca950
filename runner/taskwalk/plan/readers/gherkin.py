"""Reads Gherkin: a case for each scenario, and a step for each of its keyword lines."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import Any

from taskwalk.errors import UnreadableFile
from taskwalk.language.grammar import parse
from taskwalk.plan.data_files import Rows, check_names
from taskwalk.plan.declared import Declared
from taskwalk.plan.files import decode
from taskwalk.plan.front_matter import split_front_matter
from taskwalk.plan.model import Step
from taskwalk.plan.placeholders import as_typed, unfilled
from taskwalk.plan.readers.case import EMPTY, Case, check_case_count, check_passage
from taskwalk.plan.readers.gherkin_source import Feature, parse_feature
from taskwalk.plan.readers.prose import wording
from taskwalk.plan.readers.reading import Reading
from taskwalk.plan.tree import check_total
from taskwalk.ui.checks import Check
from taskwalk.ui.target import quote

Node = dict[str, Any]

_AN_ID = re.compile(
    r"(?:(?i:id|tc|testcase)[:=]\s*)(\S+)|([A-Za-z]{1,12}[-_][A-Za-z]?\d+|[CT]C?\d+)"
)
_SKIPPING = ("skip", "ignore", "disabled")
_SUBJECT = r"(?:i|we|he|she|they|(?:the )?user)"
# "Then the user goes to the cart" and "Then user enters the shop" may be claims, so are judged.
_ACTING = re.compile(
    rf"(?:{_SUBJECT} (?:(?:double-|right-)?clicks?|taps?|press(?:es)?|types?|fills?|selects?|"
    rf"scrolls?|hovers?)|(?:click|tap) on|(?:{_SUBJECT} )?(?:click|tap|press|type|enter|select)s?"
    r"(?= (?:the )?[\"'“])) ",
    re.IGNORECASE,
)
_CHECKING = re.compile(r"\b(?:should|must|sees?|verif\w+|is|are|shows?|contains?|appears?)\b", re.I)
_STATING = re.compile(r"\b(?:am|is|are)\b", re.IGNORECASE)


def read_cases(data: bytes, reading: Reading) -> list[Case]:
    declared, text = split_front_matter(decode(data))
    if not text.strip():
        raise UnreadableFile(EMPTY)
    feature = parse_feature(text)
    reading.account.append(f"Read as Gherkin, in the language {feature.language}.")
    reader = _Reader(feature, declared, reading)
    cases = list(reader.group(feature.tree, [], [], [])) if feature.tree else []
    if not cases:
        raise UnreadableFile('it has no scenario. Add a line such as "Scenario: Pay", and steps.')
    cases[0].warnings += feature.warnings
    # A tag that several scenarios share names a story, and none of them.
    places = Counter(id for id, _ in {(case.id, case.place) for case in cases})
    for case in cases:
        case.id = case.id if places[case.id] == 1 else ""
    return cases


class _Reader:
    def __init__(self, feature: Feature, declared: Declared, reading: Reading) -> None:
        self.feature, self.declared, self.reading = feature, declared, reading
        self.cases = self.steps = 0

    def group(
        self, node: Node, background: list[tuple[Step, bool]], tags: list[str], about: list[str]
    ) -> Iterator[Case]:
        """A feature, or a rule within it."""
        tags = [*tags, *_tags(node)]
        about = [*about, f"{node['keyword']}: {node['name']}"] if node["name"] else about
        for child in node["children"]:
            if "background" in child:
                background = [*background, *self._steps(child["background"])]
            elif "rule" in child:
                yield from self.group(child["rule"], background, tags, about)
            else:
                yield from self._scenario(child["scenario"], background, tags, about)

    def _scenario(
        self, node: Node, background: list[tuple[Step, bool]], tags: list[str], about: list[str]
    ) -> Iterator[Case]:
        own = self._steps(node)
        steps = [*background, *own] if own else []
        ids = (found for tag in _tags(node) if (found := _AN_ID.fullmatch(tag)))
        id = next((found[1] or found[2] for found in ids), "")
        blocks = self._examples(node)
        for more_tags, rows in blocks or [([], [])]:
            self._count(len(steps) + len(tags))
            case = Case(self.feature.place(node), id, node["name"], examples=rows)
            case.tags = list(dict.fromkeys([*tags, *_tags(node), *more_tags]))
            case.objective = [*about, *wording.split_lines(node["description"])]
            case.preconditions = list(_states(steps))
            for step, _ in steps:
                case.add_step(step)
            skip = next((f"Tagged @{tag}." for tag in case.tags if tag.lower() in _SKIPPING), "")
            if node["examples"] and not blocks:
                skip = "Its examples have no rows."
                case.warnings.append(f"{case.place}: its examples have no rows, so it is skipped.")
            elif not blocks and not self.declared.values.get("examples"):
                self._refuse_unfilled(node, case)
            values = {**self.declared.values, "skip": skip} if skip else self.declared.values
            case.declared = Declared(values, self.declared.places)
            yield case

    def _refuse_unfilled(self, node: Node, case: Case) -> None:
        said = " ".join(f"{step.action} {step.expected}" for step in case.steps)
        if node["keyword"] in self.feature.outline_keywords and (slot := unfilled(said, ())):
            raise UnreadableFile(
                f'{case.place}: the outline uses {slot}, but has no examples. Add "Examples:" and '
                'a table, or name a file as "examples" in front matter.'
            )

    def _count(self, steps: int) -> None:
        self.cases, self.steps = self.cases + 1, self.steps + steps
        check_case_count(self.cases)
        check_total(self.steps)

    def _examples(self, scenario: Node) -> list[tuple[list[str], Rows]]:
        """Tables with the same tags and columns are one."""
        blocks: dict[tuple[tuple[str, ...], frozenset[str]], Rows] = {}
        for node in (node for node in scenario["examples"] if node["tableBody"]):
            names = _cells(node["tableHeader"])
            check_names(names, self.feature.place(node["tableHeader"]))
            rows = blocks.setdefault((tuple(_tags(node)), frozenset(names)), [])
            rows += [dict(zip(names, _cells(row), strict=True)) for row in node["tableBody"]]
        return [(list(tags), rows) for (tags, _), rows in blocks.items()]

    def _steps(self, node: Node) -> list[tuple[Step, bool]]:
        """Each step, and whether it is a Given."""
        steps, kind = [], "When"
        for step in node["steps"]:
            kind = self.feature.kinds.get(step["keyword"], kind)
            text, place = _text(step), self.feature.place(step)
            check_passage(text, place)
            if not text:
                raise UnreadableFile(f"{place}: the step has only a keyword. Write the rest of it.")
            is_claim = kind == "Then" and not _acts(step["text"])
            if kind == "Then" and not is_claim:
                self.reading.account.append(f"{place}: this Then acts, so it is carried out.")
            made = Step(expected=text, place=place) if is_claim else Step(text, place=place)
            steps.append((made, kind == "Given"))
        return steps


def _tags(node: Node) -> list[str]:
    return [tag["name"].removeprefix("@") for tag in node["tags"]]


def _cells(row: Node) -> list[str]:
    return [cell["value"] for cell in row["cells"]]


def _text(step: Node) -> str:
    text: str = step["text"]
    if "docString" in step:
        return f"{text} {quote(as_typed(step['docString']['content']))}".strip()
    if "dataTable" in step:
        rows = (" | ".join(map(quote, _cells(row))) for row in step["dataTable"]["rows"])
        return f"{text} (table: {' '.join(f'[{row}]' for row in rows)})".strip()
    return text


def _acts(text: str) -> bool:
    return bool(_ACTING.match(text)) and not _CHECKING.search(wording.outside_quotes(text))


def _states(steps: Sequence[tuple[Step, bool]]) -> Iterator[str]:
    """The opening Givens that are literal checks. As steps alone, nothing would make them true."""
    for step, is_given in steps:
        text = step.action
        if not (is_given and _STATING.search(text) and _is_check(re.sub(r"\d+", "1", text))):
            return
        yield text


@lru_cache(maxsize=4096)
def _is_check(text: str) -> bool:
    meaning = parse(text)
    return bool(meaning) and all(isinstance(one, Check) for one in meaning or ())
