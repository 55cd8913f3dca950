"""What holds of any app, so that it can run on a user's own phone. It presses no control."""

import pytest

from taskwalk.errors import TaskwalkError
from taskwalk.running.failures import StepFailed
from taskwalk.ui.target import quote


@pytest.fixture(scope="module")
def screen(drive):
    with drive() as driven:
        yield driven


@pytest.fixture
def impatient(screen, monkeypatch):
    monkeypatch.setitem(screen.actor.task.settings.__dict__, "timeout", 0.3)


def only_on(rig, *platforms):
    if rig.settings["platform"] not in platforms:
        pytest.skip(f"only for {' and '.join(platforms)}")


def in_view(snapshot):
    return [node for node in snapshot.nodes if node.box and "offscreen" not in node.states]


def some_words(snapshot):
    texts = (node.caption for node in in_view(snapshot) if node.text.strip())
    return next(text for text in texts if text.replace(" ", "").isalpha() and len(text) > 3)


def assert_boxes_fit_the_picture(screen):
    snapshot, picture = screen.look(), screen.picture()
    boxes = [node.box for node in in_view(snapshot) if node.text.strip() and node.box.area]
    assert all(box.x < picture.width and box.y < picture.height for box in boxes)
    # Where the tree has a text, the picture has ink.
    crops = [picture.crop((box.x, box.y, box.right, box.bottom)) for box in boxes]
    inked = [crop for crop in crops if crop.getcolors(1) is None]
    assert len(inked) >= 0.8 * len(crops) > 0
    return picture.size


def test_boxes_are_in_the_pixels_of_the_screenshot(screen):
    assert_boxes_fit_the_picture(screen)


def test_refs_are_unique_and_stay_the_same(screen):
    def refs():
        return [node.ref for node in screen.look().nodes[1:] if node.ref]

    first = refs()
    assert len(first) == len(set(first)) > 1
    assert refs() == first


def test_a_text_on_the_screen_is_shown_and_its_absence_fails(screen, impatient):
    words = quote(some_words(screen.look()))

    with pytest.raises(StepFailed):
        screen.do(f"{words} is not shown")

    screen.do(f"{words} is shown")


def test_a_text_that_is_nowhere_never_passes(screen, impatient):
    with pytest.raises(TaskwalkError, match="Quixotic zebra"):
        screen.do('"Quixotic zebra" is shown')


def test_the_app_is_stopped_and_started(screen, rig):
    only_on(rig, "desktop", "android", "ios")
    words = quote(some_words(screen.look()))

    screen.do("Close the app", "The app is not running", "Open the app", f"{words} is shown")

    assert screen.actor.watch.screen.is_running(rig.settings["app"])


def test_nothing_is_proved_absent_from_the_home_screen_and_the_next_task_returns(screen, rig):
    only_on(rig, "android", "ios")
    words = quote(some_words(screen.look()))

    screen.do("Press Home")
    assert screen.look().astray
    screen.open()

    assert not screen.look().astray
    screen.do(f"{words} is shown")


def test_boxes_follow_a_rotation(screen, rig):
    # An iPhone's Settings app stays upright.
    only_on(rig, "android")
    try:
        screen.do("Rotate the device to landscape")
        width, height = assert_boxes_fit_the_picture(screen)
    finally:
        screen.do("Rotate the device to portrait")

    assert width > height
    width, height = assert_boxes_fit_the_picture(screen)
    assert width < height
