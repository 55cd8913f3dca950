"""What will run: folders, tasks and steps, with their settings already cascaded."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

from taskwalk.language.phrase import Phrase
from taskwalk.settings import Settings


@dataclass(frozen=True, slots=True)
class Step:
    action: str = ""
    expected: str = ""
    """Several expected results stand on a line each."""
    place: str = ""
    """Where the file has it, such as `line 4`."""
    optional: bool = False
    """Set by a column or a key. A mark in the sentence itself is the grammar's business."""
    goes_on: bool = False
    """Whether the later steps and its chain go on if it doesn't pass. Its task still fails."""


@dataclass(frozen=True)
class Opening:
    """A `url` setting at the folder or task that declares it."""

    url: str
    """As written: it may hold variables, and may be a relative folder or file."""
    base: Path
    """The folder that a relative `url` starts from."""


@dataclass(frozen=True)
class Task:
    """A task, a setup or a teardown."""

    id: str
    kind: Literal["task", "setup", "teardown"]
    title: str
    file: Path
    root: Path
    settings: Settings
    case: str = ""
    """The case's id, only where the file holds several cases."""
    row: str = ""
    """Which row of its case's examples this is. `case` then ends with it."""
    steps: tuple[Step, ...] = ()
    objective: str = ""
    preconditions: tuple[str, ...] = ()
    data: Mapping[str, str] = field(default_factory=dict)
    deliverables: tuple[str, ...] = ()
    metadata: Mapping[str, str] = field(default_factory=dict)
    rules: tuple[str, ...] = ()
    """The prose of the rules files above, the root's first."""
    phrases: tuple[Phrase, ...] = ()
    """The nearest definitions first."""
    opens: Opening | None = None
    """Set where the task itself, not its folder, declares `url`."""
    chain: str | None = None
    """Equal for the setups and tasks that continue one another. Never set on a teardown."""
    skip: str = ""
    """Why it will not run: it is marked `skip`, or has neither steps nor an expected result."""
    problem: str = ""
    """Why its file can't be read. It names the file, the place and the fix."""


@dataclass(frozen=True)
class Folder:
    id: str
    """The path from the root, empty for the root itself."""
    opens: Opening | None = None
    """Set where this folder's rules declare `url`, and on a root wherever `url` comes from."""
    setups: tuple[Task, ...] = ()
    tasks: tuple[Task, ...] = ()
    folders: tuple["Folder", ...] = ()
    teardowns: tuple[Task, ...] = ()

    def items(self) -> Iterator[Task]:
        """Everything in and below this folder, in the order that it runs."""
        yield from self.setups
        yield from self.tasks
        for folder in self.folders:
            yield from folder.items()
        yield from self.teardowns


@dataclass(frozen=True)
class Remark:
    file: str
    """The path from the root."""
    message: str


@dataclass(frozen=True)
class Plan:
    roots: tuple[Folder, ...]
    warnings: tuple[Remark, ...] = ()
    passed_over: tuple[Remark, ...] = ()
    """Files that are neither read nor among the names that are always left alone."""
    accounts: tuple[Remark, ...] = ()
    """How each file was understood: as what, and which of its parts were passed over."""

    def items(self) -> Iterator[Task]:
        for root in self.roots:
            yield from root.items()
