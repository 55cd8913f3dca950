"""The `check` command: what would run, without opening a screen."""

import json
import sys
from collections.abc import Iterator
from typing import Any

import click

from taskwalk.cli.options import choosing_options, request_from
from taskwalk.retelling import retold
from taskwalk.translation import marked, tr, trn

Data = dict[str, Any]

_MARKS = {"model": marked("needs a model"), "replay": marked("recorded")}
_KINDS = {"setup": marked("setup"), "teardown": marked("teardown")}


@click.command()
@choosing_options
@click.option("--json", "as_json", is_flag=True, help="Print the plan as JSON.")
@click.option("--prompt", is_flag=True, help="Also show what a model would be sent for each step.")
def check(as_json: bool, prompt: bool, **choice: Any) -> None:
    """Show what would run, and which steps need a model.

    It says how each file was read, and opens no screen. The exit status is 0, or 3 if a file
    can't be read.
    """
    from taskwalk.api import plan_for
    from taskwalk.plan.build import collecting_seldom
    from taskwalk.reports.escaping import one_line
    from taskwalk.running.forecast.survey import survey

    with collecting_seldom():
        data = survey(*plan_for(request_from(**choice)), with_prompts=prompt)
        if as_json:
            click.echo(json.dumps(data, indent=2))
        else:
            shown = (
                " " * indent + (line.strip() if line.isprintable() else one_line(line))
                for indent, line in _lines(data)
            )
            click.echo("\n".join(shown))
    sys.exit(3 if data["problems"] else 0)


def _lines(data: Data) -> Iterator[tuple[int, str]]:
    files = {one["file"]: one for one in data["files"]}
    for item in data["items"]:
        if file := files.pop(item["file"], None):
            yield from _file(file, is_first=item is data["items"][0])
        yield from _item(item)
    yield 0, ""
    remarks = {
        "passed_over": marked("Passed over: {file}: {message}"),
        "warnings": marked("Warning: {file}: {message}"),
    }
    for key, text in remarks.items():
        for one in data[key]:
            yield 0, tr(text, file=one["file"], message=retold(one["message"]))
    for one in data["problems"]:
        yield 0, tr("Problem: {message}", message=retold(one["message"]))
    yield from ((0, line) for line in _totals(data["items"]))
    yield from _gains(data["share"], data["phrase_gains"])


def _totals(items: list[Data]) -> Iterator[str]:
    steps = [step for item in items for step in item["steps"]]
    hows = [step["how"] for step in steps]
    yield tr(
        "Tasks: {tasks}. Steps: {steps}. Recorded: {recorded}.",
        tasks=sum(item["kind"] == "task" for item in items),
        steps=len(steps),
        recorded=hows.count("replay"),
    )
    yield tr("Steps that need a model: {count}.", count=hows.count("model"))
    if always := sum(step["always_needs_model"] for step in steps):
        yield tr("Of those, steps that need one on every run: {count}.", count=always)
    if known := sum(step["has_lesson"] for step in steps):
        yield tr(
            "Of those, steps that need none if another task's lesson fits: {count}.", count=known
        )


def _file(file: Data, *, is_first: bool) -> Iterator[tuple[int, str]]:
    if not is_first:
        yield 0, ""
    if file["items"] > 1:
        yield (
            0,
            tr("File {file}, which holds {count:,} cases", file=file["file"], count=file["items"]),
        )
    else:
        yield 0, tr("File {file}", file=file["file"])
    for remark in file["account"]:
        first, *rest = remark.split("\n")
        yield 2, first
        yield from ((4, line) for line in rest)
    yield 0, ""


def _item(item: Data) -> Iterator[tuple[int, str]]:
    kind = "" if item["kind"] == "task" else f" ({tr(_KINDS[item['kind']])})"
    yield 0, f"{item['id']}{kind}: {item['title']}"
    if item["has_problem"]:
        yield 2, tr("It can't run: see the problem below.")
    if item["skip"]:
        yield 2, tr("Skipped: {reason}", reason=item["skip"])
    if item["tags"]:
        yield 2, tr("Tags: {tags}", tags=", ".join(item["tags"]))
    for precondition in item["preconditions"]:
        yield 2, tr("Precondition: {text}", text=precondition)
    for name, value in item["data"].items():
        yield 2, tr("Test data: {text}", text=value if name == "Test data" else f"{name} = {value}")
    place = ""
    for step in item["steps"]:
        # The steps of one cell share their place.
        yield from _step(step, "" if step["place"] == place else step["place"])
        place = step["place"]


def _gains(share: Data, phrases: list[Data]) -> Iterator[tuple[int, str]]:
    if share["steps"]:
        yield 0, tr("Steps that need no model: {no_model} of {steps} ({percent}%).", **share)
    if phrases:
        yield 0, tr("These would gain most from a phrase in phrases.md:")
    for one in phrases:
        gain = trn(
            "used in {count} step, frees {frees}; first in {item}, step {step}",
            "used in {count} steps, frees {frees}; first in {item}, step {step}",
            one["used_in"],
            **one,
        )
        yield 2, f"{one['wording']}  ({gain})"


def _step(step: Data, place: str) -> Iterator[tuple[int, str]]:
    mark = tr(_MARKS.get(step["how"], ""))
    mark = tr("always needs a model") if step["always_needs_model"] else mark
    mark = tr("needs a model, unless a lesson fits") if step["has_lesson"] else mark
    texts = [tr("Expected: {text}", text=line) for line in step["expected"].split("\n") if line]
    texts = [step["action"], *texts] if step["action"] or not texts else texts
    # Beside a literal action, the mark would send a tester to reword the wrong sentence.
    asked = step["for_model"]
    is_result = asked and all(one in step["expected"] and one != step["action"] for one in asked)
    texts[-1 if is_result else 0] += mark and f" [{mark}]"
    first, *rest = texts
    place = place and f"  ({retold(place)})"
    yield 2, f"{step['number']}. {first}{place}"
    yield from ((4 + len(str(step["number"])), text) for text in rest)
    for request in step.get("prompts", ()):
        for part, text in request.items():
            yield 6, f"--- {part} ---"
            yield from ((6, line) for line in text.split("\n"))
        yield 6, "--- " + tr("the screen's outline and screenshot follow") + " ---"
