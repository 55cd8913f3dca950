"""The code for Windows and macOS, over a stand-in for xa11y. Neither system itself is used."""

import os
from types import SimpleNamespace

import pytest

from screens.desktop.pretend_xa11y import Computer, Element
from taskwalk.errors import StepError
from taskwalk.language.grammar import parse
from taskwalk.running.acting.aim import aim
from taskwalk.screens.desktop.inside import desk, macos, win32
from taskwalk.screens.desktop.screen import DesktopScreen
from taskwalk.screens.desktop.session import Session
from taskwalk.settings import Settings
from taskwalk.ui import actions as a
from taskwalk.ui.judging.judge import judge
from taskwalk.ui.snapshot import Node

WHOLE = (100, 100, 600, 400)
SYSTEMS = pytest.mark.parametrize("system", ["win32", "darwin"])


def text(words, box=(110, 110, 100, 20), **facts):
    return Element("static_text", words, box, **facts)


def window(*children, title="Shop", role="window", stable_id="hwnd:0xa1", active=True, **facts):
    return Element(role, title, WHOLE, *children, stable_id=stable_id, active=active, **facts)


def uia(kind="", **more):
    return {"class_name": kind, **more}


@pytest.fixture
def on(monkeypatch):
    """Takes the system and an app's windows, and gives a screen that shows the first of them."""

    def switch_to(system, *tops, is_in_front=True, **facts):
        (computer := Computer(system, **facts)).install(monkeypatch)
        computer.app = computer.start(os.getpid(), *tops, is_in_front=is_in_front)
        monkeypatch.setattr(desk, "sys", SimpleNamespace(platform=system))
        monkeypatch.setattr(desk, "_DRAG_SECONDS", 0)
        monkeypatch.setattr(macos, "_post", lambda kind, at: computer.sent.append((kind, at)))
        link = SimpleNamespace(desk=desk.Desk(), hang=None)
        session = Session(None, link, None, None)
        session._above = set()  # This process stands for the app's.
        screen = DesktopScreen(Settings(platform="desktop"), link, session, True)
        screen.perform(a.SwitchTab(""), [Node("window", ref=screen.snapshot().tabs[-1].ref)])
        return computer, screen

    return switch_to


def holds(screen, sentence):
    return judge(parse(sentence)[0], screen.snapshot()).holds


def do(screen, sentence):
    screen.snapshot()
    aimed = aim(parse(sentence)[0], screen.snapshot())
    screen.perform(aimed.action, aimed.nodes)


@pytest.mark.parametrize(
    ("system", "scale", "corner", "box"),
    [
        ("win32", 1, (-1920, -50), (2120, 250, 100, 40)),
        ("darwin", 2, (0, 0), (400, 400, 200, 80)),
        ("darwin", 2, (50, 0), (300, 400, 200, 80)),
    ],
)
def test_boxes_and_clicks_agree_with_a_picture_of_any_monitors(on, system, scale, corner, box):
    pay = Element("button", "Pay", (200, 200, 100, 40))
    computer, screen = on(system, window(pay), scale=scale, corner=corner)

    do(screen, 'Click "Pay"')

    assert next(one.box for one in screen.snapshot().nodes if one.name == "Pay") == box
    assert (computer.got("click"), screen.snapshot().unit) == ([(250, 220)], scale)


@SYSTEMS
@pytest.mark.parametrize("way", ["down", "up", "left", "right"])
def test_the_wheel_turns_the_way_that_is_asked(on, system, way):
    computer, screen = on(system, window(text("Terms")))

    screen.snapshot()
    screen.perform(a.Scroll(way))

    assert set(computer.got("scroll")) == {way}


@SYSTEMS
def test_text_arrives_whole_and_a_phones_key_is_refused(on, system):
    computer, screen = on(system, window(text("Note")))
    field, typed = Node("textbox"), "🙂" * 25 + "\nand\tmore"

    screen.perform(a.Type(typed), [field])

    assert "".join(computer.got("text")) == typed
    with pytest.raises(StepError, match="can't be done"):
        screen.perform(a.Press("VolumeUp"))


@SYSTEMS
def test_an_app_that_does_not_answer_proves_nothing_absent(on, system):
    computer, screen = on(system, window(text("Error 5")))

    computer.app.hangs = True
    assert holds(screen, '"Error 5" is not shown') is None

    computer.app.hangs = False
    assert holds(screen, '"Error 5" is shown')


def test_a_window_that_windows_has_replaced_by_its_picture_is_not_gone(on, monkeypatch):
    computer, screen = on("win32", window(text("Error 5")))
    computer.app.tops = []

    with monkeypatch.context() as patch:
        patch.setattr(win32, "_ask_user32", lambda name, handle: handle.value == 0xA1)
        assert holds(screen, '"Error 5" is not shown') is None
    assert not screen.snapshot().tabs


def test_a_window_comes_forward_despite_the_foreground_lock(on):
    _, screen = on("win32", main := window(text("Ready"), active=False), is_in_front=False)

    assert (main.active, screen.snapshot().astray) == (True, "")


@pytest.mark.parametrize(
    "facts", [{"title": ""}, {"role": "group", "raw": uia("Chrome_WidgetWin_1")}]
)
def test_a_window_that_xa11y_does_not_list_is_found_and_kept(on, facts):
    computer, screen = on("win32", window(text("Sign in"), **facts))
    computer.front = None

    assert holds(screen, '"Sign in" is shown')


def test_a_window_that_another_owns_is_seen_once_with_its_owner(on):
    find = Element("button", "Find next", (300, 300, 100, 30))
    owned = Element("window", "Find", (250, 250, 200, 100), find, stable_id="hwnd:0xb2")
    main = window(text("Letter"), owned)
    _, screen = on("win32", main, owned)

    assert [one.role for one in screen.snapshot().root.children] == ["main", "dialog"]
    assert screen.snapshot().root.lines == ("Letter", "Find next")


def test_an_editors_document_is_a_field_and_a_web_page_is_none(on):
    def document(kind, box, *children, **facts):
        raw = uia(kind, control_type_id=50030)
        return Element("web_area", "Body", box, *children, raw=raw, actions=["set_value"], **facts)

    page = document("", (100, 300, 600, 200), text("Paid", (110, 310, 90, 20)), value="app://x")
    _, screen = on("win32", window(document("RichEditD2DPT", (100, 100, 600, 200)), page))

    assert holds(screen, "The Body field is empty")
    assert holds(screen, "The Body field is read-only") is False
    assert holds(screen, '"Paid" is not shown') is False


def test_a_grids_cell_shows_its_value_and_not_its_name(on):
    cell = Element("table_cell", "Status Row 0", (110, 130, 90, 20), value="Overdue")
    row = Element("table_row", "Row 0", (110, 130, 500, 20), cell)

    _, screen = on("win32", window(Element("table", "", WHOLE, row)))

    assert screen.snapshot().root.lines == ("Overdue",)


BAR = (680, 100, 20, 400)


@pytest.mark.parametrize(
    ("role", "kind", "parts", "is_proved"),
    [
        ("list", "ListView", [Element("scroll_bar", "", BAR)], None),
        ("list", "ListView", [Element("group", "", WHOLE, Element("scroll_bar", "", BAR))], None),
        ("list", "ListView", [Element("scroll_bar", "", BAR, enabled=False)], True),
        ("list", "SysListView32", [Element("scroll_bar", "", BAR)], True),
        ("group", "", [Element("scroll_bar", "", BAR), text("Pears", None, visible=False)], None),
        ("group", "", [text("Pears", None, visible=False)], True),
    ],
)
def test_what_windows_has_scrolled_away_is_not_absent(on, role, kind, parts, is_proved):
    apples = Element("list_item", "Apples", (100, 100, 500, 20))

    _, screen = on("win32", window(Element(role, "", WHOLE, apples, *parts, raw=uia(kind))))

    assert holds(screen, '"Pears" is not shown') is is_proved


def test_a_macs_menu_bar_is_clicked(on):
    closed = Element("menu", "", None, Element("menu_item", "Save", None))
    bar = Element(
        "menu_bar", "", (0, 0, 900, 24), Element("menu_item", "File", (80, 0, 40, 24), closed)
    )
    computer, screen = on("darwin", window(text("Letter")), menu_bar=bar)

    do(screen, 'Click "File"')

    assert (computer.got("click"), holds(screen, '"Save" is shown')) == ([(100, 12)], False)


def test_a_macs_sheet_is_modal_and_its_switch_and_tab_have_states(on):
    switch = Element("switch", "Sync", (200, 200, 40, 20), value="1")
    tabs = [
        Element("tab", n, (x, 150, 80, 20), value=v)
        for n, x, v in (("A", 200, "0"), ("B", 300, "1"))
    ]
    sheet = Element("dialog", "", (150, 120, 400, 200), switch, *tabs, raw={"ax_role": "AXSheet"})

    _, screen = on("darwin", window(text("Letter"), sheet, active=False))

    assert screen.snapshot().modal.box == (150, 120, 400, 200)
    assert holds(screen, '"Sync" is off') is False
    assert holds(screen, 'The "B" tab is selected')


def test_a_macs_windows_keep_their_refs_through_new_titles_and_a_new_order(on):
    one, two = (window(text(name), title=name, stable_id="_NS:34", active=False) for name in "12")
    two.bounds.x = 130
    computer, screen = on("darwin", one, two)
    refs = {tab.title: tab.ref for tab in screen.snapshot().tabs}

    one.name, computer.app.tops = "Saved", [two, one]

    assert {t.title: t.ref for t in screen.snapshot().tabs} == {"Saved": refs["1"], "2": refs["2"]}


def test_a_drag_on_a_mac_begins_and_ends_on_its_controls(on):
    things = (
        Element("button", name, (x, 200, 100, 40)) for name, x in (("Parcel", 200), ("Tray", 400))
    )
    computer, screen = on("darwin", window(*things))

    do(screen, 'Drag "Parcel" to "Tray"')

    assert (computer.got(macos._DOWN), computer.got(macos._UP)) == ([(250, 220)], [(450, 220)])
    assert not computer.got("down")
