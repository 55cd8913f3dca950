"""The run's summary in Markdown: in full for its folder, and in brief for a CI job's page."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import TypeVar

from taskwalk.reports import causes, changes, model_work, outline, trends, wording
from taskwalk.reports.escaping import href, markdown, markdown_line, markdown_link
from taskwalk.reports.markdown import bullets, document, facts, kind, table
from taskwalk.reports.verdict import verdict
from taskwalk.results.history import History
from taskwalk.results.model import ItemResult, RunResult

T = TypeVar("T")

_MOST_NIGHTS = 7


def summary(result: RunResult, history: History) -> str:
    parts = _Summary(result, history, most=None)
    return document((*parts.blocks(), *parts.all_results()))


def brief(result: RunResult, history: History, most: int) -> str:
    """With no list longer than `most`, and no links, since the run's folder is not beside it."""
    return document(_Summary(result, history, most).blocks())


@dataclass(frozen=True)
class _Summary:
    result: RunResult
    history: History
    most: int | None

    def blocks(self) -> Iterator[str]:
        result, run = self.result, self.result.run
        said = verdict(result)
        yield f"# {markdown_line(str(said))}"
        took = (
            f"Test run of {wording.moment(run.started)}. It took {wording.duration(run.seconds)}."
        )
        if platforms := wording.platforms(result):
            took += f" Platform{'s' * (len(platforms) > 1)}: {wording.listed(platforms)}."
        yield markdown(" ".join((took, said.rule, *model_work.of_run(result))))
        if said.held_by:
            yield "Held back by:"
            yield "\n".join(f"- {self._link(item)}" for item in self._some(said.held_by))
            yield self._more(said.held_by)
        counts = wording.shown_counts(result).items()
        yield table(("Result", "Tasks"), [(wording.LABELS[key], f"{n:,}") for key, n in counts])
        yield from self._changes()
        if concerns := causes.concerns(result):
            yield "## Needs attention"
            for concern in concerns:
                yield from self._concern(concern)
        if healed := model_work.with_healed_steps(result):
            yield from self._healed(healed)
        if nights := trends.nights(self.history):
            yield "## Trends"
            shown = nights[: -_MOST_NIGHTS - 1 : -1]
            yield table(trends.COLUMNS, (map(markdown_line, night.cells) for night in shown))
        for name, parts in outline.breakdowns(result).items():
            yield from self._breakdown(name, parts)
        if warnings := (*run.warnings, *self.history.left_out):
            yield "## Warnings"
            yield bullets(self._some(warnings))
            yield self._more(warnings)

    def all_results(self) -> Iterator[str]:
        if self.result.items:
            yield "## All results"
        is_mixed = len(wording.platforms(self.result)) > 1
        for folder, items in outline.by_folder(self.result).items():
            yield f"### {markdown_line(folder or outline.TOP_FOLDER)}"
            rows = ((*self._row(item), *[wording.platform(item)] * is_mixed) for item in items)
            yield table(("Result", "Task", "File", "Time", *["Platform"] * is_mixed), rows)

    def _changes(self) -> Iterator[str]:
        groups = changes.groups(self.result, self.history)
        yield "## What changed"
        yield markdown(changes.sentence(groups, self.history) or changes.NO_EARLIER_RUN)
        for group in groups:
            yield f"### {group.heading}"
            yield "\n".join(map(self._entry, self._some(group.entries)))
            yield self._more(group.entries)

    def _entry(self, entry: changes.Entry) -> str:
        if entry.item is None:
            return bullets([entry.remark])
        return f"- {self._link(entry.item)}{entry.remark and ': '}{markdown_line(entry.remark)}"

    def _concern(self, concern: causes.Concern) -> Iterator[str]:
        yield f"### {concern.heading}"
        for items in self._some(concern.causes):
            gist = causes.gist(items[0])
            yield markdown(gist)
            if items[0].known_issue and concern.standing == "known":
                yield markdown(f"Known issue: {items[0].known_issue}")
            yield "\n".join(self._member(item, gist, concern) for item in self._some(items))
            yield self._more(items)
            picture = concern.has_evidence and outline.evidence(items[0])
            if picture and self.most is None:
                yield f"![The screen when it went wrong]({href(picture)})"
        yield self._more(concern.causes)

    def _member(self, item: ItemResult, gist: str, concern: causes.Concern) -> str:
        parts = [self._link(item), markdown_line(item.id)]
        if causes.gist(item) != gist:
            parts.append(markdown_line(item.reason))
        if concern.has_evidence and self.most is None and (picture := outline.evidence(item)):
            parts.append(markdown_link("Screenshot", href(picture)))
        return f"- {' · '.join(parts)}"

    def _healed(self, items: Sequence[ItemResult]) -> Iterator[str]:
        yield f"## {model_work.HEALED}"
        yield f"{model_work.WHAT_HEALED_MEANS} {model_work.TO_REVIEW} `{model_work.REVIEW}`."
        for item in self._some(items):
            yield f"### {self._link(item)}"
            yield facts((name, s.action or s.expected) for name, s in model_work.healed(item))
        yield self._more(items)

    def _breakdown(self, name: str, parts: Sequence[outline.Part]) -> Iterator[str]:
        yield f"## By {name.lower()}"
        rows = ((markdown_line(part.name), *part.cells) for part in self._some(parts))
        yield table((name, *outline.PART_COLUMNS), rows)
        yield self._more(parts)

    def _row(self, item: ItemResult) -> tuple[str, ...]:
        return (
            wording.LABELS[wording.standing(item)],
            self._link(item),
            markdown_line(item.id),
            wording.duration(item.seconds) if item.seconds else "",
        )

    def _link(self, item: ItemResult) -> str:
        if self.most is None:
            return markdown_link(outline.title(item), href(item.report)) + kind(item)
        return markdown(" ".join(outline.title(item).split()), "  ") + kind(item)

    def _some(self, things: Sequence[T]) -> Sequence[T]:
        return things[: self.most]

    def _more(self, things: Sequence[object]) -> str:
        left = len(things) - len(self._some(things))
        return f"And {left:,} more, in the full report." if left else ""
