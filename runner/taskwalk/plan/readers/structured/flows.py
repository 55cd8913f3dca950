"""Reads the scripts of UI-Zero and Midscene: a platform's settings, and tasks with a flow each."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from posixpath import join

from taskwalk.errors import UnreadableFile
from taskwalk.plan.declared import Value, as_text, at, setting_key
from taskwalk.plan.front_matter import declared_in
from taskwalk.plan.layer import KEYS
from taskwalk.plan.model import Step
from taskwalk.plan.readers.case import Case, check_case_count, check_passage
from taskwalk.plan.readers.reading import Reading
from taskwalk.plan.readers.structured.commands import launching
from taskwalk.plan.readers.structured.flow_items import Item, is_verb, seconds
from taskwalk.plan.tree import is_on, line_of, place_of, text_at
from taskwalk.platforms import Platform

_PLATFORMS: dict[str, Platform] = {
    **dict.fromkeys(("web", "target", "page", "browser"), "browser"),
    "android": "android",
    "ios": "ios",
    "computer": "desktop",
}
_SETTINGS = {
    "url": "url",
    "deviceId": "device",
    "acceptInsecureCerts": "ignore_https_errors",
    "replanningCycleLimit": "step_turns",
}
# The app would be in another state than the one that the checks were written for.
_REFUSED = {
    "cookie": "Log in from a setup file instead.",
    "interface": 'Use "web", "android", "ios" or "computer".',
    "harmony": 'Use "web", "android", "ios" or "computer".',
    "images": "Describe the picture in words.",
}
# They tune the other tool's model, cache or report, and change no verdict.
_TUNING = (
    "cacheable", "deepThink", "deepLocate", "xpath", "errorMessage", "name", "content", "duration",
    "domIncluded", "screenshotIncluded", "aiActionProgressTips", "autoDismissKeyboard", "testId",
    "groupName", "groupDescription", "generateReport", "autoPrintReportMsg", "reportFileName",
    "cache", "unstableLogContent", "waitForNetworkIdle", "checkIntervalMs",
)  # fmt: skip
_WAIT = "30"


def is_script(tree: Value) -> bool:
    if not isinstance(tree, dict):
        return False
    tasks = tree.get("tasks")
    if isinstance(tasks, list):
        return any(isinstance(task, dict) and "flow" in task for task in tasks)
    flow = tree.get("flow")
    return isinstance(flow, list) and any(
        isinstance(item, dict) and any(map(is_verb, item)) for item in flow
    )


@dataclass
class _Script:
    """What stands above the tasks."""

    platform: Platform | None = None
    settings: dict[str, Value] = field(default_factory=dict)
    context: list[str] = field(default_factory=list)
    launch: list[Step] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    unused: dict[str, None] = field(default_factory=dict)

    def pass_over(self, key: str, value: Value, place: str) -> None:
        if key in _REFUSED:
            raise UnreadableFile(at(place, f'"{key}" is not supported. {_REFUSED[key]}'))
        if key in _TUNING:
            self.unused[key] = None
        elif value:
            message = f'"{key}" has no counterpart in taskwalk, so it has no effect. Remove it.'
            self.warnings.append(at(place, message))


def script_cases(tree: dict[str, Value], reading: Reading) -> list[Case]:
    script = _Script()
    tasks = tree["tasks"] if "tasks" in tree else [{"flow": tree["flow"]}]
    assert isinstance(tasks, list)
    for key, value in tree.items():
        if key != ("tasks" if "tasks" in tree else "flow"):
            _read_section(script, key, value)
    check_case_count(len(tasks))
    opening = {"url": script.settings.pop("url")} if "url" in script.settings else {}
    # In those tools the tasks of a file share one screen, and stop at the first failure.
    chain: dict[str, Value] = {"chain": "true"} if len(tasks) > 1 else {}
    script.settings = chain | script.settings
    cases = []
    for task in tasks:
        if not isinstance(task, dict):
            raise UnreadableFile(
                at(place_of(task), 'a task has a "name" and a "flow". Write both.')
            )
        case = _case(task, script, opening)
        if case.steps and is_on(script.settings.get("chain", "")):
            opening = {}
        cases.append(case)
    cases[0].warnings[:0] = script.warnings
    chained = ", whose tasks continue one another" if chain else ""
    reading.account.append(f"Read as a UI-Zero or Midscene script{chained}.")
    if script.unused:
        unused = ", ".join(script.unused)
        reading.account.append(f"Passed over, as they only tune the other tool: {unused}.")
    return cases


def _read_section(script: _Script, key: str, value: Value) -> None:
    place = place_of(key, value)
    if key in _PLATFORMS:
        if script.platform not in (None, _PLATFORMS[key]):
            raise UnreadableFile(at(place, f'"{key}" is a second platform. Keep one of them.'))
        script.platform = _PLATFORMS[key]
    if key in (*_PLATFORMS, "agent", "config") and isinstance(value, dict):
        _read_settings(script, dict(value))
    elif setting_key(key) in KEYS:
        script.settings[key] = value
    elif isinstance(value, list) or key in ("flow", "steps") or is_verb(key):
        raise UnreadableFile(at(place, f'"{key}" is not run. Move its steps into a task\'s flow.'))
    else:
        script.pass_over(key, value, place)


def _read_settings(script: _Script, fields: dict[str, Value]) -> None:
    if folder := fields.pop("serve", ""):
        page = join(as_text(folder), as_text(fields.get("url", "")).lstrip("/"))
        fields["url"] = text_at(page, line_of(folder))
    if fields.keys() & {"viewportWidth", "viewportHeight"}:
        width, height = fields.pop("viewportWidth", ""), fields.pop("viewportHeight", "")
        size = f"{as_text(width) or 1280}x{as_text(height) or 800}"
        fields["viewport"] = text_at(size, line_of(width) or line_of(height))
    for key, value in fields.items():
        place, setting = place_of(key, value), _SETTINGS.get(key, setting_key(key))
        if key in ("aiActContext", "aiActionContext"):
            script.context.append(as_text(value).strip())
        elif key == "launch" and value:
            script.launch.append(Step(launching(as_text(value)), place=place))
        elif key == "output":
            script.warnings.append(at(place, '"output" is not written. Answers are in the report.'))
        elif setting in KEYS:
            script.settings[setting] = value
        else:
            script.pass_over(key, value, place)


def _case(task: dict[str, Value], script: _Script, opening: dict[str, Value]) -> Case:
    case = Case(place_of(task), platform=script.platform, objective=list(script.context))
    own: dict[str, Value] = {}
    for key, value in task.items():
        place = place_of(key, value)
        if key in ("name", "id", "description"):
            own[key] = value
        elif key == "flow":
            own = _add_flow(case, value, script, task.get("continueOnError", "")) | own
        elif key == "continueOnError":
            continue
        elif setting_key(key) in KEYS:
            own[key] = value
        elif is_verb(key) or not isinstance(value, str):
            raise UnreadableFile(at(place, f'"{key}" is not run. Move its steps into the flow.'))
        else:
            script.pass_over(key, value, place)
    if case.steps:
        case.steps[:0], script.launch = script.launch, []
    case.title = as_text(own.pop("name", ""))
    case.declared = declared_in(opening | script.settings | own, case.place)
    return case


def _add_flow(case: Case, flow: Value, script: _Script, goes_on: Value) -> dict[str, Value]:
    """Gives the settings that its items ask for. Ours are for a whole task, so the highest."""
    highest: dict[str, str] = {}
    for fields, place in _items(flow, case.place):
        item = Item(fields, place)
        step = replace(item.step(), goes_on=is_on(item.options.pop("continueOnError", goes_on)))
        check_passage(step.action + step.expected, place)
        case.add_step(step)
        asked = {"step_turns": item.take("maxRetry")}
        if wait := item.options.pop("timeout", "") or item.options.pop("timeoutMs", ""):
            asked["timeout"] = seconds(wait, "timeout")
        elif item.verb.casefold() == "aiwaitfor":
            asked["timeout"] = _WAIT
        if not re.fullmatch(r"[0-9]{0,9}", asked["step_turns"]):
            raise item.error('"maxRetry" takes a whole number. Write one.')
        for key, number in asked.items():
            if number and float(number) > float(highest.get(key, 0)):
                highest[key] = number
        for key, value in item.options.items():
            if key not in (*_TUNING, *_REFUSED):
                raise item.error(f'"{item.verb}" has no option "{key}". Remove or reword it.')
            script.pass_over(key, value, place)
    return dict(highest)


def _items(flow: Value, place: str) -> Iterator[tuple[dict[str, Value], str]]:
    if flow and not isinstance(flow, list):
        raise UnreadableFile(at(place_of(flow), '"flow" is a list. Start each item with a dash.'))
    for item in filter(None, flow):
        if isinstance(item, list):
            raise UnreadableFile(at(place_of(item), "an item of a flow is not a list. Flatten it."))
        yield item if isinstance(item, dict) else {"ai": item}, place_of(item) or place
