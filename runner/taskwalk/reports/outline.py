"""What a report shows and in which order, whatever its format."""

import posixpath
import re
from collections import Counter, defaultdict
from dataclasses import dataclass

from taskwalk.reports import figures, joining, model_work, standings, wording
from taskwalk.reports.escaping import href, lines
from taskwalk.results.model import ItemResult, RunInfo, RunResult, StepResult
from taskwalk.retelling import retold
from taskwalk.translation import marked, tr

INDEX = "index.html"
SUMMARY = "summary.md"
STYLESHEET = "report.css"
SCRIPT = "report.js"
JUNIT = "junit.xml"
WORKBOOK = "results.xlsx"
PART_COLUMNS = (marked("Passed"), marked("Failed"), marked("Other"), marked("Pass rate"))
TOP_FOLDER = marked("Top folder")

# Folders may hold a `#` and cases a `/`, so the file ends at the first extension before a `#`.
_FILE_AND_CASE = re.compile(r"(.*?\.[A-Za-z]{2,8})#(.*)", re.DOTALL)
_QUOTED = re.compile(r'"([^"]*)"')
_WEB_ADDRESS = re.compile(r"https?://[^\s<>]+", re.IGNORECASE)
_WORD = re.compile(r"\w+")


@dataclass(frozen=True)
class Part:
    """The tasks of one folder or tag."""

    name: str
    number: int
    """Its place among `by_folder` or `by_tag`."""
    counts: Counter[standings.Standing]

    @property
    def cells(self) -> tuple[str, ...]:
        """Under `PART_COLUMNS`."""
        total, passed = self.counts.total(), standings.verified(self.counts)
        numbers = passed, self.counts["failed"], total - passed - self.counts["failed"]
        return (*(f"{number:,}" for number in numbers), figures.percent(passed, total))


def breakdowns(result: RunResult) -> dict[str, list[Part]]:
    """Each with the worst first. One that would only repeat the run's counts is left out."""
    found = {}
    for name, groups in ((marked("Folder"), by_folder(result)), (marked("Tag"), by_tag(result))):
        parts = [
            Part(key or tr(TOP_FOLDER), number, counts)
            for number, (key, items) in enumerate(groups.items())
            if (counts := standings.tally(items))
        ]
        parts.sort(key=lambda part: standings.verified(part.counts) / part.counts.total())
        if len(parts) > (name == "Folder"):
            found[name] = parts
    return found


def by_folder(result: RunResult) -> dict[str, list[ItemResult]]:
    """Items in plan order, except that a teardown stays with its folder. The root is ``""``."""
    folders = defaultdict(list)
    for item in result.items:
        folders[folder_of(item)].append(item)
    return folders


def by_tag(result: RunResult) -> dict[str, list[ItemResult]]:
    """Tasks only. Tags know no letter case, and keep their first spelling."""
    spelt: dict[str, str] = {}
    tags = defaultdict(list)
    for item in (item for item in result.items if item.kind == "task"):
        for tag in {spelt.setdefault(tag.casefold(), tag) for tag in item.tags}:
            tags[tag].append(item)
    return {tag: tags[tag] for _, tag in sorted(spelt.items())}


def folder_of(item: ItemResult) -> str:
    return file_and_case(item)[0].rpartition("/")[0]


def folders_above(item: ItemResult) -> list[str]:
    """From the root down to its own."""
    parts = file_and_case(item)[0].split("/")
    return ["/".join(parts[:depth]) for depth in range(len(parts))]


def issue_address(item: ItemResult) -> str:
    """Nothing unless its known issue is a web address: a link to anything else could run code."""
    return item.known_issue if _WEB_ADDRESS.fullmatch(item.known_issue) else ""


def file_and_case(item: ItemResult) -> tuple[str, str]:
    match = _FILE_AND_CASE.fullmatch(item.id)
    return (match[1], match[2]) if match else (item.id, "")


def title(item: ItemResult) -> str:
    """Never empty, since it is the text of links."""
    return item.title if lines(item.title) else item.id


def overview(item: ItemResult, run: RunInfo, is_mixed: bool) -> list[tuple[str, str]]:
    """`is_mixed` says that the run has several platforms."""
    file, case = file_and_case(item)
    facts = [
        (tr("Objective"), item.objective),
        (tr("File"), file),
        (tr("Case"), case),
        (tr("Platform"), wording.platform(item) if is_mixed or item.platform != "browser" else ""),
        (tr("Tags"), ", ".join(item.tags)),
        # A table keeps its id column among these.
        *(fact for fact in item.metadata.items() if fact != ("id", case)),
        (tr("Run by"), retold(item.worker)),
        (tr("Run started"), figures.moment(run.started)),
    ]
    return [(name, value) for name, value in facts if value.strip()]


def first_trouble(item: ItemResult) -> StepResult | None:
    return next((step for step in item.steps if step.outcome in ("failed", "error")), None)


def evidence(item: ItemResult) -> str | None:
    """The picture that shows best what went wrong."""
    step = first_trouble(item)
    return (step and step.screenshot) or item.screenshot


def spelled_out(step: StepResult) -> tuple[str, ...]:
    """What was done, where that tells more than the step: a phrase, a value, a model's work."""
    written = lines(f"{step.action}\n{step.expected}")
    if len(step.did) > len(written) or step.how != "literal" or step.chosen:
        return step.did
    if all(sentence in written for sentence in step.did):
        return ()
    # The quoted parts carry the meaning; the rest is only the same verb in other words.
    told = " ".join(" ".join(_QUOTED.findall(sentence)) or sentence for sentence in step.did)
    return step.did if _words(told) - _words(" ".join(written)) - {"the"} else ()


def seen(step: StepResult) -> str:
    """The screen's own text, or the runner's account of it."""
    return retold(step.observed, is_evidence=True)


def seen_as(step: StepResult) -> str:
    """The CSS classes of what it saw. Where the evaluator was asked, that was as expected."""
    return f"seen {'passed' if step.evaluation else step.outcome}"


def why(step: StepResult) -> str:
    """Where the evaluator has objected, its opinion is shown in the reason's place."""
    return "" if step.evaluation and step.evaluation.outcome != "passed" else retold(step.reason)


def precondition_remarks(step: StepResult) -> list[str]:
    how = model_work.how(step)
    remarks = [
        how,
        *(
            joining.aside(one, tr(model_work.CHOSEN)) if one in step.chosen else one
            for one in step.did
            if how
        ),
        step.observed and joining.labelled(tr("Seen"), seen(step)),
        retold(step.reason),
        *(joining.labelled(label, text) for label, text in model_work.sources(step)),
        *map(retold, step.notes),
        step.model_comment and joining.labelled(tr(model_work.ACCOUNT), step.model_comment),
    ]
    return [remark for remark in remarks if remark]


def file_name(item: ItemResult, path: str) -> str:
    """What a tool called a file that it wrote."""
    return path.removeprefix(f"{posixpath.dirname(item.report)}/").removeprefix("files/")


def page(item: ItemResult) -> str:
    """The item's HTML report, from the run's folder."""
    return f"{item.report.removesuffix('.md')}.html"


def link_from(item: ItemResult, path: str) -> str:
    """The address that leads from the item's report to a path in the run's folder."""
    folder = item.report.rpartition("/")[0]
    if path.startswith(f"{folder}/"):
        return href(path[len(folder) + 1 :])
    return href("../" * item.report.count("/") + path)


def _words(text: str) -> set[str]:
    return set(_WORD.findall(text.casefold()))


def unseen_troubles(step: StepResult) -> list[tuple[str, str]]:
    """What went wrong out of sight during a step, by its label."""
    if not (step.failed_requests or step.console_errors):
        return []
    kinds = (
        (tr("Failed requests"), step.failed_requests),
        (tr("Console errors"), step.console_errors),
    )
    return [(label, "\n".join(lines)) for label, lines in kinds if lines]
