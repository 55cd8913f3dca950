import os
import re

import pytest

from taskwalk.errors import UsageError
from taskwalk.plan.layers import project_settings, read_environment
from taskwalk.plan.model import Opening
from taskwalk.settings import Settings

STEP = 'Click "Go"'


def front(text, body=""):
    return f"---\n{text}\n---\n{body}"


def test_each_layer_beats_the_one_below(items):
    tree = {
        "../taskwalk.toml": "[vars]\n" + "".join(f"{name} = 'toml'\n" for name in "abcdef"),
        "rules.md": front("vars: {b: root, c: root, d: root, e: root, f: root}"),
        "sub/rules.md": front("vars: {c: sub, d: sub, e: sub, f: sub}"),
        "sub/t.md": front("vars: {d: own, e: own, f: own}", STEP),
    }
    environ = {"TASKWALK_VAR_E": "env", "TASKWALK_VAR_F": "env", "TASKWALK_TIMEOUT": "9"}
    task = items(tree, environ=environ, flags={"vars": {"f": "flag"}, "timeout": None})["sub/t.md"]
    assert task.settings.vars == dict(
        zip("abcdef", ["toml", "root", "sub", "own", "env", "flag"], strict=True)
    )
    assert task.settings.timeout == 9


def test_guards_accumulate_and_allow_is_replaced(items):
    tree = {
        "rules.md": front("never: Delete, for good\nallow: [a.test]\ntags: [x]"),
        "t.md": front("NEVER: [Pay]\nallow: b.test\ntags: []\nLoad-Timeout: 2.5", STEP),
    }
    settings = items(tree)["t.md"].settings
    assert settings.never == ("Delete, for good", "Pay")
    assert (settings.allow, settings.tags, settings.load_timeout) == (("b.test",), ("x",), 2.5)


def test_values_stay_as_they_were_typed(items):
    tree = {
        "../taskwalk.toml": "vars = {price = 1.50}",
        "rules.md": front("vars: {a: 007, b: no, c: 2026-01-01, d: null}\nmask: [0123]"),
        "t.md": STEP,
    }
    settings = items(tree)["t.md"].settings
    assert settings.vars == {"price": "1.50", "a": "007", "b": "no", "c": "2026-01-01", "d": "null"}
    assert settings.mask == ("0123",)


BOMB = "a0: &a0 [x, x]\n" + "".join(f"a{n + 1}: &a{n + 1} [{f'*a{n}, ' * 9}]\n" for n in range(12))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("url: /\nnevr: [x]", 'line 3: there is no setting "nevr". Did you mean "never"'),
        ("timeout: soon", 'line 2: "timeout" must be a number'),
        ("timeout: 0", "greater than 0"),
        ("platform: tv", "'browser'"),
        ("never: [a]\nnever: [b]", 'line 3: "never" is given twice'),
        ("never: [a]\nNever: [b]", 'line 3: "never" is given twice'),
        ("url: /\nnever: [a", "line 3: this is not valid YAML"),
        ("allow: *.shop.test", "put quotes"),
        ("vars:\n  colour: #fff", "line 3: put quotes"),
        ("vars: [a]", "takes names"),
        ("never:Delete", "space after the colon"),
        ("cases:\n  TC-1:\n    skp: yes", 'line 4: there is no setting "skp"'),
        ("vars: &a {b: *a}", "past the limit"),
        pytest.param(BOMB, "past the limit", id="alias bomb"),
    ],
)
def test_wrong_settings_in_rules_stop_the_run(plan, text, message):
    with pytest.raises(UsageError, match=rf"^sub/rules\.md, .*{re.escape(message)}"):
        plan({"sub/rules.md": front(text), "sub/t.md": STEP})


def test_a_wrong_value_in_a_task_costs_only_that_task(items):
    found = items({"a.md": front("timeout: soon", STEP), "b.md": STEP})
    assert found["a.md"].problem.startswith('a.md, line 2: "timeout" must be a number')
    assert not found["b.md"].problem


def test_a_tasks_other_keys_are_metadata_and_a_near_miss_is_warned_of(plan):
    made = plan({"a.md": front("title: Pay\nid: 007\nstatus: Draft\ntimout: 9", STEP)})
    (task,), (warning,) = made.items(), made.warnings
    assert (task.title, task.settings.timeout) == ("Pay", 5)
    assert task.metadata == {"id": "007", "status": "Draft", "timout": "9"}
    assert re.match('line 5: "timout".*"timeout"', warning.message)


def test_skip_reaches_tasks_and_only_a_setup_that_asks_for_it(items):
    tree = {"rules.md": front("skip: Not built"), "setup.md": STEP, "a.md": STEP}
    tree |= {"b.md": front("skip: false", STEP), "teardown.md": front("skip: true", STEP)}
    assert [task.skip for task in items(tree).values()] == ["", "Not built", "", "Marked skip."]


def test_cases_gives_settings_to_cases_by_id(plan):
    made = plan(
        {
            "rules.md": front("cases: {007: {skip: Later}, only: {timeout: 1}, 9: {skip: x}}"),
            "a.csv": "ID,Step\n007,Click A\n7,Click B\n",
            "sub/b.csv": "ID,Step\nONLY,Click C\n",
        }
    )
    assert [(task.id, task.skip, task.settings.timeout) for task in made.items()] == [
        ("a.csv#007", "Later", 5),
        ("a.csv#7", "", 5),
        ("sub/b.csv", "", 1),
    ]
    assert [warning.message[:17] for warning in made.warnings] == ['"cases" names "9"']
    assert not plan({}, "tasks/a.csv").warnings


def test_a_url_opens_where_it_is_declared_and_a_flag_replaces_each(plan, tmp_path):
    tree = {"../taskwalk.toml": "url = 'site'", "a/rules.md": front("url: _site")}
    tree |= {"a/setup.md": front("url: _in", STEP), "a/t.md": STEP, "b/t.md": STEP}

    def openings(**options):
        (root,) = plan(tree, **options).roots
        a, b = root.folders
        return [root.opens, a.opens, a.setups[0].opens, a.tasks[0].opens, b.opens]

    folder = tmp_path / "tasks/a"
    declared = [Opening("site", tmp_path), Opening("_site", folder), Opening("_in", folder)]
    assert openings() == [*declared, None, None]
    assert openings(flags={"url": "new"}) == [*[Opening("new", tmp_path)] * 3, None, None]


@pytest.mark.parametrize(
    ("toml", "flags", "environ", "message"),
    [
        ("\ntimout = 3", {}, {}, 'taskwalk.toml, line 2: there is no setting "timout"'),
        ("url = http", {}, {}, "taskwalk.toml: this is not valid TOML.*line 1"),
        ("timeout = true", {}, {}, "must be a number"),
        ("", {"timeout": -1}, {}, "--timeout: "),
        ("", {}, {"TASKWALK_HEADED": "maybe"}, "TASKWALK_HEADED: .* true or false"),
        ("", {}, {"TASKWALK_TIMOUT": "1"}, 'Did you mean "TASKWALK_TIMEOUT"'),
    ],
)
def test_wrong_project_settings_stop_the_run(write, tmp_path, toml, flags, environ, message):
    write({"taskwalk.toml": toml})
    with pytest.raises(UsageError, match=message):
        project_settings(tmp_path, flags, environ)


def test_an_unknown_variable_is_a_warning_without_its_value(plan):
    (warning,) = plan({"a.md": STEP}, environ={"TASKWALK_SERVER": "hunter2"}).warnings
    assert warning.file == "TASKWALK_SERVER"
    assert "hunter2" not in warning.message


def test_the_environment_may_hold_a_list(tmp_path):
    environ = {"TASKWALK_NEVER": "[Pay, Delete]", "TASKWALK_URL": "", "TASKWALK_PLATFORM": "iOS"}
    assert project_settings(tmp_path, {}, environ) == Settings(
        never=("Pay", "Delete"), platform="ios"
    )


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_dotenv_lies_under_the_real_environment(write, tmp_path, monkeypatch, encoding):
    write({".env": "ONLY_IN_FILE=a${HOME}é\r\nexport IN_BOTH=file\r\n".encode(encoding)})
    monkeypatch.setenv("IN_BOTH", "real")
    found = read_environment(tmp_path)
    assert (found["ONLY_IN_FILE"], found["IN_BOTH"]) == ("a${HOME}é", "real")
    assert "ONLY_IN_FILE" not in os.environ


def test_a_broken_dotenv_line_is_named_and_not_quoted(write, tmp_path):
    write({".env": 'A=1\n\nKEY="hunter2\n'})
    with pytest.raises(UsageError, match=r"\.env, line 3") as raised:
        read_environment(tmp_path)
    assert "hunter2" not in str(raised.value)


@pytest.mark.parametrize(
    "given", [{"flags": {"vars": {"user": "bob"}}}, {"environ": {"TASKWALK_VAR_USER": "bob"}}]
)
def test_a_variable_of_the_command_beats_test_data(items, given):
    (task,) = items({"a.txt": "Test data:\nUser: ada\nPIN: 1\nSteps:\nPay"}, **given).values()
    assert task.data == {"User": "bob", "PIN": "1"}


@pytest.mark.parametrize("tags", ["smoke, login", "@smoke @login", "[@smoke, @login]"])
def test_tags_are_split_and_lose_their_at_sign(read, tags):
    assert read("a.md", f"---\ntags: {tags}\n---\n- Pay").settings.tags == ("smoke", "login")
    assert read("a.txt", f"Tags: {tags.strip('[]')}\nPay").settings.tags == ("smoke", "login")


@pytest.mark.parametrize(
    ("site", "flag", "opened"),
    [
        ("https://shop.test/en/?a=1", None, "https://shop.test/login"),
        ("https://shop.test", "https://stage.test/", "https://stage.test/login"),
        ("${site}", None, "${site}/login"),
        ("_site", None, "_site/login"),
        ("_site/index.html", None, "_site/login"),
    ],
)
def test_a_page_is_on_the_site_above_it(plan, tmp_path, site, flag, opened):
    tree = {"rules.md": f'---\nurl: "{site}"\n---', "in/rules.md": "---\nurl: /login\n---"}
    (root,) = plan(tree | {"in/a.md": "Pay", "_site/index.html": ""}, flags={"url": flag}).roots
    assert root.folders[0].opens.url == opened
    assert flag or root.folders[0].opens.base == tmp_path / "tasks"


@pytest.mark.parametrize(
    ("version", "message"), [("2", "Upgrade"), ("0", "be 1"), ("true", "be 1")]
)
def test_taskwalk_toml_has_a_format(write, tmp_path, version, message):
    write({"taskwalk.toml": "format = 1\ntimeout = 7"})
    assert project_settings(tmp_path, {}, {}).timeout == 7
    write({"taskwalk.toml": f"format = {version}\nfrom_the_future = 7"})
    with pytest.raises(UsageError, match=message):
        project_settings(tmp_path, {}, {})
