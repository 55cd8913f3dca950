"""Gestures and apps, on an old Android, a new one with uiautomator2, and an iPhone."""

import pytest

from phones.android import PACKAGE, Phone
from phones.ios import BUNDLE, Iphone

pytestmark = pytest.mark.slow


@pytest.fixture(params=["android 6", "uiautomator2", "ios"])
def on(request, android, driven, cleanup):
    if request.param == "ios":
        phone = cleanup.enter_context(Iphone())
        screen = driven(platform="ios", app=BUNDLE, appium_server=phone.address)
        screen.open()
        return phone, screen
    phone = Phone(sdk=23) if request.param == "android 6" else Phone(has_service=True)
    return phone, android(phone)


def test_fields_are_replaced_and_a_button_under_the_keyboard_is_reached(on):
    phone, screen = on

    screen.do(
        "The Name field is empty",
        'Type "Grace" into the Name field',
        'Type "Ada 5%s" into the Name field',
        'Type "pw" into the Password field',
        'Tap "Greet"',
        '"Hello, Ada 5%s!" is displayed',
        "Clear the Name field",
        "The Name field is empty",
    )

    assert phone.app.fields == {"name": "", "password": "pw"}
    assert screen.picture().size in ((540, 1080), (720, 1440))


def test_rows_are_swiped_and_scrolled_to_in_landscape(on):
    phone, screen = on

    screen.do("Rotate to landscape", 'Tap "Rows"', 'Swipe left on "Row 2"')
    assert phone.app.result == "Removed Row 2"

    screen.do('Tap "Rows"', "Scroll to the bottom", 'Tap "Row 60"')
    assert phone.app.result == "Picked Row 60"


@pytest.mark.parametrize("on", ["uiautomator2", "ios"], indirect=True)
def test_a_row_is_dragged_and_a_link_is_opened(on):
    phone, screen = on

    screen.do('Tap "Rows"', 'Drag "Row 2" to "Row 5"')
    assert phone.app.result == "Moved Row 2 to Row 5"

    screen.do("Open probe://cart?a=1&b=2")
    assert phone.app.result == "Opened probe://cart?a=1&b=2"


def test_the_service_replaces_dumps_hears_toasts_and_is_stopped(android):
    screen = android(phone := Phone(has_service=True))
    phone.toast = "Wrong password"

    screen.do('"Wrong password" is displayed', '"12:30" is not displayed')
    screen.close()

    assert not [command for command in phone.ran if command[0] == "uiautomator"]
    assert not phone.is_serving


def test_a_service_that_breaks_gives_way_to_dumps(android):
    screen = android(phone := Phone(has_service=True))
    phone.answer = lambda method: None

    screen.do('Tap "Count: 0"', '"Count: 1" is displayed')

    assert ["uiautomator", "dump", "/data/local/tmp/taskwalk.xml"] in phone.ran


def test_an_app_is_found_by_its_name_cleared_and_asked_about(android):
    screen = android(phone := Phone())

    screen.do('Tap "Count: 0"', "Clear the app's data", "The app is not running")
    screen.do("Open the Settings app", "The Settings app is running")

    assert (phone.front, phone.app.count) == ("com.android.settings", 0)
    assert PACKAGE not in screen.actor.watch.screen.processes()
