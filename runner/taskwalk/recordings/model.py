"""What a recording holds."""

from pydantic import BaseModel, ConfigDict

FORMAT = 1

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
    format: int = FORMAT
    task: str
    steps: tuple[Entry, ...]
