"""What readers give, whatever the format: cases, and rules."""

from dataclasses import dataclass, field, replace

from taskwalk.errors import UnreadableFile
from taskwalk.plan import limits
from taskwalk.plan.declared import Declared, at, split_tags
from taskwalk.plan.model import Step
from taskwalk.plan.readers.prose.labels import Role, is_named, known_meaning
from taskwalk.plan.readers.prose.literal import is_literal_action
from taskwalk.plan.readers.prose.tagging import tags_of
from taskwalk.plan.readers.prose.wording import data_pairs, is_claim, is_placeholder
from taskwalk.platforms import Platform

EMPTY = "the file is empty. Write its steps, or remove it."


@dataclass(frozen=True)
class Rules:
    declared: Declared = field(default_factory=Declared)
    prose: str = ""


@dataclass
class Case:
    """One test case, filled in as a reader goes through its file."""

    place: str = ""
    id: str = ""
    title: str = ""
    steps: list[Step] = field(default_factory=list)
    objective: list[str] = field(default_factory=list)
    preconditions: list[str] = field(default_factory=list)
    deliverables: list[str] = field(default_factory=list)
    tags: list[str] = field(default_factory=list)
    data: dict[str, str] = field(default_factory=dict)
    examples: list[dict[str, str]] = field(default_factory=list)
    """Rows of test data. The case runs once for each, with the row as its `data`."""
    platform: Platform | None = None
    """What its format implies, which counts where no setting names one."""
    metadata: dict[str, str] = field(default_factory=dict)
    declared: Declared = field(default_factory=Declared)
    """Its front matter, or the keys that stand for it."""
    warnings: list[str] = field(default_factory=list)
    problem: str = ""
    """Why it can't be run, though the rest of its file can."""
    clean_up: set[int] = field(default_factory=set)
    """Which of the steps only tidy up."""

    def add(self, role: Role, text: str, place: str, name: str = "") -> None:
        """Files one line under its role. `name` is the label that the file gave it."""
        if not text or (role is not Role.STEPS and is_placeholder(text)):
            return
        match role:
            case Role.ID:
                self.id = self.id or text
            case Role.TITLE:
                self.title = self.title or text
            case Role.STEPS | Role.MORE_STEPS:
                self.add_step(Step(text, place=place))
            case Role.EXPECTED:
                self.expect(text, place)
            case Role.OBJECTIVE:
                self.objective.append(text)
            case Role.PRECONDITION if text.lower().rstrip(".") != "none":
                self.preconditions.append(text)
            case Role.DELIVERABLES:
                self.deliverables.append(text)
            case Role.TAGS:
                self.tags += split_tags(text)
            case Role.DATA:
                self.add_data(text)
            case Role.NOTE | Role.DETAIL:
                self.note(name, text)
                self.tags += tags_of(known_meaning(name), text)

    def add_step(self, step: Step) -> None:
        if len(self.steps) >= limits.STEPS:
            message = f"the case is over the limit of {limits.STEPS:,} steps. Split it."
            raise UnreadableFile(at(step.place, message))
        self.steps.append(step)

    def add_clean_up(self, text: str, place: str, name: str) -> None:
        count = len(self.steps)
        self.add(Role.EXPECTED if is_end_state(name, text) else Role.MORE_STEPS, text, place)
        self.clean_up.update(range(count, len(self.steps)))

    def last_main_step(self) -> int:
        if not self.clean_up:
            return len(self.steps) - 1
        return next((i for i in reversed(range(len(self.steps))) if i not in self.clean_up), -1)

    def expect(self, text: str, place: str, step: int = -1) -> None:
        """Adds an expected result to a step, by default the latest."""
        if is_placeholder(text):
            return
        if not self.steps:
            self.add_step(Step(place=place))
        last = self.steps[step]
        check_passage(last.expected, place)
        expected = f"{last.expected}\n{text}".strip()
        self.steps[step] = Step(last.action, expected, last.place, last.optional, last.goes_on)

    def extend_action(self, text: str) -> None:
        last = self.steps[-1]
        check_passage(last.action, last.place)
        self.steps[-1] = replace(last, action=f"{last.action} {text}".strip())

    def add_data(self, text: str, *, of_step: bool = False) -> None:
        """Test data: named values where it has that form, and otherwise words for a model."""
        pairs = data_pairs(text)
        clash = any(self.data.get(name, value) != value for name, value in pairs)
        if pairs and not clash:
            self.data.update(pairs)
        elif self.steps and (of_step or clash):
            # Left in `data`, an earlier step's value would be typed in place of this one's.
            if text not in self.steps[-1].action:
                self.extend_action(f"(test data: {text})")
        else:
            check_passage(self.data.get("Test data", ""), self.place)
            self.data["Test data"] = f"{self.data.get('Test data', '')}\n{text}".strip()

    def note(self, name: str, text: str) -> None:
        before = self.metadata.get(name, "")
        if len(before) < limits.PASSAGE_CHARACTERS and text not in before:
            self.metadata[name] = f"{before}\n{text}".strip()

    def sentences(self) -> list[str]:
        """Everything that it says, for rules that were written in the shape of a task."""
        steps = [text for step in self.steps for text in (step.action, step.expected)]
        data = [f"{name}: {value}" for name, value in self.data.items()]
        parts = [self.title, *self.objective, *self.preconditions, *data, *steps]
        return [part for part in (*parts, *self.deliverables) if part]


def is_end_state(name: str, text: str) -> bool:
    """Whether this is a postcondition that says how things stand, and not what to do."""
    return is_named(name, "postcondition") and is_claim(text) and not is_literal_action(text)


def check_passage(text: str, place: str) -> None:
    if len(text) > limits.PASSAGE_CHARACTERS:
        limit = f"{limits.PASSAGE_CHARACTERS:,} characters"
        raise UnreadableFile(at(place, f"a step or a cell is over the limit of {limit}. Split it."))


def check_case_count(count: int) -> None:
    if count > limits.CASES:
        raise UnreadableFile(f"the file is over the limit of {limits.CASES:,} cases. Split it.")
