"""What happened: the results of steps, of items and of a run, as `results.json` holds them.

Every field here is public for good, and its docstring is its description in the JSON Schema.
"""

from typing import Literal, get_args

from pydantic import BaseModel, ConfigDict, computed_field

FORMAT = 1
"""Of `results.json`, the journal and `history.json`, which share these types."""

Outcome = Literal["passed", "failed", "error", "blocked", "skipped", "not_run"]
OUTCOMES: tuple[Outcome, ...] = get_args(Outcome)
How = Literal["literal", "replay", "model", "judged", "healed"]
Kind = Literal["task", "setup", "teardown"]
Readiness = Literal["ready", "not_ready", "incomplete"]


class Record(BaseModel):
    model_config = ConfigDict(frozen=True)


class Usage(Record):
    """What was asked of models."""

    model_calls: int = 0
    """How many requests were answered."""
    input_tokens: int = 0
    """The tokens that were sent, cached ones too."""
    output_tokens: int = 0
    """The tokens that came back."""
    cost_usd: float | None = 0
    """In US dollars. Null where a model's price is not known."""

    def __add__(self, other: "Usage") -> "Usage":
        costs = self.cost_usd, other.cost_usd
        return Usage(
            model_calls=self.model_calls + other.model_calls,
            input_tokens=self.input_tokens + other.input_tokens,
            output_tokens=self.output_tokens + other.output_tokens,
            cost_usd=None
            if costs[0] is None or costs[1] is None
            else round(costs[0] + costs[1], 6),
        )


class Reuse(Record):
    """A lesson that a step drew on."""

    task: str
    """The id of the task that taught it."""
    demonstration: bool = False
    """Whether that task was marked as a demonstration."""
    file: str
    """The lesson's path from the project."""


class Question(Record):
    """What the model asked a person."""

    text: str
    """The question."""
    answer: str = ""
    """Empty where nobody gave one."""


class Evaluation(Record):
    """The evaluator's opinion. It is asked only about what the runner has passed."""

    outcome: Literal["passed", "failed", "error"]
    """What it made of the step or the task."""
    reason: str
    """Why, in its own words."""
    answered: bool = True
    """False where it could not be asked, or gave no usable answer."""
    model: str = ""
    """The model that was asked."""
    screenshots: int = 0
    """How many pictures it was shown."""
    usage: Usage = Usage()
    """Also counted in that of its step or task."""


class StepResult(Record):
    """The result of a step or a precondition."""

    number: int
    """Its place in the item, from 1."""
    action: str = ""
    """The action as written. It may be empty."""
    expected: str = ""
    """The expected result as written. It may be empty."""
    outcome: Outcome = "not_run"
    """How it ended."""
    how: How = "literal"
    """The dearest way that the step used, or would have needed."""
    observed: str = ""
    """What the screen showed of the expected result."""
    screenshot: str | None = None
    """Its picture, as a path from the run's folder."""
    reason: str = ""
    """Why it did not pass."""
    did: tuple[str, ...] = ()
    """The literal sentences that were carried out or checked, phrases spelled out."""
    notes: tuple[str, ...] = ()
    """Remarks on how the step went."""
    console_errors: tuple[str, ...] = ()
    """The page's errors since the step before. They decide nothing."""
    failed_requests: tuple[str, ...] = ()
    """The page's requests that failed since the step before. They decide nothing."""
    log: str | None = None
    """Where it did not pass, the device's or the app's log, as a path from the run's folder."""
    model_comment: str = ""
    """The model's own few words on what it did or saw. They decide nothing."""
    chosen: tuple[str, ...] = ()
    """Those of `did` whose wording the model chose, because the tester gave none."""
    reused: tuple[Reuse, ...] = ()
    """The lessons that it drew on."""
    questions: tuple[Question, ...] = ()
    """What the model asked a person."""
    evaluation: Evaluation | None = None
    """The evaluator's opinion of this step."""
    usage: Usage = Usage()
    """What this step asked of models."""
    place: str = ""
    """Where the task's file has the step, such as `line 4`."""
    seconds: float = 0
    """How long it took."""


class Finding(Record):
    """A value that a step read from the screen for the report, or that a model noted."""

    name: str
    """What the value is of."""
    value: str
    """The value, as text."""


class ItemResult(Record):
    """The result of a task, a setup or a teardown."""

    id: str
    """The file's path from the root, with `#case` where it holds several cases."""
    kind: Kind
    """What its file's name makes it."""
    title: str
    """What its file calls it."""
    outcome: Outcome = "not_run"
    """How it ended."""
    verified: bool = False
    """Whether any expected result was judged. A pass without it only shows that steps ran."""
    flaky: bool = False
    """Whether it passed only after another attempt had gone wrong."""
    seconds: float = 0
    """How long this attempt took."""
    reason: str = ""
    """Why it did not pass."""
    report: str
    """`<task>/<task>_report.md`, from the run's folder. The HTML report lies beside it."""
    screenshot: str | None = None
    """The last picture, as a path from the run's folder."""
    trace: str | None = None
    """A Playwright trace, as a path from the run's folder."""
    objective: str = ""
    """What its file says that it is for."""
    tags: tuple[str, ...] = ()
    """Its own tags, and those of its folders."""
    preconditions: tuple[StepResult, ...] = ()
    """Each has its sentence as `expected`. One that was only assumed is `skipped`."""
    steps: tuple[StepResult, ...] = ()
    """All its steps, also those that never ran."""
    evaluation: Evaluation | None = None
    """The evaluator's opinion of the whole task."""
    findings: tuple[Finding, ...] = ()
    """What its steps read from the screen for the report."""
    deliverables: tuple[str, ...] = ()
    """What the task's file asks to be handed in. Nothing checks these."""
    files: tuple[str, ...] = ()
    """What its tools wrote, as paths from the run's folder."""
    usage: Usage = Usage()
    """What this attempt asked of models."""
    metadata: dict[str, str] = {}
    """The team's own columns and keys."""
    known_issue: str = ""
    """The link of its `known_issue` mark. The outcome is the true one all the same."""
    attempt: int = 0
    """Which run of it this is, from 1. It is 0 where it never started."""
    other_attempts: tuple["ItemResult", ...] = ()
    """Its other runs, the first one first: retried, cut off, or a setup's on other workers."""
    worker: str = ""
    """Who ran it, where there were several workers or shards."""
    resumes: int = 0
    """How often the run had been resumed when it started."""
    url: str = ""
    """The `url` setting that it ran under."""
    platform: str = "browser"
    """Where it ran: `browser`, `desktop`, `android` or `ios`. Others may be added."""
    continues: str = ""
    """In a chain, the id of the item whose screen it went on from."""
    video: str | None = None
    """With `record`, its video, as a path from the run's folder."""
    frames: tuple[str, ...] = ()
    """With `record`, its frames, as paths from the run's folder."""
    debug_files: tuple[str, ...] = ()
    """What `save_tree` and `save_conversation` wrote, as paths from the run's folder."""


def is_vetoed(item: ItemResult) -> bool:
    """Whether the evaluator failed it, or one of its steps."""
    opinions = (item.evaluation, *(step.evaluation for step in item.steps))
    return any(one and one.outcome == "failed" for one in opinions)


def is_known_failure(item: ItemResult) -> bool:
    return item.kind == "task" and item.outcome == "failed" and bool(item.known_issue)


class Gate(Record):
    """What a run must show to count as ready."""

    tags: tuple[str, ...] = ()
    """Every task with one of these must pass. With none, every task must."""
    verified: float = 0
    """The least share of the tasks, in percent, that must pass with something checked."""


class Selection(Record):
    """What narrowed a run down from all the tasks of its roots."""

    paths: tuple[str, ...] = ()
    """The files and folders that were named, unless they are whole roots."""
    tags: tuple[str, ...] = ()
    """Those of `--tag`."""
    keyword: str = ""
    """That of `-k`."""
    last_failed: bool = False
    """Whether `--last-failed` was given."""
    posted: str = ""
    """Where the steps came to the server instead: the route, and a checksum of their text."""


class RunInfo(Record):
    """The run as a whole."""

    id: str
    """The name that its folder was given."""
    started: str
    """ISO 8601, with the offset from UTC."""
    seconds: float = 0
    """How long it took. The time until it was resumed is left out."""
    interrupted: bool = False
    """The run was stopped, or its journal breaks off."""
    taskwalk_version: str = ""
    """The version of taskwalk that started it."""
    warnings: tuple[str, ...] = ()
    """What was passed over, or is doubtful."""
    gate: Gate = Gate()
    """The `gate` setting."""
    selection: Selection = Selection()
    """All empty in a run of all the tasks."""
    shard: str = ""
    """`I/N`, where this is one part of a run."""
    missing_shards: tuple[str, ...] = ()
    """Of a merged run, each as `I/N`. Their tasks are `not_run`."""
    outdated: tuple[str, ...] = ()
    """Of a resumed run: the ids of the items that are new, or were edited after they ran."""


class RunVerdict(Record):
    """The verdict that the reports lead with."""

    readiness: Readiness
    """Whether the run meets its gate."""
    sentence: str
    """The verdict and its reasons, in English. The wording may change."""


class RunResult(Record):
    """What a run of taskwalk found. Later versions may add keys to any object."""

    format: int = FORMAT
    """The version of this format."""
    run: RunInfo
    """The run as a whole."""
    verdict: RunVerdict | None = None
    """Whether the app is ready. It is given when the run has ended."""
    usage: Usage = Usage()
    """What the whole run asked of models: in every attempt, and to transcribe scans."""
    items: tuple[ItemResult, ...] = ()
    """The tasks, setups and teardowns, in plan order."""

    @computed_field  # type: ignore[prop-decorator]
    @property
    def counts(self) -> dict[Outcome, int]:
        """How many tasks had each outcome. Setups and teardowns are not counted."""
        outcomes = [item.outcome for item in self.items if item.kind == "task"]
        return {outcome: outcomes.count(outcome) for outcome in OUTCOMES}

    @property
    def exit_status(self) -> int:
        """What `taskwalk run` exits with."""
        outcomes = {item.outcome for item in self.items if not is_known_failure(item)}
        if self.run.interrupted:
            return 130
        if "failed" in outcomes:
            return 1
        if outcomes & {"error", "blocked", "not_run"}:
            return 3
        return 0 if self.counts["passed"] or self.counts["failed"] else 2
