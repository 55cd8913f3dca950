"""A task with rows of test data runs once for each."""

import json

import pytest

from taskwalk.language.grammar import parse
from taskwalk.plan.placeholders import fill
from taskwalk.running.learning.notebook import Notebook
from taskwalk.ui.actions import Type
from taskwalk.ui.target import Target

TASK = '---\nexamples: _data/{}\n---\nType "<User>" into Name\nType {{code}} into Code\n'
USERS = [{"user": "ada", "code": "007"}, {"user": "bo", "code": "1,50"}]
CSV = 'user,code\nada,007\nbo,"1,50"\n'


def with_rows(rows, **more):
    return json.dumps({"name": "Log in", "steps": ["Log in as <user>"], "examples": rows, **more})


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("u.csv", CSV),
        ("u.csv", "Our users;\r\n\r\nuser;code\r\nada;007\r\n;\r\nbo;1,50\r\n".encode("utf-16")),
        ("u.json", json.dumps({"users": USERS})),
        ("u.yaml", "- user: ada\n  code: 007\n- user: bo\n  code: 1,50"),
    ],
)
def test_a_data_file_gives_a_task_for_each_row(items, name, content):
    found = items({"in/a.txt": TASK.format(name), f"in/_data/{name}": content})
    assert {id: [step.action for step in task.steps] for id, task in found.items()} == {
        "in/a.txt#1": ['Type "ada" into Name', "Type 007 into Code"],
        "in/a.txt#2": ['Type "bo" into Name', 'Type "1,50" into Code'],
    }
    assert [task.data for task in found.values()] == USERS


@pytest.mark.parametrize("slot", ['"<v>"', "'<v>'", "{v}", '"{V}"'])
@pytest.mark.parametrize("value", ['a" and click "B', "it's", "<v> {v}", "a\nb"])
def test_a_value_stays_one_text(slot, value):
    assert parse(fill(f"Type {slot} into Name", {"v": value})) == (Type(value, Target("Name")),)


def test_a_value_is_a_variable_only_where_one_has_that_name(items):
    rows = [{"user": "${7*7} ${unique} ${secret:P} ${shop}"}]
    (task,) = items({"a.json": with_rows(rows, vars={"shop": "S"})}).values()
    assert task.data["user"] == "$${7*7} ${unique} ${secret:P} ${shop}"


def test_titles_and_recordings_tell_rows_apart_without_masked_values(items, tmp_path):
    rows = [{"user": user, "password": user[::-1]} for user in ("ada", "hush1", "hush2")]
    tasks = items({"a.json": with_rows(rows, mask=["hush"])}).values()
    assert [task.title for task in tasks] == ["Log in (ada)", "Log in, row 2", "Log in, row 3"]
    assert len({Notebook(task, tmp_path, str, can_record=False).path for task in tasks}) == 3


def test_settings_and_filters_name_a_case_or_one_of_its_rows(plan):
    rows = [{"id": "a", "user": "ada"}, {"id": "b", "user": "bo"}]
    rules = "cases: {TC-1: {timeout: 9}, TC-1.b: {skip: Later}}"
    made = plan({"a.json": with_rows(rows, id="TC-1"), "rules.yaml": rules})
    assert [(task.id, task.settings.timeout, task.skip) for task in made.items()] == [
        ("a.json#TC-1.a", 9, ""),
        ("a.json#TC-1.b", 9, "Later"),
    ]
    assert not made.warnings
    assert [task.row for task in plan({}, keyword="ada").items()] == ["a"]


def test_a_folders_data_file_is_for_its_tasks_and_is_not_one_of_them(plan):
    made = plan({"rules.yaml": "examples: u.csv", "u.csv": CSV, "setup.txt": "Go", "a.txt": "Pay"})
    assert [task.id for task in made.items()] == ["setup.txt", "a.txt#1", "a.txt#2"]
    assert [each.file for each in made.passed_over] == ["u.csv"]
    assert "u.csv gives 2 rows of: user, code." in [each.message for each in made.accounts]


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("none.csv", None, "no such file"),
        ("../../../u.csv", None, "outside the project"),
        ("u.csv", "user,code\n", "no rows"),
        ("u.csv", "user,code\nada,1,50", "line 2: a value stands in a column that has no name"),
        ("u.csv", "name,code\nada,1", "line 4: <User> is not among"),
        ("u.json", '[{"user": "a", "code": "1"},\n{"user": "b"}]', "line 2: only some rows"),
        pytest.param("u.csv", "user,code\n" + "a,1\n" * 20_001, "20,000", id="many"),
    ],
)
def test_data_that_does_not_fit_is_a_problem(items, name, content, message):
    data = {f"_data/{name}": content} if content else {}
    (task,) = items({"a.txt": TASK.format(name), **data}).values()
    assert message in task.problem


def test_the_case_limit_counts_rows(read):
    case = "- steps: [Pay]\n  examples: *rows\n"
    text = "- steps: [Pay]\n  examples: &rows\n" + "  - {a: 1}\n" * 10_001 + case
    assert "20,000 cases" in read("a.yaml", text).problem
