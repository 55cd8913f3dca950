import os
from pathlib import Path

import pytest

from taskwalk.errors import UsageError
from taskwalk.plan.build import build_plan

STEP = 'Click "Go"'
CHAIN = "---\nchain: true\n---\n"


def files(*names):
    return dict.fromkeys(names, STEP)


def test_a_folder_runs_setup_tasks_subfolders_teardown_in_natural_order(items):
    order = ["SETUP.md", "setup.txt", "2_x.md", "10_x.md", "a.md", "a-2.md", "B.TXT"]
    order += ["0/setup.md", "0/c.md", "Teardown.txt"]
    found = items(files(*reversed(order)))
    assert list(found) == order
    assert [found[id].kind for id in ("SETUP.md", "a.md", "Teardown.txt")] == [
        "setup",
        "task",
        "teardown",
    ]


def test_some_names_are_left_alone_and_other_files_are_listed(plan):
    alone = [".a.md", "_data/a.txt", "~$a.csv", "README.md", "readme.de.txt"]
    made = plan(files("readme_page.md", "logo.png", "run/journal.jsonl", "run/summary.md", *alone))
    assert [task.id for task in made.items()] == ["readme_page.md"]
    assert {remark.file for remark in made.passed_over} == {"logo.png", "run"}


def test_a_name_that_is_left_alone_runs_when_it_is_named(items):
    assert list(items(files("_drafts/_a.md"), "tasks/_drafts/_a.md")) == ["_drafts/_a.md"]


def test_rules_in_an_unknown_format_are_warned_of(plan):
    (warning,) = plan({"rules.toml": "never: [Delete]", "a.md": STEP}).warnings
    assert (warning.file, warning.message[:24]) == ("rules.toml", "It is not read as rules.")


def test_a_single_file_runs_inside_its_ancestors(items):
    tree = files("setup.md", "teardown.md", "a.md", "shop/setup.md", "shop/b.md", "shop/c.md")
    tree |= {"rules.md": "Outer.", "shop/rules.txt": "Inner.", "other/rules.md": "---\nx: 1\n---"}
    found = items(tree, "tasks/shop/c.md")
    assert list(found) == ["setup.md", "shop/setup.md", "shop/c.md", "teardown.md"]
    assert found["shop/c.md"].rules == ("Outer.", "Inner.")


def test_several_paths_share_their_setups_and_nothing_runs_twice(items):
    tree = files("setup.md", "a/x.md", "b/y.md", "b/tasks/z.md", "c/z.md")
    found = items(tree, "tasks/b", "tasks/a/x.md", "tasks/b/y.md", "tasks/b/tasks/z.md")
    assert list(found) == ["setup.md", "a/x.md", "b/y.md", "b/tasks/z.md"]


def test_the_root_is_the_top_folder_in_the_project_without_a_tasks_folder(items, write):
    write(files("setup.md", "suite/setup.md", "suite/shop/a.md"))
    assert list(items({}, "suite/shop/a.md")) == ["setup.md", "shop/a.md"]


def test_the_root_flag_hides_what_is_above_it(items):
    tree = files("setup.md", "shop/a.md")
    assert list(items(tree, "tasks/shop/a.md", root=Path("tasks/shop"))) == ["a.md"]


def test_outside_the_project_a_files_folder_is_its_root(items, tmp_path_factory):
    away = tmp_path_factory.mktemp("away")
    (away / "inner").mkdir()
    for name in ("setup.md", "inner/teardown.md", "inner/a.md"):
        (away / name).write_text(STEP)
    assert list(items({}, away / "inner/a.md")) == ["a.md", "teardown.md"]


def test_two_roots_keep_ids_and_chains_apart(items, write):
    write(files("one/a.md", "two/a.md") | {"one/rules.md": CHAIN, "two/rules.md": CHAIN})
    found = items({}, "one", "two")
    assert list(found) == ["one/a.md", "two/a.md"]
    assert len({task.chain for task in found.values()} - {None, ""}) == 2


@pytest.mark.parametrize(
    ("path", "options", "message"),
    [
        ("tasks/lgin.md", {}, 'does not exist. Did you mean "login.md"'),
        ("tasks/setup.md", {}, "is its folder's setup"),
        ("tasks/logo.png", {}, "not in a known format"),
        ("tasks/login.md", {"root": Path("tasks/shop")}, "outside --root"),
        ("tasks/login.md", {"root": Path("nowhere")}, "not a folder"),
    ],
)
def test_a_wrong_path_is_wrong_usage(plan, path, options, message):
    with pytest.raises(UsageError, match=message):
        plan(files("login.md", "setup.md", "logo.png", "shop/a.md"), path, **options)


def test_no_tasks_folder_points_to_init(plan):
    with pytest.raises(UsageError, match="taskwalk init"):
        plan({})


def test_a_folder_with_no_task_is_pruned_with_its_setup(plan):
    assert plan(files("setup.md", "sub/teardown.md")).roots == ()


def test_keyword_and_tags_select_tasks(items):
    tree = files("setup.md", "cart.md", "other/setup.md", "other/b.md")
    tree |= {"x.md": "---\ntags: Smoke\n---\n# Empty the CART\n1. Click Go", "broken.json": "{"}
    assert list(items(tree, keyword="Cart")) == ["setup.md", "cart.md", "x.md"]
    assert list(items(tree, tags=["no", "SMOKE"])) == ["setup.md", "broken.json", "x.md"]
    assert list(items(tree, keyword="broken")) == ["setup.md", "broken.json"]


def test_a_chain_spans_a_folder_until_one_turns_it_off(items):
    tree = files("a.md", "c/setup.md", "c/a.md", "c/teardown.md", "c/in/a.md", "c/off/a.md")
    tree |= {"c/rules.md": CHAIN, "c/off/rules.md": "---\nchain: no\n---", "b.md": CHAIN + STEP}
    assert {id: task.chain for id, task in items(tree).items()} == {
        "a.md": None,
        "b.md": "b.md",
        "c/setup.md": "c",
        "c/a.md": "c",
        "c/in/a.md": "c",
        "c/off/a.md": None,
        "c/teardown.md": None,
    }


@pytest.mark.parametrize(("paths", "keyword"), [(["tasks/c/2/b.md"], None), ([], "2/b")])
def test_a_rerun_starts_at_the_head_of_its_chain(items, paths, keyword):
    tree = files("a.md", "c/a.md", "c/1/deep/a.md", "c/1/off/a.md", "c/2/a.md", "c/2/b.md")
    tree |= files("c/2/c.md", "c/3/a.md")
    tree |= {"c/rules.md": CHAIN, "c/1/off/rules.md": "---\nchain: false\n---"}
    found = items(tree, *paths, keyword=keyword)
    assert list(found) == ["c/a.md", "c/1/deep/a.md", "c/2/a.md", "c/2/b.md"]


@pytest.mark.parametrize("name", ["rules.md", "phrases.txt"])
def test_unreadable_rules_or_phrases_come_first_among_the_setups(items, name):
    first, *rest = items(files("a.md", "SETUP.md") | {name: b"\x00\x01\x02"}).values()
    assert (first.id, first.kind) == (name, "setup")
    assert "binary" in first.problem
    assert [task.id for task in rest] == ["SETUP.md", "a.md"]


def test_a_broken_setup_is_reported_though_its_folder_has_no_task(items):
    tree = files("a.md", "sub/teardown.md") | {"sub/setup.md": ""}
    assert list(items(tree)) == ["a.md", "sub/setup.md"]
    assert list(items(tree, keyword="a.md")) == ["a.md"]


@pytest.mark.skipif(os.name != "posix", reason="needs links and pipes")
def test_links_and_pipes_are_problems_and_never_hang(items, write, tmp_path):
    write(files("tasks/sub/ok.md"))
    tasks = tmp_path / "tasks"
    (tasks / "gone.md").symlink_to("nowhere.md")
    (tasks / "self").symlink_to("self")
    (tasks / "sub/up").symlink_to(tmp_path)
    os.mkfifo(tasks / "pipe.txt")
    problems = {id: task.problem for id, task in items({}).items()}
    assert "broken link" in problems.pop("gone.md")
    assert "link loop" in problems.pop("self")
    assert "link loop" in problems.pop("sub/up")
    assert "pipe" in problems.pop("pipe.txt")
    assert problems == {"sub/ok.md": ""}


@pytest.mark.skipif(os.name != "posix", reason="needs links")
def test_a_linked_file_runs_under_the_rules_of_the_folder_that_links_it(items, write, tmp_path):
    write({"shared/a.md": STEP, "tasks/rules.md": "Mine."})
    (tmp_path / "tasks/a.md").symlink_to(tmp_path / "shared/a.md")
    assert items({}, "tasks/a.md")["a.md"].rules == ("Mine.",)


def test_folders_stop_at_32_deep(items):
    ok, deep = items(files("d/" * 32 + "a.md", "d/" * 33 + "a.md")).values()
    assert not ok.problem
    assert "limit of 32" in deep.problem


@pytest.mark.parametrize(
    ("owner", "method", "name"), [(Path, "open", "a.md"), (os, "scandir", "sub")]
)
def test_a_denied_file_or_folder_is_one_problem(items, write, monkeypatch, owner, method, name):
    write(files("tasks/a.md", "tasks/b.md", "tasks/sub/c.md"))
    original = getattr(owner, method)

    def deny(path, *arguments):  # file modes would not stop a test that runs as root
        if Path(path).name == name:
            raise PermissionError
        return original(path, *arguments)

    monkeypatch.setattr(owner, method, deny)
    found = items({})
    assert [id for id, task in found.items() if "permission" in task.problem] == [name]
    assert found["b.md"].steps


def test_a_setup_with_no_steps_is_a_problem_unless_it_is_marked_skip(items):
    tree = files("a.md") | {"setup.md": "# Log in as admin", "setup.txt": "---\nskip: true\n---"}
    found = items(tree)
    assert "no steps" in found["setup.md"].problem
    assert (found["setup.md"].skip, found["setup.txt"].problem) == ("", "")


def test_special_files_among_other_paths_are_not_run_as_tasks(items):
    tree = files("a.md", "b.md", "setup.md") | {"rules.md": "Prose."}
    found = items(tree, "tasks/a.md", "tasks/rules.md", "tasks/setup.md")
    assert list(found) == ["setup.md", "a.md"]


def test_a_root_with_no_path_is_what_runs(items):
    assert list(items(files("a.md", "../suite/b.md"), root=Path("suite"))) == ["b.md"]


def test_readmes_may_have_a_suffix(items):
    assert list(items(files("a.md", "README_de.md", "README-first.md", "readme_de.md"))) == ["a.md"]


@pytest.mark.parametrize("name", ["setup.md.txt", "Set-Up.md", "tear_down.md"])
def test_a_nearly_special_name_is_warned_of(plan, name):
    (warning,) = plan(files(name)).warnings
    assert (warning.file, "is not read as" in warning.message) == (name, True)


def test_a_tasks_folder_above_the_project_is_not_its_root(write, tmp_path):
    write(files("tasks/setup.md", "tasks/project/suite/a.md"))
    made = build_plan([Path("suite")], project=tmp_path / "tasks/project", environ={})
    assert [task.id for task in made.items()] == ["a.md"]


def test_recordings_and_procedures_are_not_taken_for_tasks(plan):
    given = {"a.md": STEP, "../recordings/a.md.yaml": "format: 1", "../procedures/Pay.md": STEP}
    made = plan(given, ".")
    assert [task.id for task in made.items()] == ["tasks/a.md"]
    assert [each.file for each in made.passed_over] == ["procedures", "recordings"]


@pytest.mark.parametrize(
    ("second", "warns"),
    [
        ("precondition: TC-01 has passed, steps: [Pay]", True),
        ("precondition: The item from the previous test exists, steps: [Pay]", True),
        ("steps: [Continue from TC 1]", True),
        ("precondition: Order 1 exists, steps: [Open the previous page]", False),
        ("steps: [Continue from TC 1], chain: true", False),
    ],
)
def test_cases_that_look_like_a_chain_are_warned_of(plan, second, warns):
    made = plan({"a.yaml": f"- {{id: TC-1, steps: [Add]}}\n- {{id: TC-2, {second}}}"})
    assert ["chain: true" in each.message for each in made.warnings] == [True] * warns


@pytest.mark.parametrize(
    ("rules", "warns"),
    [
        ("Use the Android emulator.", True),
        ("---\nplatform: android\n---\nUse the Android phone's browser.", False),
        ("The web shop also has an Android app.", False),
    ],
)
def test_rules_that_speak_of_another_platform_are_warned_of(plan, rules, warns):
    made = plan({"rules.md": rules, "a.md": STEP})
    assert ["platform: android" in each.message for each in made.warnings] == [True] * warns
