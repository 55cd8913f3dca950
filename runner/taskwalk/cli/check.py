"""The `check` command: what would run, without opening a screen."""

import json
import sys
from collections.abc import Iterator
from typing import Any

import click

from taskwalk.cli.options import choosing_options, request_from

Data = dict[str, Any]

_MARKS = {"model": " [needs a model]", "replay": " [recorded]"}


@click.command()
@choosing_options
@click.option("--json", "as_json", is_flag=True, help="Print the plan as JSON.")
@click.option("--prompt", is_flag=True, help="Also show what a model would be sent for each step.")
def check(as_json: bool, prompt: bool, **choice: Any) -> None:
    """Show how each file was read, what would run, and which steps need a model.

    It opens no screen. The exit status is 0, or 3 if a file can't be read.
    """
    from taskwalk.api import plan_for
    from taskwalk.plan.build import collecting_seldom
    from taskwalk.reports.escaping import one_line
    from taskwalk.running.survey import survey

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
    for key, label in (("passed_over", "Passed over"), ("warnings", "Warning")):
        yield from ((0, f"{label}: {one['file']}: {one['message']}") for one in data[key])
    yield from ((0, f"Problem: {one['message']}") for one in data["problems"])
    tasks = sum(item["kind"] == "task" for item in data["items"])
    steps = [step for item in data["items"] for step in item["steps"]]
    hows = [step["how"] for step in steps]
    always = sum(step["always_needs_model"] for step in steps)
    yield 0, f"Tasks: {tasks}. Steps: {len(steps)}. Recorded: {hows.count('replay')}."
    yield 0, f"Steps that need a model: {hows.count('model')}, of which on every run: {always}."
    if known := sum(step["has_lesson"] for step in steps):
        yield 0, f"Of those, steps that need none if another task's lesson fits: {known}."
    yield from _gains(data["share"], data["phrase_gains"])


def _file(file: Data, *, is_first: bool) -> Iterator[tuple[int, str]]:
    if not is_first:
        yield 0, ""
    count = f", which holds {file['items']:,} cases" if file["items"] > 1 else ""
    yield 0, f"File {file['file']}{count}"
    for remark in file["account"]:
        first, *rest = remark.split("\n")
        yield 2, first
        yield from ((4, line) for line in rest)
    yield 0, ""


def _item(item: Data) -> Iterator[tuple[int, str]]:
    kind = "" if item["kind"] == "task" else f" ({item['kind']})"
    yield 0, f"{item['id']}{kind}: {item['title']}"
    if item["has_problem"]:
        yield 2, "It can't run: see the problem below."
    if item["skip"]:
        yield 2, f"Skipped: {item['skip']}"
    if item["tags"]:
        yield 2, f"Tags: {', '.join(item['tags'])}"
    for precondition in item["preconditions"]:
        yield 2, f"Precondition: {precondition}"
    for name, value in item["data"].items():
        yield 2, f"Test data: {value if name == 'Test data' else f'{name} = {value}'}"
    for step in item["steps"]:
        yield from _step(step)


def _gains(share: Data, phrases: list[Data]) -> Iterator[tuple[int, str]]:
    if share["steps"]:
        count = f"{share['no_model']} of {share['steps']}"
        yield 0, f"Steps that need no model: {count} ({share['percent']}%)."
    if phrases:
        yield 0, "These would gain most from a phrase in phrases.md:"
    for one in phrases:
        gain = f"frees {one['frees']} of its {one['used_in']} step{'s' * (one['used_in'] > 1)}"
        yield 2, f"{one['wording']}  ({gain}; first in {one['item']}, step {one['step']})"


def _step(step: Data) -> Iterator[tuple[int, str]]:
    mark = " [always needs a model]" if step["always_needs_model"] else _MARKS.get(step["how"], "")
    mark = " [needs a model, unless a lesson fits]" if step["has_lesson"] else mark
    texts = [f"Expected: {line}" for line in step["expected"].split("\n") if line]
    texts = [step["action"], *texts] if step["action"] or not texts else texts
    # Beside a literal action, the mark would send a tester to reword the wrong sentence.
    asked = step["for_model"]
    is_result = asked and all(one in step["expected"] and one != step["action"] for one in asked)
    texts[-1 if is_result else 0] += mark
    first, *rest = texts
    place = f"  ({step['place']})" if step["place"] else ""
    yield 2, f"{step['number']}. {first}{place}"
    yield from ((4 + len(str(step["number"])), text) for text in rest)
    for request in step.get("prompts", ()):
        for part, text in request.items():
            yield 6, f"--- {part} ---"
            yield from ((6, line) for line in text.split("\n"))
        yield 6, "--- the screen's outline and screenshot follow ---"
