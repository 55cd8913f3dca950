"""Makes nodes of a phone's views, by what a person would take each of them for."""

from collections.abc import Sequence
from itertools import pairwise

from taskwalk.screens.phone.boxes import overlap
from taskwalk.screens.phone.phone import Sight, View
from taskwalk.ui.snapshot import CONTROLS, DIALOGS, TOGGLES, TYPABLE, Box, Node, Snapshot

_ITEMS = {"list": "listitem", "listbox": "option", "menu": "menuitem"}
_TITLE_BAND = 110
"""How far from the top a screen's title may be, in dp or points."""


def snapshot_of(sight: Sight) -> Snapshot:
    top = View("document", sight.screen, children=list(sight.windows))
    _understand(top, sight.screen)
    _mark_covered(top, sight.keyboard)
    _mark_drawn(top)
    title = _title(top, sight)
    for window in top.children:
        window.looks_like = window.looks_like or "window"
    children = [node for window in top.children for node in _nodes(window)]
    return Snapshot(
        Node("document", box=sight.screen, children=tuple(children)),
        address=sight.address,
        title=title,
        unit=sight.unit,
        crash=sight.crash,
        astray=sight.astray or _hidden_by(top),
    )


def _reacts(view: View) -> bool:
    return view.role in CONTROLS or "clickable" in view.states


def _texts(view: View) -> list[View]:
    return [one for one in view.walk() if one.text.strip()]


def _own_texts(view: View) -> list[View]:
    """Without those of the controls in it."""
    inner = (one for child in view.children if not _reacts(child) for one in _own_texts(child))
    return [*([view] if view.text.strip() else []), *inner]


def _understand(view: View, screen: Box) -> None:
    _adopt_texts(view)
    view.children = [one for child in view.children for one in _field_apart(child)]
    for child in view.children:
        child.states |= view.states & {"disabled"}
        _understand(child, screen)
    if view.role in _ITEMS:
        _list_items(view)
    elif view.role == "generic":
        _tabs(view)
    is_backdrop = view.box.area > screen.area / 2 and len(_texts(view)) > 1
    if "clickable" in view.states and view.role == "generic" and is_backdrop:
        view.states.remove("clickable")
        view.looks_like = view.looks_like or "backdrop"
    if _reacts(view) and view.role not in TYPABLE:
        _merge_parts(view)
    _label_toggle(view)


def _adopt_texts(view: View) -> None:
    """Compose may list a control and the words on it side by side."""
    for control in list(view.children):
        is_bare = not (control.text or control.children) and control.role not in TYPABLE
        if not (is_bare and _reacts(control) and control.box.height < view.box.width / 2):
            continue
        words = [one for one in view.children if one.text and not _reacts(one)]
        control.children = [one for one in words if control.box.holds(one.box)]
        view.children = [one for one in view.children if one not in control.children]


def _field_apart(view: View) -> list[View]:
    """A label or a button that is drawn in a field is no part of what the field holds."""
    if view.role not in ("textbox", "searchbox") or not view.children:
        return [view]
    labels = [one.text for one in _own_texts(view)] or [one.name for one in view.children]
    names = {one.name for one in view.children if _reacts(one)}
    view.name = view.name or next((one for one in labels if one not in {view.value, *names}), "")
    parts = [one for one in view.children if not view.value or one.text != view.value]
    view.children = []
    return [view, *parts]


def _list_items(view: View) -> None:
    # A ListView is what reacts to a tap on any of its rows.
    taps = view.states & {"clickable"}
    view.states -= taps
    for row in view.children:
        row.states |= taps
        if row.role == "generic":
            row.role = _ITEMS[view.role]


def _tabs(bar: View) -> None:
    """Android's current tab is the only one that is selected, and can't be clicked."""
    tabs = bar.children
    current = [one for one in tabs if "selected" in one.states]
    if len(tabs) < 2 or len(current) != 1 or any(one.role != "generic" for one in tabs):
        return
    is_level = all(one.box.level_with(other.box) for one, other in pairwise(tabs))
    if is_level and all(_reacts(one) for one in tabs if one not in current):
        for tab in tabs:
            tab.role = "tab"


def _merge_parts(control: View) -> None:
    """Compose leaves a control's kind and its icon's description to views inside it."""
    parts = [one for one in control.children if not (one.text or one.children)]
    for part in parts:
        if "clickable" in part.states or part.role in TYPABLE:
            continue
        if part.looks_like == "kind":
            if control.role == ("switch" if part.role in TOGGLES else "generic"):
                control.role = part.role
            control.name = control.name or part.name
            control.children.remove(part)
        elif part.name and not (control.name or _texts(control)):
            control.name = part.name
            control.children.remove(part)


def _label_toggle(row: View) -> None:
    """A row's one switch goes by the row's title."""
    if row.role in TOGGLES or not (_reacts(row) or row.role == "listitem"):
        return
    toggles = [one for one in row.walk() if one.role in TOGGLES]
    if len(toggles) == 1 and not (toggles[0].name or _texts(toggles[0])):
        titles = _own_texts(row)
        toggles[0].name = titles[0].text if titles else row.name


def _mark_covered(top: View, keyboard: Box | None) -> None:
    """A page, a sheet or a bar that takes touches covers what is wholly behind it."""
    places: list[tuple[View, tuple[int, ...]]] = []

    def place(view: View, path: tuple[int, ...]) -> None:
        places.append((view, path))
        for number, child in enumerate(view.children):
            place(child, (*path, child.layer, number))

    place(top, ())
    # What scrolls slides under the things around it.
    scrolled = {one for view, _ in places if _is_scroller(view) for one in view.walk()[1:]}
    covers = [
        (view, path)
        for view, path in places
        if (_reacts(view) or view.looks_like == "backdrop") and view not in scrolled
        if view.children and _texts(view)
    ]
    for view, path in places[1:]:
        is_under_keys = keyboard and overlap(view.box, keyboard).area > 0.9 * view.box.area
        if is_under_keys or any(
            over > path and over[: len(path)] != path and cover.box.holds(view.box)
            for cover, over in covers
        ):
            view.states.add("covered")


def _is_scroller(view: View) -> bool:
    return view.role == "list" or "partial" in view.states


def _mark_drawn(top: View) -> None:
    """A large view with nothing in it or over it may draw words of its own, for OCR to read."""
    views = top.walk()
    worded = [one.box for one in views if one.text or one.name or one.role in CONTROLS]
    for view in views:
        is_bare = view.role in ("generic", "img") and not (view.children or view.looks_like)
        is_large = is_bare and view.box.area >= top.box.area / 4
        if is_large and not any(overlap(view.box, box).area for box in worded):
            view.looks_like = "picture"


def _title(top: View, sight: Sight) -> str:
    """What a bar is known to show, or else the text that opens the screen."""
    titles = [one for one in top.walk() if one.role == "heading" and one.level == 1]
    if not titles and not any(one.role in DIALOGS | {"menu", "listbox"} for one in top.walk()):
        first = min(_own_texts(top), key=lambda one: one.box.y, default=None)
        lists = (one for one in top.walk() if one.role == "list")
        is_high = first and first.box.bottom <= _TITLE_BAND * sight.unit
        if first and is_high and not any(first in one.walk() for one in lists):
            first.role, first.level, titles = "heading", 1, [first]
    return " ".join(titles[-1].text.split()) if titles else ""


def _hidden_by(top: View) -> str:
    """A phone tells nothing of what lies behind a dialog, though a person sees it there."""
    modal = next((one for one in reversed(top.walk()) if "modal" in one.states), None)
    if modal is None:
        return ""
    said = next((f' that says "{" ".join(one.text.split())}"' for one in _texts(modal)), "")
    return f"a {'dialog' if modal.role in DIALOGS else 'menu'}{said} hides the rest of the screen"


def _nodes(view: View) -> Sequence[Node]:
    children = [node for child in view.children for node in _nodes(child)]
    if view.text.strip():
        behind = frozenset(view.states & {"covered"})
        children.insert(0, Node("text", text=view.text, box=view.box, states=behind))
    role, name = view.role, " ".join(view.name.split())
    matters = name or view.looks_like or view.states & {"clickable", "partial", "busy"}
    if role in ("generic", "img", "listitem") and not (matters or children):
        return []
    is_wrapper = len(children) == 1 and not (view.text or view.test_id or matters)
    if role == "generic" and is_wrapper:
        return children
    if role == "generic" and name and not (children or "clickable" in view.states):
        role = "img"
    if role in CONTROLS - TYPABLE - {"listbox"} and not name:
        name = next((" ".join(one.text.split()) for one in _own_texts(view)), "")
    # Flutter runs the lines of a row together into one description.
    lines = tuple(filter(None, map(str.strip, view.name.splitlines())))
    node = Node(
        role,
        name=name,
        labels=lines if len(lines) > 1 else (),
        value=view.value,
        placeholder=view.placeholder,
        looks_like=view.looks_like,
        states=frozenset(view.states),
        box=view.box,
        test_id=view.test_id,
        input_type=view.input_type,
        level=view.level,
        children=tuple(children),
    )
    return [node]
