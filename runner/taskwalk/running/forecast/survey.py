"""What `check` tells of a plan, as plain data with secrets masked."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import asdict
from typing import Any

from taskwalk.errors import StepError
from taskwalk.plan.model import Plan, Remark, Task
from taskwalk.running.forecast.foresight import foresee
from taskwalk.running.forecast.needs import Key, Needs, file_of, needs_of
from taskwalk.running.forecast.phrase_gains import phrase_gains, share
from taskwalk.running.masking import presentable
from taskwalk.running.project import Project
from taskwalk.running.values import BUILT_IN, Values

Data = dict[str, Any]


def survey(plan: Plan, project: Project, *, with_prompts: bool) -> Data:
    tasks, secrets = list(plan.items()), project.secrets
    needs = needs_of(tasks, project.folder, secrets)
    remarks = {
        "problems": needs.problems,
        "warnings": [*plan.warnings, *_undefined(tasks, project)],
        "passed_over": plan.passed_over,
    }
    known = foresee(tasks, needs, project.folder, secrets)
    return {
        "items": [_item(task, needs, known, project, with_prompts) for task in tasks],
        "files": _files(plan, tasks, project),
        **presentable({key: list(map(asdict, one)) for key, one in remarks.items()}, secrets),
        "share": share(tasks, needs),
        "phrase_gains": phrase_gains(tasks, needs, secrets),
    }


def _files(plan: Plan, tasks: Sequence[Task], project: Project) -> list[Data]:
    """Each file that holds several cases, or whose reader had something to say."""
    counts = Counter(map(file_of, tasks))
    accounts: dict[str, list[str]] = {file: [] for file, count in counts.items() if count > 1}
    for remark in plan.accounts:
        if remark.file in counts:
            message = presentable(remark.message, project.secrets)
            accounts.setdefault(remark.file, []).append(message)
    return [
        {"file": file, "items": count, "account": accounts[file]}
        for file, count in counts.items()
        if file in accounts
    ]


def _item(task: Task, needs: Needs, known: set[Key], project: Project, with_prompts: bool) -> Data:
    secrets = project.secrets
    is_plain = not secrets

    def shown(text: str) -> str:
        return text if is_plain and text.isascii() else presentable(text, secrets)

    steps = []
    for number, step in enumerate(task.steps, 1):
        key = task.id, number
        data: Data = {
            "number": number,
            "action": shown(step.action),
            "expected": shown(step.expected),
            "how": needs.how(key),
            "place": shown(step.place),
            "always_needs_model": key in needs.always,
            "has_lesson": key in known,
            "for_model": [shown(line.text) for line in needs.for_model.get(key, ())],
        }
        if with_prompts:
            from taskwalk.running.forecast.first_requests import first_request

            lines = needs.for_model.get(key, ())
            data["prompts"] = [
                first_request(task, number, line, project.folder, secrets) for line in lines
            ]
        steps.append(data)
    return {
        "id": task.id,
        "kind": task.kind,
        "title": shown(task.title),
        "file": file_of(task),
        "tags": list(map(shown, task.settings.tags)),
        "preconditions": list(map(shown, task.preconditions)),
        "data": {shown(name): shown(value) for name, value in task.data.items()},
        "skip": shown(task.skip),
        "has_problem": bool(task.problem),
        "steps": steps,
    }


def _undefined(tasks: list[Task], project: Project) -> Iterator[Remark]:
    """A name that any step of the plan could remember is taken to be defined."""
    using = [
        (task, step.place or f"step {number}", text)
        for task in tasks
        for number, step in enumerate(task.steps, 1)
        if "${" in (text := f"{step.action} {step.expected}")
    ]
    books = {id(task.phrases): task.phrases for task in tasks}.values()
    texts = {text for book in books for phrase in book for step in phrase.steps for text in step}
    texts |= {text for _, _, text in using}
    named = (name for text in texts for name in re.findall(r"\b(?:as|in) \$\{([^{}:]+)\}", text))
    later = dict.fromkeys((*BUILT_IN, *named), "")
    for task, place, text in using:
        try:
            Values(task, project.secrets, later, {}).expand(text)
        except StepError as error:
            yield Remark(file_of(task), f"{place}: {error}")
