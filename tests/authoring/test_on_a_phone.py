import os
import runpy
import subprocess

import pytest

import taskwalk
from phones.adb_server import AdbServer
from phones.android import PACKAGE, Phone

pytestmark = pytest.mark.skipif(os.name == "nt", reason="the stand-in phone needs sh")

QUICK = 'reaction_time = 0.2\nsettle = 100\ntimeout = 2\nscreenshots = "failures"\n'


def test_what_is_typed_at_a_phone_is_saved_and_exported_for_that_phone(project, monkeypatch):
    project.write({"/taskwalk.toml": QUICK})
    typed = 'Restart the app\nTap "Count: 0"\n"Count: 1" is shown\n/save count\n'
    monkeypatch.chdir(project.folder)
    with AdbServer(phone := Phone()) as server:
        for name, value in server.env.items():
            monkeypatch.setenv(name, value)
        shell = project.start("shell", "-D", phone.serial, "--app", PACKAGE, stdin=subprocess.PIPE)
        output = shell.communicate(typed, 300)[0]
        assert shell.returncode == 0, output
        assert project.run("export", "tasks/count.md").status == 0

        runpy.run_path("test_count.py")["test_count"]()

        session = taskwalk.Session(front_matter={"platform": "android", "app": PACKAGE})
        with pytest.raises(taskwalk.StepFailure, match="crashed"), session as app:
            app.check('"Count: 1" is shown')
            app.do('Tap "Crash"')
