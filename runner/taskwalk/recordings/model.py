"""What a recording, a lesson and a kept answer hold.

Teams commit these files. So a new key, or a new meaning for one, takes a new `FORMAT`, and the
older ones must still be read.
"""

from typing import ClassVar, TypeVar

from pydantic import BaseModel, ConfigDict

Key = tuple[str, str, str, int, str]


class _Stored(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")


class Part(_Stored):
    """One of the tester's sentences, and the literal sentences that stand for it."""

    sentence: str
    claim: bool = False
    """Whether it says what is true, rather than what to do."""
    do: tuple[str, ...] = ()
    checks: tuple[str, ...] = ()
    chosen: tuple[str, ...] = ()
    """Those of `checks` whose wording the model chose."""
    assumed: bool = False


class Entry(_Stored):
    """One step of a task."""

    platform: str
    action: str = ""
    expected: str = ""
    occurrence: int = 1
    """Tells apart the steps of a task that are worded alike."""
    data: str = ""
    """A digest of the case's test data."""
    rules: str = ""
    """A digest of the rules' prose."""
    parts: tuple[Part, ...]

    @property
    def key(self) -> Key:
        return (self.platform, self.action, self.expected, self.occurrence, self.data)


class Recording(_Stored):
    noun: ClassVar[str] = "a recording"
    FORMAT: ClassVar[int] = 1
    task: str
    steps: tuple[Entry, ...]


class Lesson(_Stored):
    """What one task worked out for a sentence, and where that holds."""

    noun: ClassVar[str] = "a lesson"
    FORMAT: ClassVar[int] = 1
    task: str
    demonstration: bool = False
    platform: str
    app: str
    screen: str = ""
    """For people. It is `layout` that is compared."""
    layout: str
    """A digest of the kind of screen that the sentence began on."""
    data: str = ""
    """A digest of the test data and the variables."""
    rules: str = ""
    ensure: bool = False
    needs_same: dict[str, str] = {}
    """Digests of what else it leans on, such as the earlier steps."""
    on_screen: dict[str, str] = {}
    """Words that the model may have taken from the screen, with digests of what was around them."""
    on_the_way: dict[int, dict[str, str]] = {}
    """The same for the screens that it brings up itself, by how many actions it has done."""
    only_an_example: str = ""
    """Why it is never reused as it is."""
    turns_true: bool = False
    """One of its checks was false before the action."""
    part: Part


class Answer(_Stored):
    app: str
    question: str
    answer: str = ""
    secret: str = ""
    """In place of `answer`: the name of the environment variable that may hold it."""

    def is_for(self, app: str, question: str) -> bool:
        return self.app == app and self.question.casefold().split() == question.casefold().split()


class Answers(_Stored):
    noun: ClassVar[str] = "a list of answers"
    FORMAT: ClassVar[int] = 1
    answers: tuple[Answer, ...]


Stored = TypeVar("Stored", Recording, Lesson, Answers)
