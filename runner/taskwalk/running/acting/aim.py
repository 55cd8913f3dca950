"""Works out, from one snapshot, which nodes an action is for, or why it can't be done yet."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace

from PIL.Image import Image

from taskwalk.ui import actions as a
from taskwalk.ui.finding import layout
from taskwalk.ui.finding.candidates import Purpose
from taskwalk.ui.finding.describe import describe, list_some
from taskwalk.ui.finding.find import find
from taskwalk.ui.finding.fit import Fit, fit
from taskwalk.ui.finding.names import name_of
from taskwalk.ui.finding.nearest import nearest
from taskwalk.ui.finding.read import read
from taskwalk.ui.judging.misreading import may_be_there
from taskwalk.ui.judging.states import find_fold, folds, handle_of, is_on
from taskwalk.ui.pictured import advice
from taskwalk.ui.snapshot import CELLS, CONTROLS, DIALOGS, Node, Snapshot
from taskwalk.ui.surroundings import difference
from taskwalk.ui.target import ROW_KINDS, Target
from taskwalk.ui.text import contains, plain
from taskwalk.ui.verdict import Verdict, as_sentence, not_there

_ANSWERS = {
    True: ("OK", "Okay", "Yes", "Confirm", "Accept", "Continue"),
    False: ("Cancel", "No", "Dismiss", "Close", "×", "✕"),
}


_LISTED = ("", "link", "option", "checkbox", "radio button", "text", "image", *ROW_KINDS)

Among = Callable[[Node], bool]
Picture = Callable[[], Image | None]
"""Takes one of the screen as it is now."""


@dataclass(frozen=True)
class Aim:
    action: a.ScreenAction | None
    """What to deliver, which may be a plainer action. None where nothing is to be."""
    nodes: tuple[Node, ...] = ()
    fit: Fit = Fit.EXACT
    on_the_way: bool = False
    """It only prepares for the action: it opens a dropdown, say."""
    target: Target | None = None
    among: Among | None = None
    """What was looked for, and where."""
    signs: tuple[Node, ...] = ()
    """What shows the words that picked the row. The screen sees that they are still there."""
    spot: Node | None = None
    """The part of the first node on which to press it."""

    @property
    def delivered(self) -> tuple[Node, ...]:
        return ((self.spot, *self.nodes[1:]) if self.spot else self.nodes) + self.signs


@dataclass(eq=False)
class CannotAim(Exception):
    verdict: Verdict
    ambiguous: bool = False
    covered: bool = False
    sought: Target | None = None
    among: Among | None = None
    """What is not drawn, and where it may come to be."""
    is_listed: bool = False
    """It may be a row of a list, or a part of one, and so is worth a long search."""
    move: Aim | None = None
    """What has to be done first."""
    names_nearest: bool = False
    """The verdict already says which name comes nearest."""


def aim(action: a.ScreenAction, snapshot: Snapshot, picture: Picture = lambda: None) -> Aim:
    """For the actions that take one move."""
    _recognise_places(action, picture)
    match action:
        case a.Click(target, gesture):
            if gesture in ("double-click", "right-click") and (cell := _cell(target, snapshot)):
                return Aim(action, (cell,), signs=tuple(_signs(target, cell, snapshot)))
            return at(action, target, snapshot, "press", usable=gesture != "hover")
        case a.ScrollTo(target):
            return at(action, target, snapshot, "see", usable=False)
        case a.Type() | a.Press():
            return Aim(action, (snapshot.focused,) if snapshot.focused else ())
        case a.Toggle(folds=True):
            return _fold(action, snapshot)
        case a.Toggle():
            return _toggle(action, snapshot)
        case a.Upload(target=target):
            return at(action, target or Target(kind="field"), snapshot, "upload")
        case a.Drag(target, onto):
            source = at(action, target, snapshot, "see")
            end = at(action, onto, snapshot, "see", usable=False)
            return Aim(action, source.nodes + end.nodes, max(source.fit, end.fit))
        case a.Answer():
            return _answer(action, snapshot)
        case a.SwitchTab():
            return _switch(action, snapshot)
    return Aim(action)


def _recognise_places(action: a.ScreenAction, picture: Picture) -> None:
    """A point means nothing where the screen no longer shows what was at it."""
    targets = (getattr(action, end, None) for end in ("target", "onto"))
    guarded = [one for one in targets if one and one.surroundings]
    image = picture() if guarded else None
    for target in guarded:
        changed = "no picture could be taken to compare"
        if image is None or (changed := difference(target.surroundings, target.point, image)):
            why = f"{Target(point=target.point)} doesn't look as it did: {changed}"
            raise CannotAim(Verdict(None, why=why))


def at(
    action: a.ScreenAction,
    target: Target,
    snapshot: Snapshot,
    purpose: Purpose,
    *,
    usable: bool = True,
    among: Among | None = None,
) -> Aim:
    found = find(target, snapshot, purpose, among or _anywhere)
    if not found.nodes:
        problem = _missing(found.missing or target, snapshot, among or _anywhere)
        is_listed = purpose in ("press", "pick", "toggle", "see") and target.kind in _LISTED
        is_listed = is_listed or bool(target.within or target.beside)
        raise replace(problem, sought=target, among=among, is_listed=is_listed)
    if len(found.nodes) > 1:
        why = (
            f"{len(found.nodes)} controls fit {target}: {list_some(found.nodes, snapshot)}. "
            "Say which one, by its row, its section or its place"
        )
        raise CannotAim(Verdict(None, why=why, nodes=found.nodes[:4]), ambiguous=True)
    node = found.nodes[0]
    around = [node, *(one for one in snapshot.ancestors(node) if one.role in CONTROLS)]
    # A dialog's dropdown may be drawn outside it, and say nothing of what it is.
    is_behind = layout.is_behind_modal(node, snapshot) and (not among or "covered" in node.states)
    if is_behind and purpose != "see":
        raise CannotAim(unusable(node, "is behind a dialog", snapshot), covered=True)
    if usable and any("disabled" in one.states for one in around):
        raise CannotAim(unusable(node, "is disabled", snapshot))
    signs = tuple(_signs(target, node, snapshot))
    spot = _line_of(node, target, snapshot) if purpose in ("press", "pick") else None
    return Aim(action, (node,), found.fit, target=target, among=among, signs=signs, spot=spot)


def _line_of(node: Node, target: Target, snapshot: Snapshot) -> Node | None:
    """A whole list may take the clicks of its items, and then its middle is another item."""
    is_panel = "clickable" in node.states and node.role not in CONTROLS and node.lines[1:]
    if not (is_panel and target.words) or snapshot.is_native:
        return None
    texts = [n for f, n in layout.texts_that_fit(target.words, node, snapshot) if f < Fit.PARTIAL]
    around = snapshot.around(texts[0]) if len(texts) == 1 else ()
    return texts[0] if around and not any(one.role in CONTROLS for one in around) else None


def _cell(target: Target, snapshot: Snapshot) -> Node | None:
    """A cell that is named by its column and its row, where no control has that name."""
    if not target.within or target.kind or find(target, snapshot, "press").nodes:
        return None
    found, _ = read(target, snapshot)
    if len(found.nodes) != 1 or found.fit > Fit.DECORATED or found.nodes[0].role not in CELLS:
        return None
    return None if layout.is_covered(found.nodes[0], snapshot) else found.nodes[0]


def _anywhere(_: Node) -> bool:
    return True


def _signs(target: Target, node: Node, snapshot: Snapshot) -> Iterator[Node]:
    for place in (target.beside, target.within):
        if place is None or not place.words or place.kind not in ("", "text", *ROW_KINDS):
            continue
        rows = (one for one in snapshot.ancestors(node) if contains(one.caption, place.words))
        if row := next(rows, None):
            for _, text in layout.texts_that_fit(place.words, row, snapshot)[:2]:
                yield (text.role == "text" and snapshot.parent(text)) or text


def unusable(node: Node, problem: str, snapshot: Snapshot) -> Verdict:
    why = f"{describe(node, snapshot)} {problem}"
    return Verdict(False, as_sentence(why), why, (node,))


def _missing(target: Target, snapshot: Snapshot, among: Among) -> CannotAim:
    if snapshot.dialog:
        said = next(iter(snapshot.dialog.lines), "")
        return CannotAim(Verdict(False, said, f'{target} is behind a dialog that says "{said}"'))
    if unclear := may_be_there(target, snapshot):
        return CannotAim(unclear)
    verdict = not_there(target)
    controls = [node for node in snapshot.nodes if node.role in CONTROLS and among(node)]
    close = nearest(target.words, [name_of(node, snapshot) for node in controls[:500]])
    is_other = close and fit(target.words, [close]) is not Fit.EXACT
    instead = f'. The nearest name is "{close}"' if is_other else ""
    verdict = replace(verdict, why=verdict.why + instead + advice(snapshot))
    return CannotAim(verdict, names_nearest=bool(instead))


def _toggle(action: a.Toggle, snapshot: Snapshot) -> Aim:
    aimed = at(action, action.target, snapshot, "toggle", usable=False)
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
    return at(action, action.target, snapshot, "toggle")


def _fold(action: a.Toggle, snapshot: Snapshot) -> Aim:
    target = handle_of(action.target)
    if not find_fold(target, snapshot).nodes:
        node = at(action, target, snapshot, "press").nodes[0]
        why = f"{describe(node, snapshot)} doesn't say whether it is expanded. Click it instead"
        raise CannotAim(Verdict(None, why=why, nodes=(node,)), ambiguous=True)
    aimed = at(action, target, snapshot, "state", among=folds)
    return (
        replace(aimed, action=None) if ("expanded" in aimed.nodes[0].states) == action.on else aimed
    )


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
                return at(
                    a.Click(Target(answer)),
                    Target(answer),
                    snapshot,
                    "press",
                    among={button}.__contains__,
                )
    # A phone says which button is which, whatever their words.
    role = "accept" if action.accept else "dismiss"
    # So does the first word of "Yes, delete it".
    start = "yes," if action.accept else "no,"
    marked = [
        one for one in buttons if one.looks_like == role or plain(one.caption).startswith(start)
    ]
    if len(marked) == 1:
        target = Target(name_of(marked[0], snapshot), "button")
        return at(a.Click(target), target, snapshot, "press", among=marked.__contains__)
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
        return at(a.Click(target), target, snapshot, "press", among=lambda n: n.role != "link")
    fitting = tuple(tab for tab, found in fits.items() if found is best)
    if len(fitting) > 1:
        titles = " and ".join(f'"{tab.name}"' for tab in fitting)
        raise CannotAim(Verdict(None, why=f"several tabs fit {target}: {titles}"), ambiguous=True)
    return Aim(action, fitting, best)
