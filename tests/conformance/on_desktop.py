"""The Probe app as a real GTK window, on the virtual display that taskwalk starts."""

import os
import shlex
import shutil
import subprocess
from contextlib import contextmanager
from functools import cache
from pathlib import Path

import pytest

from conformance.rig import QUICK, Rig
from taskwalk.screens.desktop.display import problem
from taskwalk.settings import Settings

PYTHON = "/usr/bin/python3"
DESKTOP = {"platform": "desktop", "display": "virtual"}


def gtk_app(script, *arguments):
    return shlex.join([PYTHON, str(script), *arguments])


PROBE = gtk_app(Path(__file__).with_name("probe_gtk.py"))


@cache
def _has_gtk():
    command = [PYTHON, "-c", "import gi; gi.require_version('Gtk', '3.0')"]
    return shutil.which(PYTHON) and not subprocess.run(command, capture_output=True).returncode


def require(*programs):
    missing = [one for one in programs if not shutil.which(one)]
    missing += [] if _has_gtk() else ["python3-gi and gir1.2-gtk-3.0"]
    if why := problem(Settings(**DESKTOP)) or (missing and f"It needs {', '.join(missing)}."):
        (pytest.fail if os.environ.get("CI") else pytest.skip)(why)


@contextmanager
def rig(folder):
    require()
    yield Rig({**DESKTOP, **QUICK, "app": "Probe", "apps": {"Probe": PROBE}})
