"""What no action may do, whoever asked for it: press a `never` control, upload a private file."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from taskwalk.errors import StepError
from taskwalk.ui import actions as a
from taskwalk.ui.find import describe
from taskwalk.ui.names import Fit, fit, name_of
from taskwalk.ui.pointing import smallest_at
from taskwalk.ui.snapshot import CONTROLS, FIELDS, PRESSABLE, TOGGLES, TYPABLE, Node, Snapshot
from taskwalk.ui.text import contains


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
            node = smallest_at(node.box.x, node.box.y, snapshot) or node
        yield node
        around = snapshot.ancestors(node)
        yield from (one for one in around if one.role in PRESSABLE or "clickable" in one.states)


def _default_button(field: Node, snapshot: Snapshot) -> Iterator[Node]:
    """Enter in a field presses its form's first submit button."""
    form = next((n for n in snapshot.ancestors(field) if n.role in ("form", "search")), None)
    buttons = [n for n in (form.walk() if form else ()) if n.input_type in ("submit", "image")]
    yield from buttons[:1]


def upload_path(name: str, task_file: Path, root: Path, project: Path) -> Path:
    """Looked for beside the task, then in each folder above it up to the root."""
    above = [folder for folder in task_file.parents if folder.is_relative_to(root)]
    places = ((folder / name.replace("\\", "/")).resolve() for folder in (*above, project))
    path = next((place for place in places if place.is_file()), None)
    if path is None:
        raise StepError(f'The file "{name}" is neither beside the task nor in a folder above it.')
    homes = [home.resolve() for home in (root, project) if path.is_relative_to(home.resolve())]
    if not homes or any(part.startswith(".") for part in path.relative_to(homes[0]).parts):
        raise StepError(
            f'The file "{name}" is hidden, or lies outside the project, so it was not uploaded. '
            "Keep uploads in a _data folder."
        )
    return path
