"""The run's summary in Markdown: in full for its folder, and in brief for a CI job's page."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import TypeVar

from taskwalk.reports import (
    causes,
    changes,
    figures,
    joining,
    model_work,
    outline,
    standings,
    trends,
    wording,
)
from taskwalk.reports.escaping import href, markdown, markdown_line, markdown_link
from taskwalk.reports.markdown import bullets, document, facts, image, kind, table
from taskwalk.reports.verdict import verdict
from taskwalk.results.history import History
from taskwalk.results.model import ItemResult, RunResult
from taskwalk.retelling import retold
from taskwalk.translation import tr, trn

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
        told = [
            tr("Test run of {when}.", when=figures.moment(run.started)),
            figures.took(run.seconds),
        ]
        if platforms := wording.platforms(result):
            names = joining.all_of(platforms)
            told.append(
                trn("Platform: {names}.", "Platforms: {names}.", len(platforms), names=names)
            )
        yield markdown(joining.sentences(*told, said.rule, *model_work.of_run(result)))
        if said.held_by:
            yield tr("Held back by:")
            yield "\n".join(f"- {self._link(item)}" for item in self._some(said.held_by))
            yield self._more(said.held_by)
        counts = standings.shown_counts(result).items()
        yield table(
            (tr("Result"), tr("Tasks")), [(standings.label(key), f"{n:,}") for key, n in counts]
        )
        yield from self._changes()
        if concerns := causes.concerns(result):
            yield "## " + tr("Needs attention")
            for concern in concerns:
                yield from self._concern(concern)
        if healed := model_work.with_healed_steps(result):
            yield from self._healed(healed)
        if nights := trends.nights(self.history):
            yield "## " + tr("Trends")
            shown = nights[: -_MOST_NIGHTS - 1 : -1]
            yield table(
                tuple(map(tr, trends.COLUMNS)), (map(markdown_line, night.cells) for night in shown)
            )
        for name, parts in outline.breakdowns(result).items():
            yield from self._breakdown(name, parts)
        if warnings := (*run.warnings, *self.history.left_out):
            yield "## " + tr("Warnings")
            yield bullets(map(retold, self._some(warnings)))
            yield self._more(warnings)

    def all_results(self) -> Iterator[str]:
        if self.result.items:
            yield "## " + tr("All results")
        is_mixed = len(wording.platforms(self.result)) > 1
        for folder, items in outline.by_folder(self.result).items():
            yield f"### {markdown_line(folder or tr(outline.TOP_FOLDER))}"
            rows = ((*self._row(item), *[wording.platform(item)] * is_mixed) for item in items)
            yield table(
                (tr("Result"), tr("Task"), tr("File"), tr("Time"), *[tr("Platform")] * is_mixed),
                rows,
            )

    def _changes(self) -> Iterator[str]:
        groups = changes.groups(self.result, self.history)
        yield "## " + tr("What changed")
        yield markdown(changes.sentence(groups, self.history) or tr(changes.NO_EARLIER_RUN))
        for group in groups:
            yield f"### {group.heading}"
            yield "\n".join(map(self._entry, self._some(group.entries)))
            yield self._more(group.entries)

    def _entry(self, entry: changes.Entry) -> str:
        if entry.item is None:
            return bullets([entry.remark])
        link, remark = self._link(entry.item), markdown_line(entry.remark)
        return f"- {joining.labelled(link, remark) if remark else link}"

    def _concern(self, concern: causes.Concern) -> Iterator[str]:
        yield f"### {concern.heading}"
        for items in self._some(concern.causes):
            gist = causes.gist(*items)
            yield markdown(gist)
            if items[0].known_issue and concern.standing == "known":
                yield markdown(wording.known_issue(items[0]))
            yield "\n".join(self._member(item, gist, concern) for item in self._some(items))
            yield self._more(items)
            picture = concern.has_evidence and outline.evidence(items[0])
            if picture and self.most is None:
                if items[1:]:
                    yield markdown(joining.labelled(tr("Example"), outline.title(items[0])))
                yield image(tr("The screen when it went wrong"), href(picture))
        yield self._more(concern.causes)

    def _member(self, item: ItemResult, gist: str, concern: causes.Concern) -> str:
        parts = [self._link(item), markdown_line(item.id)]
        if causes.gist(item) != gist:
            parts.append(markdown_line(retold(item.reason)))
        if concern.has_evidence and self.most is None and (picture := outline.evidence(item)):
            parts.append(markdown_link(tr("Screenshot"), href(picture)))
        return f"- {' · '.join(parts)}"

    def _healed(self, items: Sequence[ItemResult]) -> Iterator[str]:
        yield f"## {tr(model_work.HEALED)}"
        review = model_work.to_review(f"`{model_work.REVIEW}`")
        yield joining.sentences(tr(model_work.WHAT_HEALED_MEANS), review)
        for item in self._some(items):
            yield f"### {self._link(item)}"
            yield facts((name, s.action or s.expected) for name, s in model_work.healed(item))
        yield self._more(items)

    def _breakdown(self, name: str, parts: Sequence[outline.Part]) -> Iterator[str]:
        yield "## " + (tr("By tag") if name == "Tag" else tr("By folder"))
        rows = ((markdown_line(part.name), *part.cells) for part in self._some(parts))
        yield table(tuple(map(tr, (name, *outline.PART_COLUMNS))), rows)
        yield self._more(parts)

    def _row(self, item: ItemResult) -> tuple[str, ...]:
        return (
            standings.label(standings.standing(item)),
            self._link(item),
            markdown_line(item.id),
            figures.duration(item.seconds) if item.seconds else "",
        )

    def _link(self, item: ItemResult) -> str:
        if self.most is None:
            return markdown_link(outline.title(item), href(item.report)) + kind(item)
        return markdown(" ".join(outline.title(item).split()), "  ") + kind(item)

    def _some(self, things: Sequence[T]) -> Sequence[T]:
        return things[: self.most]

    def _more(self, things: Sequence[object]) -> str:
        left = len(things) - len(self._some(things))
        return tr("And {count:,} more, in the full report.", count=left) if left else ""
