"""Steps to reproduce a failure, as plain text that any tracker takes."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from taskwalk.reports import figures, joining, outline, wording
from taskwalk.reports.escaping import one_line
from taskwalk.results.model import ItemResult, RunResult, StepResult
from taskwalk.retelling import retold
from taskwalk.translation import tr

_MOST_CASES = 20


class Tickets:
    def __init__(self, result: RunResult) -> None:
        self._run, self._names_platform = result.run, bool(wording.platforms(result))
        self._items = {item.id: (place, item) for place, item in enumerate(result.items)}
        self._setups: dict[str, list[ItemResult]] = defaultdict(list)
        for item in result.items:
            if item.kind == "setup" and item.outcome == "passed":
                self._setups[outline.folder_of(item)].append(item)

    def of(self, item: ItemResult) -> str:
        """Nothing unless one of its steps went wrong, or the evaluator found fault with it."""
        step = outline.first_trouble(item)
        if item.evaluation and item.evaluation.outcome == "failed" and item.steps:
            last = {"expected": item.objective, "observed": item.evaluation.reason}
            step = item.steps[-1].model_copy(update=last)
        if step is None or item.outcome not in ("failed", "error"):
            return ""
        blocks = [
            [outline.title(item), retold(item.reason)],
            *self._lead_up(item),
            _facts(*((tr("Precondition"), one.expected) for one in item.preconditions)),
            [
                tr("Steps to reproduce:"),
                *_numbered([s for s in item.steps if s.number <= step.number]),
            ],
            _facts(
                (tr("Expected"), step.expected),
                (tr("Seen"), outline.seen(step)),
                (tr("Why"), retold(step.reason)),
                *outline.unseen_troubles(step),
            ),
            _facts(
                (tr("Test"), item.id),
                (tr("Platform"), wording.platform(item) if self._names_platform else ""),
                (tr("Known issue"), item.known_issue),
                (tr("Run"), figures.moment(self._run.started)),
                (tr("Screenshot"), picture := outline.evidence(item) or ""),
                (tr("Video"), item.video or ""),
                (tr("In the folder"), self._run.id if picture or item.video else ""),
            ),
        ]
        return "\n\n".join("\n".join(map(_line, block)) for block in blocks if block)

    def _lead_up(self, item: ItemResult) -> Iterator[list[str]]:
        """The addresses, setups and earlier cases of its chain, in the order that they ran."""
        above = outline.folders_above(item)
        setups = (one for folder in above for one in self._setups.get(folder, ()))
        before = dict(self._items[setup.id] for setup in setups)
        link, chain = item, dict[int, ItemResult]()
        while (found := self._items.get(link.continues)) and found[0] not in chain:
            link = chain[found[0]] = found[1]
        earlier, url = [one for _, one in sorted((before | chain).items())], ""
        left_out = [one for one in earlier if one.kind == "task"][:-_MOST_CASES]
        unlisted = {one.id for one in left_out}
        for one in (*earlier, item):
            if one.url and one.url != url:
                yield [tr("Open {url}", url=(url := one.url))]
            if left_out and one is left_out[0]:
                yield [
                    tr(
                        "Earlier cases: those from {first} to {last}",
                        first=one.id,
                        last=left_out[-1].id,
                    )
                ]
            elif one is not item and one.id not in unlisted:
                label = tr("Earlier case") if one.kind == "task" else tr("Setup")
                yield [joining.labelled(label, outline.title(one)), *_numbered(one.steps)]


def _numbered(steps: Sequence[StepResult]) -> Iterator[str]:
    for step in steps:
        yield f"{step.number}. {step.action or tr('Check: {expected}', expected=step.expected)}"
        # Whoever reads the ticket has neither the team's phrases nor its variables.
        yield from (f"   - {sentence}" for sentence in outline.spelled_out(step) if step.action)


def _facts(*facts: tuple[str, str]) -> list[str]:
    return [joining.labelled(name, value) for name, value in facts if value]


def _line(text: str) -> str:
    return "   " * text.startswith("   - ") + one_line(text)
