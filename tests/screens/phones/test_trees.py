"""What the finder makes of the trees that each toolkit writes."""

from dataclasses import replace
from importlib.resources import files

import pytest

from phones.android import apk
from phones.android_views import Views
from phones.ios import element
from taskwalk.language.grammar import parse
from taskwalk.running.acting.aim import aim
from taskwalk.screens.android.apk import package_of
from taskwalk.screens.android.dump import read_dump
from taskwalk.screens.android.logcat import read_crash
from taskwalk.screens.android.windows import read_windows
from taskwalk.screens.ios.source import Source
from taskwalk.screens.phone.eyes import Eyes
from taskwalk.screens.phone.hints import Hints
from taskwalk.screens.phone.phone import Sight, View
from taskwalk.screens.phone.shape import snapshot_of
from taskwalk.screens.phone.touching import meant_by
from taskwalk.screens.phone.writing import is_garbled
from taskwalk.ui.actions import Click
from taskwalk.ui.judging.judge import judge
from taskwalk.ui.snapshot import Box

WHOLE = (0, 0, 400, 800)
VIEW, GROUP = "android.view.View", "android.view.ViewGroup"
node = Views(None, 1, has_hints=True).node


def text(words, x, y, **more):
    return node("TextView", (x, y, 100, 20), text=words, **more)


def eyes_on(sight):
    return Eyes(sight, snapshot_of(sight), None)


def android(*views, window=WHOLE):
    xml = f'<hierarchy rotation="0">{node("FrameLayout", window, *views)}</hierarchy>'
    dump = read_dump(xml, WHOLE[2:])
    return eyes_on(Sight(dump.windows, dump.screen))


def ios(*views):
    source = Source(3, 60)
    source.read(element("Application", WHOLE, element("Window", WHOLE, *views)))
    return eyes_on(Sight(source.windows, source.screen, 3, source.keyboard, tuple(source.bars)))


def holds(eyes, sentence):
    return judge(parse(sentence)[0], eyes.snapshot).holds


def lands_in(eyes, sentence, box):
    aimed = aim(parse(sentence)[0], eyes.snapshot)
    is_click = isinstance(aimed.action, Click)
    target = meant_by(aimed.action.target, aimed.nodes[0], eyes) if is_click else aimed.nodes[0]
    spot = eyes.spot(target)
    return Box(*box).holds(Box(*(one / eyes.sight.unit for one in spot), 0, 0))


def test_a_settings_row_opens_by_its_title_and_switches_by_its_switch():
    knob = (330, 210, 50, 40)
    switch = node("Switch", knob, text="ON", checkable=True, checked=True, clickable=True)
    words = node("RelativeLayout", (0, 200, 300, 60), text("Wi-Fi", 8, 205), text("Home", 8, 230))
    row = node("LinearLayout", (0, 200, 400, 60), words, switch, clickable=True)
    eyes = android(node("androidx.recyclerview.widget.RecyclerView", (0, 200, 400, 600), row))

    assert lands_in(eyes, 'Tap "Wi-Fi"', (8, 205, 100, 20))
    assert lands_in(eyes, 'Turn off "Wi-Fi"', knob)
    assert (holds(eyes, '"Wi-Fi" is on'), holds(eyes, '"ON" is displayed')) == (True, False)


def test_compose_leaves_kinds_labels_and_icons_to_inner_views():
    def control(box, *parts, **flags):
        return node(VIEW, box, *parts, clickable=True, **flags)

    pay, terms, bin_ = (20, 700, 360, 50), (0, 400, 400, 50), (340, 300, 48, 48)
    field = node("EditText", (20, 200, 360, 56), text("Email", 30, 204), text="a@b.test")
    eyes = android(
        field,
        control(bin_, node(VIEW, (350, 310, 24, 24), desc="Remove"), node("Button", bin_)),
        control(terms, node("CheckBox", terms), checkable=True),
        text("Terms", 60, 415),
        control(pay, text("Pay", 150, 715), node("Button", pay), enabled=False),
    )

    assert holds(eyes, 'The Email field contains "a@b.test"')
    assert holds(eyes, 'The "Pay" button is disabled')
    assert holds(eyes, 'The "Terms" checkbox is unchecked')
    assert lands_in(eyes, 'Tap the "Remove" button', bin_)
    assert holds(eyes, '"Remove" is displayed') is False


def test_flutter_is_tapped_by_descriptions_which_prove_no_text_absent():
    row = (0, 200, 400, 70)
    eyes = android(
        node(VIEW, (20, 100, 200, 30), desc="Wrong password"),
        node("EditText", (20, 400, 360, 50), clickable=True),
        node(VIEW, row, desc="Orders\n3 open", clickable=True),
    )

    assert lands_in(eyes, 'Tap "Orders"', row)
    assert holds(eyes, '"Wrong password" is not displayed') is None


def test_a_web_page_shows_only_what_is_in_view_and_an_unread_one_proves_nothing():
    page = (0, 100, 400, 400)
    inside = text("Top", 10, 120), text("Footer", 10, 600)
    read = android(node("android.webkit.WebView", page, *inside, text="Shop", scrollable=True))
    unread = android(text("Help", 10, 40), node("android.webkit.WebView", page))

    assert read.snapshot.root.lines == ("Top",)
    assert holds(read, '"Footer" is not displayed') is None
    assert holds(unread, '"Footer" is not displayed') is None


def test_a_row_is_tapped_beside_what_floats_over_it_and_a_page_covers_the_one_below():
    fab = (150, 700, 100, 100)
    row = node(GROUP, (0, 720, 400, 60), desc="Milk", clickable=True)
    rows = node("ScrollView", (0, 100, 400, 700), row, scrollable=True)
    floating = android(node("ImageButton", fab, desc="Add", clickable=True), rows)
    page = node(GROUP, WHOLE, text("Details", 9, 200), text("Price", 9, 300), clickable=True)
    stacked = android(node("Button", fab, text="Buy", clickable=True), page)

    assert lands_in(floating, 'Tap "Add"', fab)
    assert lands_in(floating, 'Tap "Milk"', (0, 720, 400, 60))
    assert not lands_in(floating, 'Tap "Milk"', fab)
    assert "covered" in aim(parse('Tap "Buy"')[0], stacked.snapshot).nodes[0].states


@pytest.mark.parametrize(("verb", "y"), [("Accept", 400), ("Dismiss", 460)])
def test_a_permission_is_answered_by_its_buttons_ids(verb, y):
    def button(words, name, y):
        name = f"com.android.permissioncontroller:id/permission_{name}_button"
        return node("Button", (40, y, 320, 50), text=words, id=name, clickable=True)

    buttons = button("Zulassen", "allow", 400), button("Ablehnen", "deny", 460)
    eyes = android(text("Kamera?", 40, 320), *buttons, window=(20, 300, 360, 230))

    assert lands_in(eyes, f"{verb} the dialog", (40, y, 320, 50))


def test_the_tab_that_cannot_be_clicked_is_the_selected_one():
    tabs = [
        node("LinearLayout", (x, 700, 200, 50), text(name, x, 715), selected=on, clickable=not on)
        for name, x, on in (("Home", 0, True), ("Cart", 200, False))
    ]
    eyes = android(node(GROUP, (0, 700, 400, 50), *tabs))

    assert holds(eyes, 'The "Home" tab is selected')
    assert holds(eyes, 'The "Cart" tab is selected') is False


def test_a_dump_with_forbidden_characters_is_read_and_one_that_is_cut_off_is_not():
    xml = f"<hierarchy>{text('Hi @@', 0, 0)}</hierarchy>".replace("@@", "&#55357;&#56898;&#1;")

    assert read_dump(xml, None).windows[0].text == "Hi 🙂"
    assert read_dump(xml[:-5], None) is None


def test_a_hint_is_learnt_from_an_emptied_field_and_kept_while_it_is_filled():
    hints = Hints()

    def seen(words, *states):
        field = View("textbox", Box(*WHOLE), value=words, states=set(states))
        hints.apply([field], "page")
        return field.value, field.placeholder

    assert seen("Phone", "focused") == ("Phone", "Phone")
    hints.wrote()
    assert seen("(555) 12", "focused") == seen("(555) 12") == ("(555) 12", "Phone")
    seen("(555) 12", "focused")
    hints.erased()
    assert seen("Phone", "focused") == ("", "Phone")


@pytest.mark.parametrize("left", ["Ada", "Ad"])
def test_what_a_field_keeps_when_it_is_cleared_is_no_hint(left):
    hints = Hints()
    for words, then in (("Name", hints.wrote), ("Ada", hints.erased), (left, hints.erased)):
        field = View("textbox", Box(*WHOLE), value=words, states={"focused"})
        hints.apply([field], "page")
        then()

    assert (field.value, field.placeholder) == (left, "Name")


@pytest.mark.parametrize(
    ("window", "is_dialog"),
    [((8, 24, 384, 752), True), ((0, 500, 400, 300), True), ((30, 0, 330, 800), False)],
)
def test_a_window_that_floats_or_rises_from_the_bottom_is_a_dialog(window, is_dialog):
    eyes = android(text("Terms", 40, 600), window=window)

    assert holds(eyes, '"Basket" is not displayed') is (None if is_dialog else True)


def test_controls_with_no_window_around_them_are_one_screen():
    button = node("Button", (20, 300, 200, 50), text="Pay", clickable=True)
    dump = read_dump(f"<hierarchy>{text('Basket', 9, 200)}{button}</hierarchy>", WHOLE[2:])
    eyes = eyes_on(Sight(dump.windows, dump.screen))

    assert (eyes.snapshot.root.lines, eyes.snapshot.modal) == (("Basket", "Pay"), None)


def test_a_wheel_is_never_scrolled_in_search_of_a_text():
    wheel = node("NumberPicker", (50, 400, 100, 300), text("23", 50, 500), scrollable=True)

    assert not any("partial" in one.states for one in android(wheel).snapshot.nodes)


def test_a_view_that_may_draw_its_description_keeps_that_from_being_absent():
    banner = node(VIEW, (0, 300, 400, 40), desc="Payment declined")
    icon = node("ImageView", (0, 400, 40, 40), desc="Warning")
    eyes = android(text("Basket", 9, 200), text("Milk", 9, 230), banner, icon)
    eyes.snapshot = replace(eyes.snapshot, is_native=True)

    assert holds(eyes, '"Payment declined" is not displayed') is None
    assert holds(eyes, '"Warning" is not displayed')


def test_a_label_is_as_near_on_a_dense_screen_and_a_rows_detail_is_shown():
    label = element("StaticText", (41, 224, 311, 21), label="Number")
    title = element("StaticText", (20, 460, 80, 20), label="Wi-Fi")
    eyes = ios(
        label,
        element("TextField", (54, 265, 257, 20), value="0116"),
        element("Cell", (0, 450, 390, 44), title, label="Wi-Fi", value="Not Connected"),
    )

    assert holds(eyes, 'The Number field is "0116"')
    assert holds(eyes, '"Not Connected" is not displayed') is False


def test_a_text_that_may_be_a_hint_makes_a_field_neither_empty_nor_filled():
    field = View("textbox", Box(*WHOLE), value="Email", placeholder="Email")
    eyes = eyes_on(Sight([field], Box(*WHOLE)))
    eyes.snapshot = replace(eyes.snapshot, is_native=True)

    assert holds(eyes, "The Email field is not empty") is None
    assert holds(eyes, "The Email field is empty") is None


def test_ios_leaves_out_what_is_invisible_and_keeps_what_is_seen_inside_it():
    def label(words, y, **more):
        return element("StaticText", (20, y, 200, 20), label=words, value=words, **more)

    eyes = ios(
        element("Other", WHOLE, label("Seen", 200), visible=False),
        label("Hidden", 300, visible=False),
        element("Button", (340, 400, 44, 44), label="Share", name="square.and.arrow.up"),
        element("Button", (20, 500, 200, 44), label="Sign in"),
        element("TextField", (20, 600, 200, 44), value="Email", placeholderValue="Email"),
    )

    assert eyes.snapshot.root.lines == ("Seen", "Sign in")
    assert lands_in(eyes, 'Tap "Share"', (340, 400, 44, 44))
    assert holds(eyes, "The Email field is empty")


def test_an_ios_table_slides_under_its_bar_and_may_hold_more():
    def cell(words, y, *parts, **more):
        return element("Cell", (0, y, 400, 60), *parts, label=words, **more)

    edit = (330, 50, 60, 40)
    title = element("StaticText", (150, 60, 100, 20), label="Sounds")
    bar = element("NavigationBar", (0, 40, 400, 50), title, element("Button", edit, label="Edit"))
    switch = element("Switch", (20, 200, 360, 60), label="Vibrate", value="0")
    rows = cell("Ringtone", 45), cell("", 200, switch), cell("Later", 900, visible=False)
    eyes = ios(bar, element("Table", WHOLE, *rows))

    assert lands_in(eyes, 'Tap "Edit"', edit)
    assert lands_in(eyes, 'Tap "Ringtone"', (0, 90, 400, 15))
    assert lands_in(eyes, 'Turn on "Vibrate"', (329, 200, 51, 60))
    assert holds(eyes, "The Sounds screen is displayed")
    assert holds(eyes, '"Later" is not displayed') is None


@pytest.mark.parametrize(
    ("lines", "said"),
    [
        (["E AndroidRuntime: Process: a.b:sync, PID: 7", "E AndroidRuntime: a.Boom"], "a.Boom"),
        (
            ["F DEBUG   : pid: 7, name: x  >>> a.b <<<", "F DEBUG   : signal 11 (SIGSEGV)"],
            "SIGSEGV",
        ),
        (["I am_anr  : [0,7,a.b,952745540,Input dispatching timed out]"], "not responding: Input"),
        (["E AndroidRuntime: Process: a.bc, PID: 7", "I am_anr  : [0,7,x.a.b,9,Input]"], None),
    ],
)
def test_only_the_apps_own_crashes_count(lines, said):
    crash = read_crash([f"12-25 02:00:00.000  7  7 {line}" for line in lines], {"a.b"}, "")

    assert said in crash if said else crash == ""


def test_the_windows_of_android_5_and_12_are_read():
    old = read_windows(
        "mShowingLockscreen=true mShowingDream=false\n"
        "mFocusedApp=AppWindowToken{1 token=Token{2 ActivityRecord{3 u0 a.b/.Main t4}}}"
    )
    new = read_windows(
        "InsetsSource type=ITYPE_IME frame=[0,900][720,1600] visibleFrame=[0,9][7,16] visible=true"
    )

    assert (old.is_locked, old.activity, old.tells_of_keyboard) == (True, "a.b/.Main", False)
    assert (new.is_locked, new.keyboard) == (False, Box(0, 900, 720, 700))


@pytest.mark.parametrize(
    ("typed", "held", "garbled"),
    [
        ("Lovelace", "Lvelace", True),
        ("Lovelace", "Lvoelace", True),
        ("12345", "1245", True),
        ("Lovelace", "LOVEL", False),
        ("12ab34", "1234", False),
        ("05551234", "(555) 1234", False),
        ("5", "5.00", False),
    ],
)
def test_lost_keys_are_told_from_a_fields_own_limits(typed, held, garbled):
    assert is_garbled(typed, held, is_masked=False) == garbled


def test_an_apk_names_its_package(tmp_path):
    (tmp_path / "a.apk").write_bytes(apk("com.example.shop"))
    (tmp_path / "b.apk").write_bytes(apk()[:90])

    assert [package_of(tmp_path / name) for name in ("a.apk", "b.apk")] == ["com.example.shop", ""]


def test_a_real_apk_names_its_package():
    real = files("uiautomator2") / "assets" / "app-uiautomator.apk"

    assert package_of(real) == "com.github.uiautomator"


def test_a_field_without_a_placeholder_holds_its_text_where_ios_would_have_named_one():
    field = element("TextField", (20, 600, 200, 44), label="City", value="Oslo", traits="None")
    source = Source(3, 60)

    source.read(element("Application", WHOLE, field))

    assert (source.unsure, source.windows[0].children[0].value) == ([], "Oslo")


def test_a_folding_phones_unused_display_does_not_make_it_dark():
    on, off = "  mAwake=true mScreenOnFully=true\n", "  mAwake=false mScreenOnFully=false\n"

    assert [read_windows(said).is_dark for said in (on + off, off + off)] == [False, True]
