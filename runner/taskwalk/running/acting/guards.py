"""What an action may not do: press a `never` control, or run any program."""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path

from taskwalk.errors import StepError
from taskwalk.language.printer import sentence
from taskwalk.language.understand import lines_of
from taskwalk.plan.model import Task
from taskwalk.running.sentences import script_of
from taskwalk.ui import actions as a
from taskwalk.ui.finding.describe import describe
from taskwalk.ui.finding.fit import Fit, fit
from taskwalk.ui.finding.names import name_of
from taskwalk.ui.finding.pointing import smallest_at
from taskwalk.ui.pictured import is_pictured
from taskwalk.ui.snapshot import CONTROLS, FIELDS, PRESSABLE, TOGGLES, TYPABLE, Box, Node, Snapshot
from taskwalk.ui.text import contains

# What a sentence of the task must say, for a model to do this to an app.
_ASKING: dict[type, str] = {
    a.OpenApp: r"open|launch|start|run|switch|return|go to|app|application|program",
    a.CloseApp: r"close|quit|exit|stop|kill|terminate|restart|relaunch|reopen",
    a.InstallApp: r"(?:re-?)?install|sideload|upgrade|update",
    a.UninstallApp: r"uninstall|re-?install|(?:remove|delete) (?:\S+ ){0,3}(?:app|application)",
    a.ClearAppData: r"(?:clear|wipe|reset)\w* (?:\S+ ){0,4}(?:data|storage)|fresh install",
}
_FORBIDDING = re.compile(r"\b(?:don['’]t|never|without|not)\b[^.,;\n]*", re.IGNORECASE)


def refuse_never(
    action: a.ScreenAction, nodes: Sequence[Node], snapshot: Snapshot, never: Sequence[str]
) -> None:
    for node in pressed_by(action, nodes, snapshot) if never else ():
        names = [node.name, name_of(node, snapshot), node.test_id, *node.hints]
        # A row is not its buttons: a click on it is aimed between them.
        if node.role in CONTROLS or not any(inner.role in CONTROLS for inner in node.walk()):
            names.append(node.caption)
        for entry in never:
            if fit(entry, names) < Fit.NONE or any(contains(name, entry) for name in names if name):
                raise StepError(
                    f'This would press {describe(node, snapshot)}, and "{entry}" is listed under '
                    '"never". Nothing was pressed.'
                )


def pressed_by(action: a.ScreenAction, nodes: Sequence[Node], snapshot: Snapshot) -> Iterator[Node]:
    match action:
        case a.Click(gesture="hover") | a.ScrollTo() | a.SwitchTab():
            return
        case a.Press(keys):
            key = keys.rpartition("+")[2]
            if key not in ("Enter", "Space") or not nodes:
                return
            if key == "Enter" and nodes[0].role in FIELDS:
                yield from _default_button(nodes[0], snapshot)
            if nodes[0].role in TYPABLE:
                return
        case a.Type(text, target):
            if target or " " not in text or not nodes or nodes[0].role not in PRESSABLE | TOGGLES:
                return
    for node in nodes[:1]:
        if node.role == "point" and node.box:
            yield from _drawn_beside(node.box, snapshot)
            node = smallest_at(node.box.x, node.box.y, snapshot) or node
        yield node
        around = snapshot.ancestors(node)
        yield from (one for one in around if one.role in PRESSABLE or "clickable" in one.states)


def _drawn_beside(point: Box, snapshot: Snapshot) -> list[Node]:
    """A drawn button reaches past its words, and a picture doesn't say how far."""

    def gap(node: Node) -> float:
        box = node.box or point
        return max(box.x - point.x, point.x - box.right, box.y - point.y, point.y - box.bottom)

    texts = (node for node in snapshot.nodes if is_pictured(node) and node.text)
    near = [node for node in texts if node.box and gap(node) <= node.box.height]
    return sorted(near, key=gap)[:1]


def _default_button(field: Node, snapshot: Snapshot) -> Iterator[Node]:
    """Enter in a field presses its form's first submit button."""
    form = next((n for n in snapshot.ancestors(field) if n.role in ("form", "search")), None)
    buttons = [n for n in (form.walk() if form else ()) if n.input_type in ("submit", "image")]
    yield from buttons[:1]


def refuse_unasked_app(action: a.AppAction, task: Task, app: str) -> None:
    """For a model's actions. On a desktop, an app's name is a command."""
    steps = (line.text for step in task.steps for line in lines_of(script_of(step, task)))
    prose = task.rules if isinstance(action, a.OpenApp | a.CloseApp) else ()
    said = _FORBIDDING.sub(" ", "\n".join([*steps, *task.preconditions, *prose]))
    for key, value in {**task.settings.vars, **task.data}.items():
        said = said.replace(f"${{{key}}}", value)
    verbs = re.compile(rf"\b(?:{_ASKING[type(action)]})(?:s|e?d|ing)?\b", re.IGNORECASE)
    asking = [line for line in said.split("\n") if verbs.search(line)]
    if isinstance(action, a.InstallApp):
        names = [Path(action.path).name]
    elif action.name in ("", app):
        if asking or isinstance(action, a.OpenApp | a.CloseApp):
            return
        names = []
    elif isinstance(action, a.OpenApp | a.CloseApp) and action.name in getattr(
        task.settings, "apps", ()
    ):
        return
    elif task.settings.platform != "desktop" and isinstance(action, a.OpenApp | a.CloseApp):
        # "The Settings app" is com.android.settings.
        names = [action.name, *action.name.split(".")[2:]]
    else:
        names = [action.name]
    if not any(contains(line, name) for line in asking for name in names):
        raise StepError(
            f"The model wanted to do “{sentence(action)}”, which the task doesn't ask for. "
            'Name the app in a step, or in the "app" setting.'
        )
