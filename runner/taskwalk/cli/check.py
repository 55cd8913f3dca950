"""The `check` command: what would run, without opening a screen."""

import json
import sys
from collections.abc import Iterator
from typing import Any

import click

from taskwalk.cli.options import choosing_options, request_from

Data = dict[str, Any]


@click.command()
@choosing_options
@click.option("--json", "as_json", is_flag=True, help="Print the plan as JSON.")
def check(as_json: bool, **choice: Any) -> None:
    """Show what would run, and which steps need a model.

    It opens no screen. The exit status is 0, or 3 if a file can't be read.
    """
    from dataclasses import asdict

    from taskwalk.api import plan_for
    from taskwalk.reports.escaping import one_line
    from taskwalk.running.preview import preview
    from taskwalk.running.telling import presentable

    plan, secrets = plan_for(request_from(**choice))
    items, problems = preview(plan)
    steps = {"number", "action", "expected", "how", "place"}
    shown = {"id": True, "kind": True, "title": True, "tags": True, "steps": {"__all__": steps}}
    data: Data = {
        "items": [
            presentable(item, secrets).model_dump(include=shown)  # type: ignore[arg-type]
            | presentable({"preconditions": task.preconditions, "skip": task.skip}, secrets)
            for item, task in zip(items, plan.items(), strict=True)
        ]
    }
    remarks = {"problems": problems, "warnings": plan.warnings, "passed_over": plan.passed_over}
    data |= presentable({key: list(map(asdict, found)) for key, found in remarks.items()}, secrets)
    if as_json:
        click.echo(json.dumps(data, indent=2))
    else:
        encoding = sys.stdout.encoding or "utf-8"
        for indent, line in _lines(data):
            text = " " * indent + one_line(line)
            click.echo(text.encode(encoding, "backslashreplace").decode(encoding))
    sys.exit(3 if problems else 0)


def _lines(data: Data) -> Iterator[tuple[int, str]]:
    for item in data["items"]:
        kind = "" if item["kind"] == "task" else f" ({item['kind']})"
        yield 0, f"{item['id']}{kind}: {item['title']}"
        if item["skip"]:
            yield 2, f"Skipped: {item['skip']}"
        for precondition in item["preconditions"]:
            yield 2, f"Precondition: {precondition}"
        for step in item["steps"]:
            mark = " [needs a model]" if step["how"] == "model" else ""
            texts = [step["action"], step["expected"] and f"Expected: {step['expected']}"]
            first, *rest = [text for text in texts if text] or [""]
            yield 2, f"{step['number']}. {first}{mark}"
            yield from ((4 + len(str(step["number"])), text) for text in rest)
    yield 0, ""
    for key, label in (("passed_over", "Passed over"), ("warnings", "Warning")):
        yield from ((0, f"{label}: {one['file']}: {one['message']}") for one in data[key])
    yield from ((0, f"Problem: {one['message']}") for one in data["problems"])
    tasks = sum(item["kind"] == "task" for item in data["items"])
    hows = [step["how"] for item in data["items"] for step in item["steps"]]
    yield 0, f"Tasks: {tasks}. Steps: {len(hows)}. Steps that need a model: {hows.count('model')}."
