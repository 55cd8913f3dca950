"""Plans the sentences or the YAML of a request, under the project's rules and nothing looser."""

import re
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

from taskwalk.agent.models import forbids_model
from taskwalk.errors import StepError, UnreadableFile, UsageError
from taskwalk.language import variables
from taskwalk.language.printer import sentence
from taskwalk.plan import limits
from taskwalk.plan.declared import BadSetting, setting_key
from taskwalk.plan.files import naming
from taskwalk.plan.guards import expanded
from taskwalk.plan.handing_down import above_root, enter
from taskwalk.plan.layer import KEYS, Layer, merge
from taskwalk.plan.layers import project_layers
from taskwalk.plan.listing import list_folder
from taskwalk.plan.model import Folder, Plan, Remark, Step, Task
from taskwalk.plan.openings import opening
from taskwalk.plan.own_layer import own_layer
from taskwalk.plan.readers.case import Case
from taskwalk.plan.readers.reading import Reading
from taskwalk.plan.readers.structured.flows import is_script, script_cases
from taskwalk.plan.readers.structured.records import record_case
from taskwalk.plan.scope import Scope
from taskwalk.plan.yaml_tree import load_yaml
from taskwalk.platforms import PHONES, PLATFORMS
from taskwalk.running.masking import secrets_of
from taskwalk.running.values import texts_of
from taskwalk.secrets import REFERENCE, Secrets
from taskwalk.server.orders import Order, Place
from taskwalk.server.paths import Refused
from taskwalk.settings import Settings
from taskwalk.ui.actions import Open

# Those that are allowed are listed, so that a new setting is refused until it has been considered.
_MAY_SET = ("url", "device", "viewport", "timeout", "step_turns", "chain", "tags")
# A request teaches later runs nothing, and draws on nothing that people have answered.
_FORCED: dict[str, object] = {
    "cache_strategy": "none",
    "save_experience": "never",
    "questions": False,
}
# Its failure is never excused, and its actions are never done twice.
_FORCED |= {"skip": None, "known_issue": None, "retries": 0}
_NO_FILES = ".no-files"
DEVICE = r"^[\w .:()@+-]{0,200}$"


@dataclass(frozen=True)
class Posted:
    plan: Plan
    secrets: Secrets
    """Has only those that the project's own settings, rules and phrases name."""


def plan_posted(order: Order, place: Place, environ: Mapping[str, str]) -> Posted:
    scope = _scope(place, environ)
    try:
        cases = _cases(order)
        tasks = [_task(case, n, len(cases), order, scope) for n, case in enumerate(cases, 1)]
    except (UnreadableFile, BadSetting) as error:
        raise UsageError(str(error)) from None
    if opens := opening(scope.layers, scope.overrides):
        opens = replace(opens, url=_fixed(opens.url, scope.settings()))
    warnings = dict.fromkeys(Remark(order.kind, text) for case in cases for text in case.warnings)
    plan = Plan((Folder("", opens, tasks=tuple(tasks)),), tuple(warnings))
    offered = _named_by_project(scope)
    said = (text for task in tasks for text in texts_of(task))
    if others := sorted({name for text in said for name in REFERENCE.findall(text)} - offered):
        raise Refused(
            f"The secret {others[0]} is not for requests. To offer it, name it in taskwalk.toml, "
            f'as in: vars = {{password = "${{secret:{others[0]}}}"}}'
        )
    secrets = Secrets({name: environ[name] for name in offered if name in environ})
    return Posted(plan, secrets_of(plan, secrets))


def _scope(place: Place, environ: Mapping[str, str]) -> Scope:
    """With the rules and phrases of the top folder of tasks, but not its setup."""
    root = place.root
    outer = above_root(root, project_layers(place.project, place.flags, environ))
    if not root.is_dir():
        return outer
    entered = enter(root, list_folder(root), outer)
    for file, error in entered.unread:
        raise UsageError(naming(file.name, error))
    return entered.scope


def _named_by_project(scope: Scope) -> set[str]:
    settings = scope.settings()
    phrases = (*scope.phrases, *scope.procedures.phrases.values())
    texts = [text for phrase in phrases for step in phrase.steps for text in step]
    texts += [*scope.rules, *settings.vars.values(), settings.url or "", settings.basic_auth or ""]
    return {name for text in (*texts, *settings.mask) for name in REFERENCE.findall(text)}


def _cases(order: Order) -> list[Case]:
    if order.kind == "yaml_testcase":
        documents = load_yaml(order.texts[0]).documents
        tree = documents[0] if len(documents) == 1 else ""
        if not (isinstance(tree, dict) and is_script(tree)):
            raise UsageError('The YAML needs "tasks": a list, each with a "name" and a "flow".')
        cases = [case for case in script_cases(tree, Reading()) if case.steps]
    else:
        cases = [record_case({"steps": list(order.texts)})]
        cases[0].title = order.texts[0][:80] if order.kind == "command" else ""
    if not (count := sum(len(case.steps) for case in cases)):
        raise UsageError("There is no step to run.")
    if count > limits.STEPS:
        raise UsageError(f"The request is over the limit of {limits.STEPS:,} steps. Split it.")
    return cases


def _task(case: Case, number: int, count: int, order: Order, scope: Scope) -> Task:
    for key in map(setting_key, case.declared.values):
        if key in KEYS and key not in _MAY_SET:
            raise Refused(f'A request can\'t set "{key}". Set it in taskwalk.toml.')
    own = dict(own_layer(case, scope.root).values)
    steps = tuple(case.steps)
    if url := own.pop("url", None):
        # As a setting it would be a site that is allowed, or a folder to serve.
        if not re.match("https?://|/", url, re.IGNORECASE):
            raise Refused('In a request, "url" starts with http://, https:// or a slash.')
        steps = (Step(sentence(Open(url)), place=case.place), *steps)
    settings = _settings(own, case, order, scope)
    folder = scope.project / (settings.serve_files or _NO_FILES)
    name = str(number) if count > 1 else ""
    task = Task(
        id=f"{order.kind}#{name}" if name else order.kind,
        kind="task",
        title=case.title or order.kind,
        file=folder / order.kind,
        root=folder,
        settings=settings,
        case=name,
        steps=steps,
        objective="\n".join(case.objective),
        rules=scope.rules,
        phrases=scope.phrases,
        chain=order.kind if settings.chain else None,
    )
    return scope.procedures.applied(task)


def _settings(own: dict[str, object], case: Case, order: Order, scope: Scope) -> Settings:
    device = order.device or str(own.get("device") or "")
    if not re.fullmatch(DEVICE, device):
        raise UsageError(f'"{device[:200]}" is not a device. GET /devices lists them.')
    project = scope.settings()
    own["platform"] = platform = case.platform or _platform(device, project)
    if platform not in project.serve_platforms:
        raise Refused(
            f'Requests may not use the platform "{platform}". To allow it, list it under '
            '"serve_platforms" in taskwalk.toml.'
        )
    own |= _FORCED | {"allow": project.allow or (), "app": _fixed(project.app or "", project)}
    own |= {"device": device} if device else {}
    own |= {"engine": "literal"} if forbids_model(project) else {}
    own |= {} if order.has_history else {"step_history": "none"}
    own["task_timeout"] = min(order.seconds or project.task_timeout, project.task_timeout)
    layers = (*scope.layers, *scope.overrides, Layer(Path(), own))
    settings, problem = expanded(merge(layers), {})
    if problem:
        raise UsageError(problem)
    return settings


def _platform(device: str, project: Settings) -> str:
    """UI-Zero's clients name none, and mean Android."""
    named, colon, _ = device.lower().partition(":")
    if colon and named in PLATFORMS:
        return named
    if device:
        return project.platform if project.platform in PHONES else "android"
    return project.platform if "platform" in project.model_fields_set or project.url else "android"


def _fixed(text: str, settings: Settings) -> str:
    """With its variables put in now, as a step could remember other values under their names."""
    with suppress(StepError):
        return variables.expand(text, settings.vars, lambda name: f"${{secret:{name}}}")
    return text
