"""The sentences for desktops and phones, and their neighbours that mean something else."""

import pytest

from taskwalk.language.grammar import parse
from taskwalk.ui import actions as a
from taskwalk.ui import checks as c
from taskwalk.ui.target import Target


@pytest.mark.parametrize(
    ("sentence", "meaning"),
    [
        ("Install the APK _data/shop-1.2.apk on the device", [a.InstallApp("_data/shop-1.2.apk")]),
        ("Install ${apk}", [a.InstallApp("${apk}")]),
        ("Uninstall the Shop app from the phone", [a.UninstallApp("Shop")]),
        ("Clear app data", [a.ClearAppData()]),
        ("Launch com.android.settings", [a.OpenApp("com.android.settings")]),
        ('Launch "shop.test"', [a.Open("shop.test")]),
        ("Launch de.wikipedia.org", [a.Open("de.wikipedia.org")]),
        ("Open shop://cart/7", [a.Open("shop://cart/7")]),
        ("Force stop the Shop app", [a.CloseApp("Shop")]),
        ("Close and reopen the app", [a.CloseApp(), a.OpenApp()]),
        ("The user relaunches the application", [a.CloseApp(), a.OpenApp()]),
        ("Rotate the screen back to portrait mode", [a.Rotate("portrait")]),
        ("Press the hardware back button", [a.Press("Back")]),
        ("Tap the device's Recent apps button", [a.Press("Recents")]),
        ("Press the volume-up key three times", [a.Press("VolumeUp")] * 3),
        ('Swipe "Milk" to the left', [a.Swipe("left", Target("Milk"))]),
        ("Swipe up on the screen", [a.Swipe("up")]),
        ('Swipe up until "About phone" is visible', [a.ScrollTo(Target("About phone"))]),
        ("Bring the Preferences window to the front", [a.SwitchTab("Preferences")]),
        ("The Preferences window closes", [c.WindowOpen("Preferences", negated=True)]),
        ("The Preferences window should not be closed", [c.WindowOpen("Preferences")]),
        ("The Preferences window does not open", [c.WindowOpen("Preferences", negated=True)]),
        ("The app is no longer running", [c.Running(negated=True)]),
    ],
)
def test_a_sentence_means(sentence, meaning):
    assert parse(sentence) == tuple(meaning)


@pytest.mark.parametrize(
    "sentence",
    [
        'Install "Dark theme"',
        "Uninstall Grammarly",
        "Clear the data",
        "Restart the browser",
        "Rotate the device",
        "Rotate the picture to landscape",
        "Swipe from left to right",
        "Swipe left and right",
        'Scroll until "Row 45" is not visible',
        "The confirmation window is open",
        "The app is running smoothly",
    ],
)
def test_a_near_miss_is_no_action_on_a_device(sentence):
    of_devices = a.AppAction | a.Rotate | a.Swipe | a.Drag | a.ScrollTo | c.WindowOpen | c.Running

    assert not any(isinstance(one, of_devices) for one in parse(sentence) or ())


@pytest.mark.parametrize(
    ("sentence", "key"),
    [
        ("Press Back", "Back"),
        ("Press the volume down button", "VolumeDown"),
        ('Press "Back"', ""),
        ("Tap the Back button", ""),
        ("Press Search", ""),
        ("Press Back in the dialog", ""),
    ],
)
def test_only_a_plain_press_may_mean_the_phones_key(sentence, key):
    (click,) = parse(sentence)

    assert click.or_key == key
