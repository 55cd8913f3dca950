"""A phone serves one worker at a time, and a device's name stays with its platform."""

import pytest

from projects import rules
from running.playing import Play
from taskwalk.plan.build import build_plan
from taskwalk.platforms import PLATFORMS
from taskwalk.running.parallel.seats import Seats
from taskwalk.running.parallel.units import cut

STEP = "Take a screenshot"
MIXED = {
    "droid/rules.md": rules(platform="android"),
    **{f"droid/{n}.txt": "\n".join([STEP] * n) for n in range(1, 6)},
    "iphone/rules.md": rules(platform="ios"),
    "iphone/a.txt": STEP,
    **{f"web/{n}.txt": STEP for n in range(6)},
}


@pytest.fixture(autouse=True)
def pretend(monkeypatch):
    for platform in ("android", "ios"):
        monkeypatch.setitem(
            PLATFORMS,
            platform,
            PLATFORMS[platform]._replace(driver="running.pretend_device:Driver", needs=""),
        )


def plan_of(project, files, environ=None, **flags):
    project.write(files)
    return build_plan([], project=project.folder, flags=flags, environ=environ or {})


def test_the_tasks_of_one_phone_stay_on_one_worker_in_their_order(project):
    play = Play(project, MIXED)

    play.run(workers=3)

    phones = [(job.task.id, name) for job, name, _ in play.ran if "web" not in job.task.id]
    assert phones == [(f"droid/{n}.txt", "w0") for n in range(1, 6)] + [("iphone/a.txt", "w0")]
    assert len(play.ran) == 12


def test_a_shared_setup_over_a_phone_and_a_browser_is_not_torn_down_early(project):
    fixtures = {"rules.md": rules(parallel="once"), "setup.txt": STEP, "teardown.txt": STEP}
    play = Play(project, MIXED | fixtures)

    play.run(workers=3)

    assert (play.order[0], play.order[-1], len(play.order)) == ("setup", "teardown", 14)


def test_each_phone_of_a_pool_has_one_worker_and_no_browser_imitates_it(project):
    plan = plan_of(project, MIXED)
    seats = Seats(plan, ["android:A", "android:B", "ios:C", "android:A"])

    assert [seats.devices_of(n) for n in range(3)] == [
        {"android": "A", "ios": "C"},
        {"android": "B"},
        {},
    ]
    limits = {unit.folder.id: unit.limit for unit in cut(plan, {}, seats).all_units()}
    assert limits == {"droid": 2, "iphone": 1, "web": None}
    assert "browser" not in Seats(plan, ["A", "B"]).devices_of(0)
    assert "The ios tasks stay on one worker" in "".join(seats.hints(plan, 3))


@pytest.mark.parametrize(
    ("root", "flag", "devices"),
    [
        ({}, "A", {"android": "A", "ios": "A", "browser": None}),
        ({}, "ios:A", {"android": None, "ios": "A", "browser": None}),
        (
            {},
            "10.0.0.5:5555",
            {"android": "10.0.0.5:5555", "ios": "10.0.0.5:5555", "browser": None},
        ),
        (
            {"platform": "browser", "device": "Pixel 7"},
            "android:A",
            {"android": "A", "ios": None, "browser": "Pixel 7"},
        ),
    ],
)
def test_a_device_reaches_only_the_platform_that_it_is_meant_for(project, root, flag, devices):
    plan = plan_of(project, MIXED | {"rules.md": rules(**root)}, device=flag)

    assert {one.settings.platform: one.settings.device for one in plan.items()} == devices


def test_ui_zeros_variables_give_way_to_the_rules(project):
    files = {"a.txt": STEP, "web.txt": rules(platform="browser") + STEP}
    environ = {"UIZ_DEVICE_PLATFORM": "iOS", "UIZ_IOS_DEVICE_UDID": "00-1", "UIZ_IOS_BUNDLE_ID": ""}

    phone, web = (task.settings for task in plan_of(project, files, environ).items())

    assert (phone.platform, phone.ios_udid, phone.ios_bundle_id) == ("ios", "00-1", None)
    assert web.platform == "browser"


def test_a_folder_on_request_runs_only_when_it_is_named(project):
    project.write({"a.txt": STEP, "own/rules.md": rules(on_request=True), "own/in/b.txt": STEP})

    def ids(*paths):
        paths = [project.folder / "tasks" / path for path in paths]
        return [one.id for one in build_plan(paths, project=project.folder, environ={}).items()]

    assert ids() == ["a.txt"]
    assert ids("own") == ids("own/in/b.txt") == ["own/in/b.txt"]
