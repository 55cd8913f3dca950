"""Works out, from one snapshot, which nodes an action is for, or why it can't be done yet."""

from collections.abc import Callable
from dataclasses import dataclass, replace

from taskwalk.ui import actions as a
from taskwalk.ui import layout
from taskwalk.ui.find import Purpose, describe, find, list_some
from taskwalk.ui.names import Fit, fit, name_of
from taskwalk.ui.snapshot import CONTROLS, DIALOGS, TYPABLE, Node, Snapshot
from taskwalk.ui.states import is_on
from taskwalk.ui.target import Target
from taskwalk.ui.verdict import Verdict, nearest, not_there

_ANSWERS = {
    True: ("OK", "Okay", "Yes", "Confirm", "Accept", "Continue"),
    False: ("Cancel", "No", "Dismiss", "Close", "×", "✕"),
}


class CannotAim(Exception):
    def __init__(self, verdict: Verdict, *, ambiguous: bool = False) -> None:
        self.verdict, self.ambiguous = verdict, ambiguous


@dataclass(frozen=True)
class Aim:
    action: a.ScreenAction | None
    """What to deliver, which may be a plainer action. None where it is already so."""
    nodes: tuple[Node, ...] = ()
    fit: Fit = Fit.EXACT
    opens_dropdown: bool = False
    """It only prepares for the action, which has to be aimed again afterwards."""


def aim(action: a.ScreenAction, snapshot: Snapshot, closed: Snapshot | None = None) -> Aim:
    """`closed` is the screen before this action opened a dropdown."""
    match action:
        case a.Click(target, gesture):
            return _at(action, target, snapshot, "press", usable=gesture != "hover")
        case a.ScrollTo(target):
            return _at(action, target, snapshot, "see", usable=False)
        case a.Type(text, target) if target:
            if text and not find(target, snapshot, "type").nodes and _is_dropdown(target, snapshot):
                return _select(a.Select(text, target), snapshot, closed)
            return _at(action, target, snapshot, "type")
        case a.Type() | a.Press():
            return Aim(action, (snapshot.focused,) if snapshot.focused else ())
        case a.Select():
            return _select(action, snapshot, closed)
        case a.Toggle():
            return _toggle(action, snapshot)
        case a.Upload(target=target):
            return _at(action, target or Target(kind="field"), snapshot, "upload")
        case a.Drag(target, onto):
            source = _at(action, target, snapshot, "see")
            end = _at(action, onto, snapshot, "see", usable=False)
            return Aim(action, source.nodes + end.nodes, max(source.fit, end.fit))
        case a.Answer():
            return _answer(action, snapshot)
        case a.SwitchTab():
            return _switch(action, snapshot)
    return Aim(action)


def _at(
    action: a.ScreenAction,
    target: Target,
    snapshot: Snapshot,
    purpose: Purpose,
    *,
    usable: bool = True,
    among: Callable[[Node], bool] = lambda node: True,
) -> Aim:
    found = find(target, snapshot, purpose, among)
    if not found.nodes:
        raise CannotAim(_missing(found.missing or target, snapshot, among))
    if len(found.nodes) > 1:
        why = (
            f"{len(found.nodes)} controls fit {target}: {list_some(found.nodes, snapshot)}. "
            "Say which one, by its row, its section or its place"
        )
        raise CannotAim(Verdict(None, why=why, nodes=found.nodes[:4]), ambiguous=True)
    node = found.nodes[0]
    around = [node, *(one for one in snapshot.ancestors(node) if one.role in CONTROLS)]
    problem = ""
    if layout.is_behind_modal(node, snapshot) and purpose != "see":
        problem = "is behind a dialog"
    elif usable and any("disabled" in one.states for one in around):
        problem = "is disabled"
    elif purpose == "type" and "readonly" in node.states:
        problem = "is read-only"
    if problem:
        raise CannotAim(unusable(node, problem, snapshot))
    return Aim(action, (node,), found.fit)


def unusable(node: Node, problem: str, snapshot: Snapshot) -> Verdict:
    why = f"{describe(node, snapshot)} {problem}"
    return Verdict(False, f"{why[0].upper()}{why[1:]}.", why, (node,))


def _missing(target: Target, snapshot: Snapshot, among: Callable[[Node], bool]) -> Verdict:
    if snapshot.dialog:
        said = next(iter(snapshot.dialog.lines), "")
        return Verdict(False, said, f'{target} is behind a dialog that says "{said}"')
    verdict = not_there(target)
    controls = [node for node in snapshot.nodes if node.role in CONTROLS and among(node)]
    close = nearest(target.words, [name_of(node, snapshot) for node in controls[:500]])
    if not close or fit(target.words, [close]) is Fit.EXACT:
        return verdict
    return replace(verdict, why=f'{verdict.why}. The nearest name is "{close}"')


def _is_dropdown(target: Target, snapshot: Snapshot) -> bool:
    return any("native" in node.states for node in find(target, snapshot, "choose").nodes)


def _select(action: a.Select, snapshot: Snapshot, closed: Snapshot | None) -> Aim:
    option = Target(action.option, "option")
    if closed:
        old = {node.ref for node in closed.nodes}
        try:
            return _pick(action, option, snapshot, lambda node: node.ref not in old)
        except CannotAim:
            # Options may also be plain text, or have been on the page all along.
            shown = find(Target(action.option), snapshot, "press", lambda n: n.ref not in old)
            if len(shown.nodes) == 1:
                return Aim(action, shown.nodes, shown.fit)
            return _pick(action, option, snapshot, lambda n: n.role == "option" and bool(n.box))
    if action.target is None:
        return _pick(action, option, snapshot, lambda node: True)
    is_chooser = find(action.target, snapshot, "choose").nodes
    is_place = not is_chooser and find(action.target, snapshot, "hold").nodes
    holder = _at(action, action.target, snapshot, "hold" if is_place else "choose")
    inside = set(holder.nodes[0].walk()) - {holder.nodes[0]}
    if holder.nodes[0].role in ("button", "generic", *TYPABLE) and not is_place:
        if "expanded" in holder.nodes[0].states:
            return _pick(action, option, snapshot, lambda n: n.role != "link" and bool(n.box))
        if "native" not in holder.nodes[0].states:
            return Aim(a.Click(action.target), holder.nodes, holder.fit, opens_dropdown=True)
    return _pick(action, option, snapshot, inside.__contains__)


def _pick(
    action: a.Select, option: Target, snapshot: Snapshot, among: Callable[[Node], bool]
) -> Aim:
    aimed = _at(action, option, snapshot, "pick", among=among)
    return Aim(None, aimed.nodes, aimed.fit) if is_on(aimed.nodes[0]) else aimed


def _toggle(action: a.Toggle, snapshot: Snapshot) -> Aim:
    aimed = _at(action, action.target, snapshot, "toggle", usable=False)
    node = aimed.nodes[0]
    if is_on(node) == action.on:
        return Aim(None, aimed.nodes, aimed.fit)
    seen = describe(node, snapshot)
    if is_on(node) is None and "mixed" not in node.states:
        why = f"{seen} doesn't say whether it is on or off. Click it instead"
        raise CannotAim(Verdict(None, why=why, nodes=(node,)), ambiguous=True)
    if node.role == "radio" and not action.on:
        why = f"{seen} can't be turned off. Choose another one instead"
        raise CannotAim(Verdict(None, why=why, nodes=(node,)), ambiguous=True)
    return _at(action, action.target, snapshot, "toggle")


def _answer(action: a.Answer, snapshot: Snapshot) -> Aim:
    if snapshot.dialog:
        return Aim(action)
    dialogs = [node for node in snapshot.nodes if node.role in DIALOGS]
    dialog = snapshot.modal or next(reversed(dialogs), None)
    if dialog is None:
        raise CannotAim(Verdict(False, "No dialog is open.", "no dialog is open"))
    buttons = [node for node in dialog.walk() if node.role == "button"]
    for answer in _ANSWERS[action.accept]:
        for button in buttons:
            if fit(answer, [button.name, button.caption]) <= Fit.DECORATED:
                return _at(
                    a.Click(Target(answer)),
                    Target(answer),
                    snapshot,
                    "press",
                    among={button}.__contains__,
                )
    why = (
        f"it is not clear which button {'accepts' if action.accept else 'dismisses'} the dialog: "
        f"{list_some(buttons, snapshot) or 'it has none'}. Click one by its name"
    )
    raise CannotAim(Verdict(None, why=why, nodes=(dialog,)), ambiguous=True)


def _switch(action: a.SwitchTab, snapshot: Snapshot) -> Aim:
    tabs = [Node("window", tab.title, hints=(tab.address,), ref=tab.ref) for tab in snapshot.tabs]
    if not action.name:
        if len(tabs) < 2:
            raise CannotAim(Verdict(False, "Only one tab is open.", "no new tab has opened"))
        return Aim(action, (tabs[-1],))
    target = Target(action.name, "tab")
    fits = {tab: fit(action.name, [tab.name, *tab.hints]) for tab in tabs}
    best = min(fits.values(), default=Fit.NONE)
    in_page = find(target, snapshot, "press", lambda node: node.role == "tab")
    if best is Fit.NONE or (in_page.nodes and (len(tabs) < 2 or in_page.fit <= best)):
        return _at(a.Click(target), target, snapshot, "press", among=lambda n: n.role != "link")
    fitting = tuple(tab for tab, found in fits.items() if found is best)
    if len(fitting) > 1:
        titles = " and ".join(f'"{tab.name}"' for tab in fitting)
        raise CannotAim(Verdict(None, why=f"several tabs fit {target}: {titles}"), ambiguous=True)
    return Aim(action, fitting, best)
