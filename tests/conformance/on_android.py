"""The Probe app on a stand-in Android phone, behind an ADB server on loopback."""

from contextlib import contextmanager

from conformance.rig import QUICK, Rig
from phones.adb_server import AdbServer
from phones.android import PACKAGE, Phone


@contextmanager
def rig(folder):
    with AdbServer(Phone()) as server:
        yield Rig({**QUICK, "platform": "android", "app": PACKAGE}, server.env)
