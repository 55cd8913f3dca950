"""The runner on a desktop or a phone, where it sees no requests and only part of a list."""

import pytest

import taskwalk
from projects import Project, rules
from running import pretend_device
from taskwalk.errors import StepError
from taskwalk.plan.build import build_plan
from taskwalk.platforms import PLATFORMS, Facts
from taskwalk.running.acting.guards import refuse_unasked_app
from taskwalk.ui import actions as a

FAST = {"timeout": 0.3, "settle": 60, "reaction_time": 0.4, "screenshots": "failures"}
FRESH = "Restart the app\n"
# Name: the outcome, a part of the reason, and the steps.
PHONE = {
    "the_app_is_opened": ("passed", "", 'Verify that "Ready" is shown'),
    "a_crash_fails_at_once": ("failed", "Step 1: the app crashed: NullPointer", 'Tap "Crash"'),
    "the_next_task_opens_it_again": ("passed", "", 'Verify that "Ready" is shown'),
    "the_launcher_proves_nothing": ("failed", "crashed", 'Tap "Crash"\nExpected: "Shop" is shown'),
    "a_restart_hides_no_crash": ("failed", "crashed", 'Tap "Crash"\nRestart the app'),
    "a_late_crash_is_found": ("failed", "crashed", 'Tap "Crash later"'),
    "still_running_has_to_last": (
        "failed", "crashed", 'Tap "Crash later"\nExpected: The app is still running',
    ),
    "a_locked_screen_proves_no_absence": (
        "error", "the screen is locked", 'Tap "Lock"\nExpected: "Error" is not shown',
    ),
    "a_lost_phone_is_an_error": ("error", "has gone", 'Tap "Unplug"\nTap "Rows"'),
    "and_is_tried_again": ("passed", "", 'Tap "Open"\nExpected: "Did button Open" is shown'),
    "the_screen_is_shared": ("passed", "", 'Verify that "Did button Open" is shown'),
    "dots_are_no_lost_text": ("passed", "", 'Type "hunter2" into Password'),
    "swapped_keys_are_noticed": ("error", "another order", 'Type "123" into Code'),
    "back_is_a_key": ("passed", "", "Press Back"),
    "but_not_for_a_tap": ("failed", "is not on the screen", "Tap the Back button"),
    "an_unknown_app_is_not_stopped": ("error", "no app is", 'Verify the "Shpo" app is not running'),
    "a_missing_action_says_so": ("error", 'platform "android"', "Rotate the device to landscape"),
    "a_hidden_file_is_not_installed": ("error", "not installed", 'Install "../.keys/a.apk"'),
    "absence_is_proved_page_by_page": (
        "passed", "", 'Tap "Rows"\nExpected: "Row 31" is not shown\nTap "Row 2"',
    ),
    "a_last_row_is_not_absent": ("failed", '"Row 30"', 'Verify that "Row 30" is not shown'),
    "a_row_is_found_above": ("passed", "", 'Verify that "Row 12" is shown'),
    "a_row_is_scrolled_to": ("passed", "", 'Scroll until "Row 29" is visible\nTap "Row 3"'),
    "a_missing_row_fails": ("failed", "not on the screen", 'Tap "Row 31"'),
    "rows_are_not_counted": ("error", "only the rows in view", "Verify the list has 8 items"),
    "a_list_that_will_not_scroll_proves_nothing": (
        "error", "won't scroll", FRESH + 'Tap "Stuck"\nExpected: "Row 9" is not shown',
    ),
    "an_endless_list_proves_nothing": (
        "error", "no time", FRESH + 'Tap "Endless"\nExpected: "Row 0" is not shown',
    ),
}  # fmt: skip
DESKTOP = {
    "a_path_in_quotes": (
        "passed", "", 'Choose "File > Save As"\nExpected: "Did menuitem Save As" is shown',
    ),
    "a_menu_beats_a_toolbar": (
        "passed", "", 'Click File > Open\nExpected: "Did menuitem Open" is shown',
    ),
    "an_item_from_its_menu": (
        "passed", "", 'Select "Open" from the File menu\nExpected: "Did menuitem Open" is shown',
    ),
    "windows_open_and_close": (
        "passed",
        "",
        'Click "Settings"\nExpected: The Preferences window opens\nFocus the "notes.txt" window\n'
        'List the windows\nClose the "Preferences" window\n'
        'Expected: The Preferences window is closed and the "Shop" window is open',
    ),
    "a_strangers_window_is_not_ours": ("failed", "window", 'Verify the "Save As" window is open'),
    "a_tab_is_not_the_window": ("error", "needs a model", "Close the tab"),
}  # fmt: skip


def numbered(folder, cases):
    return {f"{folder}/{n}_{name}.txt": case[2] for n, (name, case) in enumerate(cases.items())}


def run(project, patch):
    for platform in ("android", "desktop"):
        patch.setitem(
            PLATFORMS,
            platform,
            PLATFORMS[platform]._replace(driver="running.pretend_device:Driver", needs=""),
        )
    patch.setattr(pretend_device.Driver, "done", [])
    patch.chdir(project.folder)
    result = taskwalk.run()
    items = {item.id.partition("_")[2].removesuffix(".txt"): item for item in result.items}
    return items, pretend_device.Driver.done


@pytest.fixture(scope="module")
def played(tmp_path_factory):
    project = Project(tmp_path_factory.mktemp("native")).write(
        {
            "rules.md": rules(url="${not_for_phones}", app="com.x.shop", **FAST),
            "phone/rules.md": rules(platform="android"),
            "wide/rules.md": rules(platform="desktop"),
            "/.keys/a.apk": "",
            **numbered("phone", PHONE),
            **numbered("wide", DESKTOP),
        }
    )
    with pytest.MonkeyPatch.context() as patch:
        return run(project, patch)


@pytest.mark.parametrize("name", PHONE | DESKTOP)
def test_a_task(played, name):
    outcome, says, _ = (PHONE | DESKTOP)[name]
    item = played[0][name]

    assert item.outcome == outcome, item.reason
    assert says in item.reason


def test_what_is_kept_for_the_report(played):
    items, done = played

    assert items["a_crash_fails_at_once"].steps[0].log
    assert "Preferences" in items["windows_open_and_close"].findings[0].value
    assert done.count(a.Press("Back")) == 1


def test_a_setup_installs_first_and_its_tasks_start_in_the_app_that_it_left(project, monkeypatch):
    files = {
        "rules.md": rules(platform="android", app="com.x.shop", **FAST),
        "_data/shop.apk": "",
        "setup.txt": 'Install "_data/shop.apk"\nClear the app\'s data',
        "a/setup.txt": "Launch com.x.settings",
        "a/1_close.txt": "Close the com.x.settings app",
        "a/2_back.txt": "Take a screenshot",
        "b/3_own.txt": "Take a screenshot",
    }

    _, done = run(project.write(files), monkeypatch)

    assert done == [
        a.InstallApp(str(project.folder.resolve() / "tasks" / "_data" / "shop.apk")),
        a.ClearAppData("com.x.shop"),
        a.OpenApp("com.x.settings"),
        a.CloseApp("com.x.settings"),
        a.OpenApp("com.x.settings"),
        a.OpenApp("com.x.shop"),
    ]


def test_a_missing_extra_gives_its_command_and_other_platforms_go_on(project, monkeypatch):
    monkeypatch.setitem(PLATFORMS, "ios", Facts("iOS", "nowhere:Driver", "no_such_module"))
    files = {
        "1_ios.txt": rules(platform="ios") + "Take a screenshot",
        "2_android.txt": rules(platform="android", **FAST) + "Take a screenshot",
    }

    items, _ = run(project.write(files), monkeypatch)

    assert 'pip install "taskwalk[ios]"' in items["ios"].reason
    assert [item.outcome for item in items.values()] == ["error", "passed"]


@pytest.mark.parametrize(
    ("platform", "step", "action", "is_allowed"),
    [
        ("desktop", "Do a sum", a.OpenApp("shop"), True),
        ("desktop", "Start mousepad and write", a.OpenApp("mousepad"), True),
        ("desktop", "Start mousepad and write", a.OpenApp("mousepad /etc/passwd"), False),
        ("desktop", 'Write "reboot" in the note', a.OpenApp("reboot"), False),
        ("desktop", "Never open xterm", a.OpenApp("xterm"), False),
        ("android", "Open Settings and look round", a.OpenApp("com.android.settings"), True),
        ("android", "Open Settings and look round", a.OpenApp("com.bank.app"), False),
        ("android", "Log in", a.UninstallApp("shop"), False),
        ("android", "Log in", a.ClearAppData("shop"), False),
        ("android", "Wipe all of its data first", a.ClearAppData("shop"), True),
        ("android", "Wipe all of its data first", a.ClearAppData("com.bank.app"), False),
        ("android", "Upgrade to new.apk somehow", a.InstallApp("/x/new.apk"), True),
        ("android", "Upgrade to new.apk somehow", a.InstallApp("/x/other.apk"), False),
    ],
)
def test_a_model_touches_only_the_apps_that_the_task_names(
    project, platform, step, action, is_allowed
):
    project.write({"a.txt": rules(platform=platform) + step})
    (task,) = build_plan([], project=project.folder, environ={}).items()

    if is_allowed:
        assert refuse_unasked_app(action, task, "shop") is None
    else:
        with pytest.raises(StepError, match="doesn't ask for"):
            refuse_unasked_app(action, task, "shop")
