"""A posted text gets what the project's settings allow, and no more."""

from pathlib import Path

import pytest

from projects import rules
from taskwalk.agent.tools.project import ProjectTools
from taskwalk.errors import StepError, UsageError
from taskwalk.server.orders import Order, Place
from taskwalk.server.paths import Refused
from taskwalk.server.posted import plan_posted
from taskwalk.server.posted_limits import OfferedTools, refuse_beyond
from taskwalk.settings import Settings
from taskwalk.ui import actions as a

FLOW = "tasks: [{name: One, flow: [{ai: Click Go}]}]"


def planned(project, text="Click Go", kind="command", environ=None, **more):
    folder = project.folder
    place = Place(project=folder, workspace=folder / "runs", root=folder / "tasks")
    return plan_posted(Order(kind=kind, texts=(text,), **more), place, environ or {})


def task_of(project, *arguments, **more):
    return next(planned(project, *arguments, **more).plan.items())


@pytest.mark.parametrize(
    "script",
    [f"web: {{KEY: x}}\n{FLOW}", "tasks: [{KEY: x, flow: [{ai: Click Go}]}]"],
    ids=["for all", "for one"],
)
def test_only_a_few_settings_can_be_posted(project, script):
    def is_refused(key):
        try:
            planned(project, script.replace("KEY", key), "yaml_testcase")
        except (Refused, UsageError) as error:
            return f'can\'t set "{key}"' in str(error)
        return False

    accepted = {key for key in (*Settings.model_fields, "cases") if not is_refused(key)}

    assert accepted == {"url", "device", "viewport", "timeout", "step_turns", "chain", "tags"}


@pytest.mark.parametrize(
    ("text", "status", "said"),
    [
        (f"web: {{serve: ., url: .env}}\n{FLOW}", 403, '"url" starts with'),
        (f"web: {{url: 'file:///x'}}\n{FLOW}", 403, '"url" starts with'),
        (f"web: {{browser-path: x}}\n{FLOW}", 403, "browser_path"),
        (f"computer: {{}}\n{FLOW}", 403, "serve_platforms"),
        ("tasks: [{flow: [{ai: 'Type ${secret:PRIVATE}'}]}]", 403, "PRIVATE is not for requests"),
        ("tasks: [{flow: [{ai: 'Type ${secret:TASKWALK_TOKEN}'}]}]", 403, "not for requests"),
        ("android: {deviceId: '${password}'}\n" + FLOW, 422, "not a device"),
        ("tasks: [{flow: [{runAdbShell: id}]}]", 422, "runs code"),
        ("tasks: [{flow: }]", 422, "no step"),
        ("steps: [Click Go]\nexamples: ../.env", 422, '"tasks"'),
        ("tasks: [", 422, "not valid YAML"),
        ("a: " + "[" * 5000, 422, "deep"),
        (
            "a0: &a0 [x, x, x, x, x, x, x, x, x]\n"
            + "".join(f"a{n}: &a{n} [{f'*a{n - 1}, ' * 9}]\n" for n in range(1, 12)),
            422,
            "limit",
        ),
    ],
    ids=lambda value: str(value)[:30],
)
def test_a_script_that_asks_for_more_is_refused_at_once(idle, text, status, said):
    answer = idle.post("/yaml_testcase", {"yaml_config": text})

    assert (answer.status_code, said in answer.json()["detail"]) == (status, True), answer.text


def test_it_runs_under_the_top_rules_and_phrases_and_is_never_excused(project):
    project.write(
        {
            "rules.md": rules(never=["Delete"], known_issue="T-1", retries=2, task_timeout=9),
            "phrases.md": '## Log in\n1. Type "${secret:PASSWORD}" into the Password field',
            "setup.txt": "Click Start",
        }
    )
    posted = planned(project, environ={"PASSWORD": "hunter2", "PRIVATE": "x"}, seconds=60)
    (task,) = posted.plan.items()
    settings = task.settings

    assert (settings.never, settings.allow, settings.task_timeout) == (("Delete",), (), 9)
    assert (settings.known_issue, settings.retries) == (None, 0)
    assert [one.wording for one in task.phrases] == ["Log in"]
    assert (posted.secrets.has("PASSWORD"), posted.secrets.has("PRIVATE")) == (True, False)


def test_where_the_project_allows_no_model_neither_does_a_request(project):
    project.write({"/taskwalk.toml": 'cache_strategy = "execute"'})

    assert task_of(project).settings.engine == "literal"


@pytest.mark.parametrize(
    ("toml", "device", "meant"),
    [
        ("", None, ("android", None)),
        ('url = "http://shop.test"', None, ("browser", None)),
        ('url = "http://shop.test"', "192.0.2.1:5555", ("android", "192.0.2.1:5555")),
        ('platform = "ios"', "iPhone 15", ("ios", "iPhone 15")),
        ("", "ios:iPhone 15", ("ios", "iPhone 15")),
    ],
)
def test_the_platform_of_a_request_that_names_none(project, toml, device, meant):
    settings = task_of(project.write({"/taskwalk.toml": toml}), device=device).settings

    assert (settings.platform, settings.device) == meant


@pytest.mark.parametrize(
    ("platform", "action", "is_allowed"),
    [
        ("browser", a.Open("FILE://localhost/x"), False),
        ("browser", a.Upload("photo.png"), True),
        ("browser", a.Upload("../taskwalk.toml"), False),
        ("browser", a.Upload("taskwalk.toml"), False),
        ("browser", a.Upload("link"), False),
        ("android", a.InstallApp("../private.apk"), False),
        ("android", a.OpenApp("../private.APK"), False),
        ("android", a.OpenApp("com.other.app"), True),
        ("android", a.UninstallApp("com.other.app"), False),
        ("android", a.ClearAppData("com.other.app"), False),
        ("android", a.ClearAppData("shop"), True),
        ("ios", a.OpenApp("build/Other.app"), False),
        ("desktop", a.OpenApp("sh -c id"), False),
        ("desktop", a.CloseApp("Mail"), False),
        ("desktop", a.OpenApp("Editor"), True),
        ("desktop", a.OpenApp("shop"), True),
    ],
    ids=str,
)
def test_what_its_steps_may_do(project, platform, action, is_allowed):
    toml = f"""
    platform = "{platform}"
    serve_platforms = ["{platform}"]
    serve_files = "offered"
    apps = {{Editor = "edit"}}
    """
    project.write({"/taskwalk.toml": toml, "/offered/photo.png": "", "/private.apk": ""})
    (project.folder / "offered/link").symlink_to(project.folder / "taskwalk.toml")

    try:
        refuse_beyond(action, task_of(project), "shop")
    except StepError:
        assert not is_allowed
    else:
        assert is_allowed


def test_only_the_tools_that_are_offered_are_there():
    project = Path(__file__).parents[2]
    name = next(iter(ProjectTools(project).by_name()))

    assert OfferedTools(project, ()).by_name() == {}
    assert OfferedTools(project, ["other"]).by_name() == {}
    assert list(OfferedTools(project, [name]).by_name()) == [name]
