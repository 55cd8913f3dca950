"""The Probe app on a stand-in for Appium and an iPhone."""

from contextlib import contextmanager

from conformance.rig import QUICK, Rig
from phones.ios import BUNDLE, Iphone


@contextmanager
def rig(folder):
    with Iphone() as phone:
        yield Rig({**QUICK, "platform": "ios", "app": BUNDLE, "appium_server": phone.address})
