"""Tasks on a stand-in phone, through the real command and real adbutils."""

import os

import pytest

from phones.adb_server import AdbServer
from phones.android import ADB_KEYBOARD, GBOARD, PACKAGE, Phone, apk
from projects import Project, rules

pytestmark = [pytest.mark.slow, pytest.mark.skipif(os.name == "nt", reason="the phone needs sh")]

HOSTILE = "it's; reboot $(reboot) `reboot` 100%s % a&b|c \\ *"
RULES = rules(
    platform="android", app=PACKAGE, reaction_time=0.2, settle=100, screenshots="failures"
)
HASTY = rules(timeout=1)
TASKS = {
    "rules.md": RULES,
    "_data/probe.apk": apk(),
    "setup.txt": f"""
        Uninstall the "{PACKAGE}" app
        Install "_data/probe.apk"
        Open the Probe app
        Expected: The Probe screen is displayed
    """,
    "1_text.txt": f"""
        Type "{HOSTILE}" into the Name field
        Tap "Greet"
        Expected: "Hello, {HOSTILE}!" is displayed
        Type "你好 ""Zoë"" 🙂" into the Name field
        Press Enter
        Expected: "Hello, 你好 ""Zoë"" 🙂!" is displayed
        Type "${{secret:PIN}}" into the Password field
        Tap "Log in"
        Expected: "Password has 19 characters" is displayed
    """,
    "2_landscape.txt": """
        Rotate to landscape
        Turn on "Subscribe"
        Expected: "Subscribed" is displayed
        Select "Large" from the Size dropdown
        Expected: "Chose Large" is displayed
        Tap "Rows"
        Tap "Row 9"
        Expected: "Picked Row 9" is displayed
    """,
    "3_bug.txt": HASTY
    + 'Type "${secret:PIN}" into the Password field\n'
    + 'Tap "Count: 0"\nExpected: "Count: 2" is displayed',
    "4_crash.txt": """
        Tap "Crash"
        Expected: "Could not save" is not displayed
    """,
    "5_after.txt": """
        Tap "Delete"
        Accept the dialog
        Expected: "Deleted" is displayed
    """,
    "6_hidden.txt": HASTY + 'Tap "Delete"\nExpected: "Greet" is not displayed',
}
SECRET = "correct-horse-7-bat"


@pytest.fixture(scope="module")
def night(tmp_path_factory):
    phone = Phone()
    with AdbServer(phone) as server:
        project = Project(tmp_path_factory.mktemp("android")).write(TASKS)
        return phone, project.run(env={**server.env, "PIN": SECRET})


def test_tasks_pass_in_portrait_and_landscape_and_a_wrong_result_fails(night):
    assert night[1].outcomes == {
        "setup.txt": "passed",
        "1_text.txt": "passed",
        "2_landscape.txt": "passed",
        "3_bug.txt": "failed",
        "4_crash.txt": "failed",
        "5_after.txt": "passed",
        "6_hidden.txt": "error",
    }, night[1].output


def test_text_never_runs_as_a_command(night):
    assert not [command for command in night[0].ran if command[0] == "reboot"]


def test_a_crash_is_reported_with_its_exception(night):
    reason = night[1]["4_crash.txt"]["reason"]

    assert "crashed" in reason
    assert "IllegalStateException: the Crash button was pressed" in reason


def test_a_dialog_proves_nothing_absent_from_the_screen_behind_it(night):
    assert "Delete everything?" in night[1]["6_hidden.txt"]["reason"]


def test_the_phone_gets_its_keyboard_and_rotation_back_and_keeps_no_file(night):
    phone = night[0]

    assert phone.settings == {"default_input_method": GBOARD, "accelerometer_rotation": "1"}
    assert (phone.keyboards[ADB_KEYBOARD], phone.files) == (False, {})


def test_a_failure_has_the_log_but_no_piece_of_a_secret(night):
    files = (one for one in night[1].folder.rglob("*") if one.suffix not in (".png", ".jpg"))
    written = "".join(one.read_text("utf-8", "replace") for one in files if one.is_file())

    assert "D Probe: the result is" in written
    assert SECRET[:8] not in written
    assert "a line from before the run" not in written
