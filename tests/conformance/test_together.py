"""One project on all four platforms, and the commands that look at its devices."""

import json
import os
import socket
import subprocess
import sys
from contextlib import ExitStack
from pathlib import Path

import pytest

from conformance import on_browser, on_desktop, on_ios
from phones.adb_server import AdbServer
from phones.android import PACKAGE, Phone
from projects import rules

pytestmark = pytest.mark.slow

GREET = 'Type "Ada" into the Name field\nClick "Greet"\nExpected: "Hello, Ada!" is shown'
ANDROID = rules(platform="android", app=PACKAGE, reaction_time=0)


@pytest.fixture
def appium_down():
    """Bound and not listening, so the port is this test's own and refuses."""
    with socket.socket() as own:
        own.bind(("127.0.0.1", 0))
        yield {"TASKWALK_APPIUM_SERVER": f"http://127.0.0.1:{own.getsockname()[1]}"}


@pytest.mark.browser
def test_one_run_mixes_the_platforms_and_outlives_a_pulled_cable(project, tmp_path_factory):
    phone, other = Phone("PULLED"), Phone("OTHER")
    phone.unplug_at = ["input", "tap"]
    with ExitStack() as stack:
        web, desk, iphone = (
            stack.enter_context(one.rig(tmp_path_factory.mktemp("rig")))
            for one in (on_browser, on_desktop, on_ios)
        )
        adb = stack.enter_context(AdbServer(phone, other))
        files = {
            "rules.md": rules(screenshots="failures", **web.settings),
            "1_pulled/rules.md": ANDROID,
            "1_pulled/a.txt": GREET,
            "1_pulled/b.txt": GREET,
            "2_other/rules.md": rules(
                platform="android", app=PACKAGE, device="OTHER", reaction_time=0
            ),
            "3_iphone/rules.md": rules(**iphone.settings),
            "4_desk/rules.md": rules(**desk.settings),
            **{f"{name}/a.txt": GREET for name in ("2_other", "3_iphone", "4_desk", "5_web")},
            "/taskwalk.toml": 'device = "android:PULLED"',
        }
        run = project.write(files).run(env={**adb.env, **desk.env})

    assert list(run.outcomes.values()) == ["error"] * 2 + ["passed"] * 4, run.output
    assert "cable" in run["1_pulled/b.txt"]["reason"]
    platforms = [item["platform"] for item in run.results["items"]]
    assert platforms == ["android"] * 3 + ["ios", "desktop", "browser"]
    assert run.status == 3


def test_two_phones_share_the_tasks_though_there_are_more_workers(project):
    phones = Phone("A"), Phone("B")
    files = {"rules.md": ANDROID, **{f"{n}.txt": 'Tap "Count: 0"\nTap "Reset"' for n in range(3)}}
    with AdbServer(*phones) as adb:
        flags = "--device", "A", "--device", "B", "--workers", "3", "--screenshots", "failures"
        run = project.write(files).run(*flags, env=adb.env)

    assert set(run.outcomes.values()) == {"passed"}, run.output
    assert {item["worker"] for item in run.results["items"]} <= {"worker 1 (A)", "worker 2 (B)"}
    assert sum(ran[:2] == ["input", "tap"] for one in phones for ran in map(list, one.ran)) == 6


def test_devices_lists_each_state_and_says_what_could_not_be_asked(project, appium_down):
    locked = Phone("NEW")
    locked.state = "unauthorized"
    with AdbServer(Phone("OK"), locked) as adb:
        env = {**adb.env, **appium_down}
        table = project.run("devices", env=env)
        listed = project.run("devices", "--json", "--platform=android", "--platform=ios", env=env)

    assert (table.status, listed.status) == (0, 3)
    assert "android  OK" in table.output
    assert "USB debugging" in table.output
    said = json.loads(listed.output)
    assert [(one["id"], one["state"]) for one in said["devices"]][:2] == [
        ("OK", "ready"),
        ("NEW", "unauthorised"),
    ]
    assert [one["platform"] for one in said["problems"]] == ["ios"]


def test_doctor_checks_the_platforms_that_the_tasks_use(project, appium_down):
    project.write({"a.txt": ANDROID + GREET, "b.txt": rules(platform="ios") + GREET})
    with AdbServer(Phone("OK")) as adb:
        used = project.run("doctor", env={**adb.env, **appium_down})
        named = project.run("doctor", "--platform", "android", env={**adb.env, **appium_down})

    assert (used.status, named.status) == (3, 0)
    assert "ok       Android    OK is ready" in used.output
    assert "problem  iOS" in used.output
    assert "Browser" not in used.output


def test_androids_variables_are_read_from_the_env_file(project, monkeypatch):
    spare, mine = Phone("SPARE"), Phone("MINE")
    with AdbServer(spare, mine) as adb, AdbServer() as empty:
        # Were the file not read, the run would find the empty server, and never a real one.
        env = {name: value for name, value in empty.env.items() if value}
        for name in empty.env.keys() - env.keys():
            monkeypatch.delenv(name, raising=False)
        variables = f"ADB_SERVER_SOCKET=tcp:{adb.server_address[1]}\nANDROID_SERIAL=MINE"
        run = project.write({"/.env": variables, "a.txt": ANDROID + 'Tap "Count: 0"'}).run(env=env)

    assert (run.status, mine.app.count, spare.ran) == (0, 1, []), run.output


def own_phone(*arguments, env):
    command = [sys.executable, "-m", "pytest", "tests/conformance", "--own", *arguments]
    root, env = Path(__file__).parents[2], {**os.environ, **env}
    return subprocess.run(command, cwd=root, env=env, capture_output=True, encoding="utf-8")


def test_the_command_for_ones_own_phone_runs_on_the_phone_that_it_is_given():
    spare, phone = Phone("SPARE"), Phone("MINE")
    with AdbServer(spare, phone) as adb:
        given = (f"--set={one}" for one in ("device=MINE", f"app={PACKAGE}", "reaction_time=0"))
        done = own_phone("android", *given, env=adb.env)

    assert done.returncode == 0, done.stdout
    assert "7 passed" in done.stdout
    assert not spare.ran
    assert not any(list(ran[:2]) == ["input", "tap"] for ran in phone.ran)
