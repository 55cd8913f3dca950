"""How elements become nodes, for the shapes that Qt and Windows give."""

import pytest

from taskwalk.screens.desktop.parts import Part, View, Window
from taskwalk.screens.desktop.tree import Tree
from taskwalk.ui.checks import Shown
from taskwalk.ui.finding.find import find
from taskwalk.ui.judging.judge import judge
from taskwalk.ui.snapshot import Box, Snapshot
from taskwalk.ui.target import Target

SCREEN = Box(0, 0, 800, 600)
MAIN = Window("1", "Main", 7, Box(0, 0, 400, 300), is_active=True)


def part(role, name="", box=None, *children, flags=(), **facts):
    box = box and Box(*box)
    return Part(role, name, box=box, children=list(children), flags=set(flags), **facts)


def seen(*children):
    window = part("window", "Main", MAIN.box, *children)
    return Snapshot(Tree(SCREEN, [MAIN], View({"1": window}, [])).root)


def node(snapshot, words, kind="", purpose="see"):
    (found,) = find(Target(words, kind), snapshot, purpose).nodes
    return found


@pytest.mark.parametrize(
    ("element", "is_shown"),
    [
        (part("static_text", "Saved", (0, 0, 90, 20)), True),
        (part("static_text", "Saved", None), False),
        (part("static_text", "Saved", (0, 0, 90, 20), flags=["unseen"]), False),
        (part("static_text", "Saved", (0, 900, 90, 20), flags=["unseen"]), True),
        (part("button", "Saved", (0, 0, 90, 30)), True),
        (part("button", "Saved", (0, 0, 30, 30)), False),
        (part("button", "", (0, 0, 90, 30), description="Saved"), False),
        (part("menu_item", "File", (0, 0, 40, 20), part("menu_item", "Saved")), False),
        (part("title_bar", "Saved", (0, 0, 400, 20)), False),
    ],
)
def test_only_what_a_person_could_read_is_shown(element, is_shown):
    snapshot = seen(part("static_text", "Status", (0, 50, 90, 20)), element)

    assert judge(Shown("Saved"), snapshot).holds is is_shown


def test_a_window_without_a_tree_proves_no_absence():
    snapshot = Snapshot(Tree(SCREEN, [MAIN], View({}, [])).root)

    assert judge(Shown("Error", negated=True), snapshot).holds is None


def test_a_field_that_qt_names_after_its_group_is_called_by_the_text_beside_it():
    field = part("spin_button", "Page", (100, 30, 60, 20), value="12", label="Page")
    label = part("static_text", "Margin:", (10, 30, 80, 20))

    snapshot = seen(part("group", "Page", (0, 0, 300, 100), field, label))

    assert node(snapshot, "Margin", purpose="type").value == "12"


def test_an_option_that_is_wider_than_its_list_is_in_view_and_one_below_it_is_not():
    options = [part("list_item", f"Size {n}", (10, 20 * n, 200, 20)) for n in (1, 9)]
    dropdown = part(
        "combo_box", "Size", (10, 0, 60, 20), part("list", "", (10, 20, 60, 80), *options)
    )

    snapshot = seen(dropdown)

    assert "expanded" in node(snapshot, "Size", "dropdown").states
    assert ["offscreen" in node(snapshot, f"Size {n}", "option").states for n in (1, 9)] == [0, 1]


def test_the_page_that_windows_keeps_under_a_tab_is_not_its_caption():
    page = part("button", "Print\tCtrl+P", (10, 60, 90, 30))
    tab = part("tab", "Output", (0, 0, 60, 20), page, flags=["selected"])

    snapshot = seen(part("tab_group", "", (0, 0, 400, 300), tab))

    assert node(snapshot, "Output", "tab").caption == "Output"
    assert node(snapshot, "Print", "button").name == "Print"


def test_controls_are_counted_as_the_eye_goes():
    places = [(200, 50), (10, 52), (100, 0)]

    snapshot = seen(*(part("button", "Edit", (*place, 80, 30)) for place in places))

    assert [one.box[:2] for one in snapshot.nodes if one.role == "button"] == places[::-1]
