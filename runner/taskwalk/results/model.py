"""What happened: the results of steps, of items and of a run, as `results.json` holds them."""

from typing import Literal, get_args

from pydantic import BaseModel, ConfigDict, computed_field

FORMAT = 1

Outcome = Literal["passed", "failed", "error", "blocked", "skipped", "not_run"]
OUTCOMES: tuple[Outcome, ...] = get_args(Outcome)
How = Literal["literal", "replay", "model", "judged", "healed"]
Kind = Literal["task", "setup", "teardown"]
Readiness = Literal["ready", "not_ready", "incomplete"]


class Record(BaseModel):
    model_config = ConfigDict(frozen=True)


class Usage(Record):
    model_calls: int = 0
    input_tokens: int = 0
    """Cached ones too."""
    output_tokens: int = 0
    cost_usd: float | None = 0
    """None where a model's price is not known."""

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
    file: str
    """From the project."""


class Question(Record):
    text: str
    answer: str = ""
    """Empty where nobody gave one."""


class Evaluation(Record):
    """The evaluator's opinion. It is asked only about what the runner has passed."""

    runner: Literal["passed"] = "passed"
    outcome: Literal["passed", "failed", "error"]
    reason: str
    is_given: bool = True
    """False where it could not be asked, or gave no usable answer."""
    model: str = ""
    screenshots: int = 0
    usage: Usage = Usage()
    """Also counted in that of its step or task."""


class StepResult(Record):
    number: int
    action: str = ""
    expected: str = ""
    outcome: Outcome = "not_run"
    how: How = "literal"
    """The dearest rung that the step used, or would have needed."""
    observed: str = ""
    """What the screen showed of the expected result."""
    screenshot: str | None = None
    """A path from the run's folder."""
    reason: str = ""
    """Why it did not pass."""
    did: tuple[str, ...] = ()
    """The literal sentences that were carried out or checked, phrases spelled out."""
    notes: tuple[str, ...] = ()
    console_errors: tuple[str, ...] = ()
    failed_requests: tuple[str, ...] = ()
    """Both since the step before. They decide nothing."""
    log: str | None = None
    """Where it did not pass, the device's or the app's log, as a path from the run's folder."""
    account: str = ""
    """The model's own few words on what it did or saw. They decide nothing."""
    chosen: tuple[str, ...] = ()
    """Those of `did` whose wording the model chose, because the tester gave none."""
    reused: tuple[Reuse, ...] = ()
    questions: tuple[Question, ...] = ()
    evaluation: Evaluation | None = None
    usage: Usage = Usage()
    place: str = ""
    """Where the task's file has the step, such as `line 4`."""
    seconds: float = 0


class Finding(Record):
    """A value that a step read from the screen for the report, or that a model noted."""

    name: str
    value: str


class ItemResult(Record):
    """The result of a task, a setup or a teardown."""

    id: str
    kind: Kind
    title: str
    outcome: Outcome = "not_run"
    verified: bool = False
    """Whether any expected result was judged. A pass without it only shows that steps ran."""
    flaky: bool = False
    seconds: float = 0
    reason: str = ""
    report: str
    """`<task>/<task>_report.md`, from the run's folder. The HTML report lies beside it."""
    screenshot: str | None = None
    """The last picture, `<task>/<task>_screenshot.png`."""
    trace: str | None = None
    """A Playwright trace, as a path from the run's folder."""
    objective: str = ""
    tags: tuple[str, ...] = ()
    preconditions: tuple[StepResult, ...] = ()
    """Each has its sentence as `expected`. One that was only assumed is `skipped`."""
    steps: tuple[StepResult, ...] = ()
    evaluation: Evaluation | None = None
    """Of the whole task."""
    findings: tuple[Finding, ...] = ()
    deliverables: tuple[str, ...] = ()
    """What the task's file asks to be handed in. Nothing checks these."""
    files: tuple[str, ...] = ()
    """What its tools wrote, as paths from the run's folder."""
    usage: Usage = Usage()
    metadata: dict[str, str] = {}
    known_issue: str = ""
    """The link of its `known_issue` mark. The outcome is the true one all the same."""
    attempt: int = 0
    """Which run of it this is, from 1. It is 0 where it never started."""
    attempts: tuple["ItemResult", ...] = ()
    """Its other runs, the first one first: retried, cut off, or a setup's on other workers."""
    worker: str = ""
    """Who ran it, where there were several workers or shards."""
    resumes: int = 0
    """How often the run had been resumed when it started."""
    url: str = ""
    """The `url` setting that it ran under."""
    platform: str = "browser"
    continues: str = ""
    """In a chain, the id of the item whose screen it went on from."""
    video: str | None = None
    """A path from the run's folder, as each of `frames` is."""
    frames: tuple[str, ...] = ()
    debug_files: tuple[str, ...] = ()
    """What `save_tree` and `save_conversation` wrote, as paths from the run's folder."""

    @property
    def is_vetoed(self) -> bool:
        """Whether the evaluator failed it, or one of its steps."""
        opinions = (self.evaluation, *(step.evaluation for step in self.steps))
        return any(one and one.outcome == "failed" for one in opinions)

    @property
    def is_known_failure(self) -> bool:
        return self.kind == "task" and self.outcome == "failed" and bool(self.known_issue)


class Gate(Record):
    """What a run must show to count as ready."""

    tags: tuple[str, ...] = ()
    """Every task with one of these must pass. With none, every task must."""
    verified: float = 0
    """The least share of the tasks, in percent, that must pass with something checked."""


class Choice(Record):
    """What narrowed a run down from all the tasks of its roots."""

    paths: tuple[str, ...] = ()
    tags: tuple[str, ...] = ()
    keyword: str = ""
    last_failed: bool = False
    posted: str = ""
    """Where the steps came to the server instead: the route, and a checksum of their text."""


class RunInfo(Record):
    id: str
    started: str
    """ISO 8601, with the offset from UTC."""
    seconds: float = 0
    interrupted: bool = False
    """The run was stopped, or its journal breaks off."""
    version: str = ""
    warnings: tuple[str, ...] = ()
    gate: Gate = Gate()
    choice: Choice = Choice()
    shard: str = ""
    """`I/N`, where this is one part of a run."""
    missing_shards: tuple[str, ...] = ()
    """Of a merged run. Their tasks are `not_run`."""
    outdated: tuple[str, ...] = ()
    """Of a resumed run: the items that are new, or were edited after they ran."""


class Ruling(Record):
    """The verdict that the reports lead with."""

    readiness: Readiness
    sentence: str


class RunResult(Record):
    format: int = FORMAT
    run: RunInfo
    verdict: Ruling | None = None
    """Set when the results are published."""
    usage: Usage = Usage()
    items: tuple[ItemResult, ...] = ()
    """In plan order."""

    @computed_field  # type: ignore[prop-decorator]
    @property
    def counts(self) -> dict[Outcome, int]:
        """How many tasks had each outcome. Setups and teardowns are not counted."""
        outcomes = [item.outcome for item in self.items if item.kind == "task"]
        return {outcome: outcomes.count(outcome) for outcome in OUTCOMES}

    @property
    def exit_status(self) -> int:
        outcomes = {item.outcome for item in self.items if not item.is_known_failure}
        if self.run.interrupted:
            return 130
        if "failed" in outcomes:
            return 1
        if outcomes & {"error", "blocked", "not_run"}:
            return 3
        return 0 if self.counts["passed"] or self.counts["failed"] else 2
