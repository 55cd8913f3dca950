"""The same tasks on every platform's Probe app, which rig.py describes, through the command."""

from dataclasses import dataclass

import pytest
from PIL import Image

from projects import Project, rules
from taskwalk.settings import Settings
from taskwalk.ui.finding.find import find
from taskwalk.ui.target import Target, quote

SECRET = "hunter2-Zq9"
HOSTILE = """it's "so" ; $(touch x) `id` %s & \\ <b>é 你好"""


@dataclass
class Case:
    outcome: str
    steps: str
    """A step a line, and `=>` before its expected result. Only the last may go wrong."""
    says: str = ""
    needs: str = ""
    is_late: bool = False
    """It gets the time to react that an app has by default."""


# In this order, on one screen. Each but the last leaves the app on its first screen.
CASES = {
    "text_arrives_intact_and_replaces_what_was_there": Case(
        "passed",
        f"""Type "Bob" into the Name field
        Type {quote(HOSTILE)} into the Name field => The Name field is {quote(HOSTILE)}
        Click "Greet" => {quote(f"Hello, {HOSTILE}!")} is shown""",
    ),
    "a_wrong_expectation_fails": Case(
        "failed",
        'Type "Ada" into the Name field\nClick "Greet" => "Hello, Eve!" is shown',
        "Hello, Ada!",
    ),
    "typed_text_is_not_shown": Case(
        "failed", 'Type "Grace" into the Name field => "Grace" is shown', "Grace"
    ),
    "a_password_arrives_and_is_masked": Case(
        "passed",
        """Type "${secret:PROBE}" into the Password field
        Click "Log in" => "Password has 11 characters" is shown""",
    ),
    "a_toggle_is_an_end_state": Case(
        "passed",
        """Turn on "Subscribe" => "Subscribed" is shown
        Turn on "Subscribe"
        Turn off "Subscribe" => "Unsubscribed" is shown and "Subscribe" is unchecked""",
    ),
    "a_dropdown_takes_its_option": Case(
        "passed",
        'Select "Large" from the Size dropdown => "Chose Large" is shown',
        needs="dropdown",
    ),
    "a_disabled_button_is_not_pressed": Case("failed", 'Click "Archive"', "is disabled"),
    "a_dialog_is_answered": Case(
        "passed",
        """Click "Delete" => "Delete everything?" is shown
        Dismiss the dialog => "Kept" is shown
        Click "Delete"
        Click "OK" => "Deleted" is shown""",
    ),
    "a_long_press_is_no_tap": Case(
        "passed",
        'Long-press "Hold me" => "Held" is shown\nTap "Hold me" => "Tapped" is shown',
        needs="long press",
    ),
    "a_slow_error_spoils_an_absence": Case(
        "failed", 'Click "Save" => "Could not save" is not shown', "Could not save", is_late=True
    ),
    "a_crash_fails_its_step": Case(
        "failed",
        'Click "Crash" => "Error" is not shown',
        "app crashed",
        needs="crash",
        is_late=True,
    ),
    "a_recording_is_replayed": Case("passed", "Welcome Linus"),
    "a_row_far_down_a_list_is_reached": Case(
        "passed", 'Click "Rows"\nClick "Row 45" => "Picked Row 45" is shown'
    ),
    "a_row_out_of_view_is_not_absent": Case(
        "failed",
        'Click "Rows" => "Row 1" is shown\nVerify that "Row 30" is not shown',
        'the screen shows "Row 30"',
    ),
}
RECORDING = """
format: 1
task: FILE
steps:
- platform: PLATFORM
  action: Welcome Linus
  parts:
  - sentence: Welcome Linus
    do: ['Type "Linus" into the "Name" field', 'Click the "Greet" button']
    checks: ['"Hello, Linus!" is shown']
"""
PICTURED = """
Type "${secret:PROBE}" into the Name field
Take a screenshot
"""


def file_of(name):
    return f"{list(CASES).index(name) + 1}_{name}.txt"


@pytest.fixture(scope="module")
def probed(rig, drive):
    """What needs the driver in this process. It ends before the command takes the screen."""
    with drive() as screen:
        first, picture = screen.look(), screen.picture()
        screen.do('Click "Count: 0"', '"Count: 1" is shown')
        counted = screen.look()
        screen.do('Click "Rows"', '"Row 1" is shown')
        rows = screen.look()
        screen.do('Click "Done"', 'Click "Reset"')
    return first, picture, counted, rows


@pytest.fixture(scope="module")
def played(rig, probed, tmp_path_factory):
    project = Project(tmp_path_factory.mktemp("probe"))
    files = {"rules.md": rules(screenshots="failures", **rig.settings), "0_pictured.txt": PICTURED}
    for name, case in CASES.items():
        lines = (line.strip().replace(" => ", "\nExpected: ") for line in case.steps.split("\n"))
        # A step that must go wrong waits out its time, so it gets less.
        waits = case.outcome != "passed" and "is not shown" not in case.steps
        if case.needs not in rig.lacks:
            late = {"reaction_time": Settings().reaction_time} if case.is_late else {}
            files[file_of(name)] = rules(timeout=1 if waits else 10, **late) + "\n".join(lines)
    replayed = file_of("a_recording_is_replayed")
    recording = RECORDING.replace("PLATFORM", rig.settings["platform"]).replace("FILE", replayed)
    files[f"/recordings/{replayed}.yaml"] = recording
    return project.write(files).run(env={**rig.env, "PROBE": SECRET})


def control(name, snapshot, purpose="press"):
    (node,) = find(Target(name), snapshot, purpose).nodes
    return node


@pytest.mark.parametrize("name", CASES)
def test_a_task(rig, played, name):
    if (case := CASES[name]).needs in rig.lacks:
        pytest.skip(f"this platform has no {case.needs}")
    item = played[file_of(name)]

    assert item["outcome"] == case.outcome, item["reason"]
    assert case.says in item["reason"]
    assert item["steps"][-1]["outcome"] == case.outcome, item["reason"]


def test_the_recording_needed_no_model(played):
    assert played[file_of("a_recording_is_replayed")]["steps"][0]["how"] == "replay"


def test_a_secret_is_painted_over_and_written_nowhere(played, probed):
    box = control("Name", probed[0], "type").box
    picture = Image.open(played.folder / played["0_pictured.txt"]["steps"][-1]["screenshot"])
    scale = picture.width / probed[1].width
    field = picture.crop([round(scale * edge) for edge in (box.x, box.y, box.right, box.bottom)])

    darkest, lightest = (
        field.convert("L").crop((3, 3, field.width - 3, field.height - 3)).getextrema()
    )
    assert 20 < darkest <= lightest < 60
    for path in played.folder.rglob("*.*"):
        assert path.is_dir() or SECRET.encode() not in path.read_bytes(), path


def test_a_box_is_where_the_picture_has_its_control(probed):
    snapshot, picture = probed[:2]
    box = control("Red", snapshot).box
    red, green, blue = picture.split()
    is_red = Image.composite(
        red.point(lambda value: 255 * (value > 230)),
        Image.new("L", picture.size),
        Image.blend(green, blue, 0.5).point(lambda value: 255 * (value < 30)),
    )

    assert is_red.getbbox() == pytest.approx((box.x, box.y, box.right, box.bottom), abs=6)


def test_a_control_keeps_its_ref_when_its_text_changes_and_no_other_gets_it(probed):
    first, _, counted, rows = probed

    assert control("Count: 1", counted).ref == control("Count: 0", first).ref
    assert control("Name", counted, "type").ref == control("Name", first, "type").ref
    assert not first.by_ref(control("Done", rows).ref)
    assert not first.by_ref(control("Row 1", rows).ref)


def test_states_are_read(probed):
    snapshot = probed[0]

    assert "masked" in control("Password", snapshot, "type").states
    assert "disabled" in control("Archive", snapshot).states
    assert not {"disabled", "checked"} & control("Subscribe", snapshot, "toggle").states
