"""Who runs, in which order, and who is blocked by whom. Pages that were asked for show what ran."""

import pytest

from projects import rules

pytestmark = pytest.mark.browser

WRONG = '"Nothing like this" is displayed'


def mark(name):
    return f'Go to /mark/{name}\nExpected: "Fine" is displayed\n'


def broken(name):
    return f"{mark(name)}{WRONG}\n"


@pytest.fixture
def suite(project, app):
    return project.write({"rules.md": rules(url=app.url, timeout=1)})


def ran(app):
    """Each mark once: a clean start opens again the address that its setup ended on."""
    return list(dict.fromkeys(app.marks))


def test_a_folder_runs_setup_tasks_subfolders_then_teardown(suite, app):
    names = ["setup", "2_b", "10_a", "Z", "a/SETUP", "a/x", "a/Teardown", "b/y", "teardown"]
    run = suite.write({f"{name}.txt": mark(name) for name in names}).run()

    assert ran(app) == names
    assert list(run.outcomes) == [f"{name}.txt" for name in names]
    assert run.status == 0
    assert run.results["counts"] == {
        "passed": 5,
        "failed": 0,
        "error": 0,
        "blocked": 0,
        "skipped": 0,
        "not_run": 0,
    }


def test_a_single_file_runs_inside_its_ancestors_and_nothing_above_the_root(suite, app):
    names = ["setup", "other", "a/setup", "a/one", "a/two", "a/teardown", "teardown"]
    suite.write({f"{name}.txt": mark(name) for name in names} | {"/setup.txt": mark("above")})

    run = suite.run("tasks/a/two.txt")

    assert ran(app) == ["setup", "a/setup", "a/two", "a/teardown", "teardown"]
    assert run.status == 0


def test_a_failed_setup_blocks_all_below_but_its_own_teardown_and_its_siblings(suite, app):
    files = {f"{n}.txt": mark(n) for n in ("a/x", "a/b/setup", "a/b/y", "a/b/teardown", "c/z")}
    files |= {"a/setup.txt": broken("a/setup"), "a/teardown.txt": mark("a/teardown")}

    run = suite.write(files).run()

    assert ran(app) == ["a/setup", "a/teardown", "c/z"]
    assert run.outcomes == {
        "a/setup.txt": "failed",
        "a/x.txt": "blocked",
        "a/b/setup.txt": "blocked",
        "a/b/y.txt": "blocked",
        "a/b/teardown.txt": "blocked",
        "a/teardown.txt": "passed",
        "c/z.txt": "passed",
    }
    assert "a/setup.txt" in run["a/b/y.txt"]["reason"]
    assert run.status == 1


def test_a_task_stops_at_its_first_bad_step_and_a_teardown_does_not(suite, app):
    files = {
        "a.txt": broken("a") + mark("a-after"),
        "b.txt": mark("b"),
        "teardown.txt": broken("t") + "Do something clever\n" + mark("t-after"),
    }

    run = suite.write(files).run()

    assert ran(app) == ["a", "b", "t", "t-after"]
    assert [step["outcome"] for step in run["a.txt"]["steps"]] == ["passed", "failed", "not_run"]
    assert [step["outcome"] for step in run["teardown.txt"]["steps"]] == [
        "passed", "failed", "error", "passed",
    ]  # fmt: skip


@pytest.mark.parametrize(("step", "status"), [(WRONG, 1), ("Do something clever", 3)])
def test_a_teardown_that_does_not_pass_makes_the_exit_status_non_zero(suite, step, status):
    run = suite.write({"a.txt": mark("a"), "teardown.txt": step}).run()

    assert (run.outcomes["a.txt"], run.status) == ("passed", status)


STORE = """<button onclick="document.cookie = 'c=' + n.value; localStorage.l = n.value;
sessionStorage.s = n.value; location.reload()">Store</button><input id=n aria-label=Name>
<button onclick="sessionStorage.clear(); location.reload()">Forget</button>
<button onclick="d.showModal()">Wizard</button><dialog id=d><button>Next</button></dialog><p id=out>
<script>out.textContent = `${document.cookie} l=${localStorage.l} s=${sessionStorage.s}`</script>"""


def store(name):
    return f'Type "{name}" into Name\nClick "Store"\n{holds(name)}'


def holds(name):
    return f'"c={name} l={name} s={name}" is displayed\n'


def test_each_task_subfolder_and_teardown_starts_from_what_the_setups_left(suite, app):
    app.pages["/store"] = STORE
    files = {
        "setup.txt": f"Go to /store?here\n{store('top')}",
        "1.txt": f"The URL contains ?here\n{holds('top')}{store('one')}",
        "2.txt": f'{holds("top")}Click "Forget"\n"s=undefined" is displayed',
        "a/setup.txt": holds("top") + store("inner"),
        "a/3.txt": holds("inner") + store("three"),
        "a/teardown.txt": holds("inner"),
        "b/4.txt": holds("top"),
        "teardown.txt": holds("top"),
    }

    run = suite.write(files).run("--timeout", "5")

    assert set(run.outcomes.values()) == {"passed"}, run.output


def test_a_chain_goes_on_from_the_setups_own_screen_and_a_failure_points_to_it(suite, app):
    app.pages["/store"] = STORE
    files = {
        "setup.txt": 'Go to /store\nClick "Wizard"',
        "1_alone.txt": 'Click "Next"',
        "2_chained.txt": rules(chain=True) + 'The "Next" button is displayed',
    }

    run = suite.write(files).run()

    assert run.outcomes["2_chained.txt"] == "passed"
    assert run.outcomes["1_alone.txt"] == "failed"
    assert "chain: true" in run["1_alone.txt"]["reason"]


def test_a_failure_on_the_same_screen_as_the_setups_does_not_point_to_chain(suite):
    run = suite.write({"setup.txt": mark("setup"), "a.txt": WRONG}).run()

    assert run.outcomes["a.txt"] == "failed"
    assert "chain" not in run["a.txt"]["reason"]


def test_a_chain_shares_screen_and_values_blocks_after_a_break_and_reruns_from_its_head(suite, app):
    app.pages["/form"] = "<input aria-label=Name><p>Code: 77</p>"
    files = {
        "c/rules.md": rules(chain=True),
        "c/1.txt": 'Go to /form\nType "77" into Name\nRemember the Code as ${code}',
        "c/2.txt": "The Name field contains ${code}",
        "c/3.txt": WRONG,
        "c/4.txt": mark("four"),
        "d/5.txt": mark("five"),
    }

    run = suite.write(files).run()
    again = suite.run("-k", "c/2")

    assert list(run.outcomes.values()) == ["passed", "passed", "failed", "blocked", "passed"]
    assert "four" not in app.marks
    assert again.outcomes == {"c/1.txt": "passed", "c/2.txt": "passed"}


def test_a_setups_values_reach_its_tasks_and_a_tasks_values_reach_nobody(suite, app):
    app.pages["/code"] = "<p>Code: 77</p>"
    files = {
        "setup.txt": "Go to /code\nRemember the Code as ${code}",
        "1.txt": "The Code shows ${code}\nRemember the Code as ${mine}",
        "2.txt": "The Code shows ${mine}",
    }

    run = suite.write(files).run()

    assert (run.outcomes["1.txt"], run.outcomes["2.txt"]) == ("passed", "error")
    assert "${mine} is not defined" in run["2.txt"]["reason"]


def test_a_folders_url_is_opened_when_it_is_entered(suite, app):
    files = {
        "setup.txt": mark("setup"),
        "a/rules.md": rules(url="_site"),
        "a/_site/index.html": "<h1>Served</h1>",
        "a/_site/.private": "key",
        "a/x.txt": '"Served" is displayed\nGo to /.private\nExpected: "404" is displayed',
        "b/y.txt": "The URL is /mark/setup",
    }

    assert suite.write(files).run().status == 0


def test_a_precondition_is_made_true_blocks_or_is_assumed(suite, app):
    app.pages["/wifi"] = "<label><input type=checkbox>Wi-Fi</label>"
    files = {
        "setup.txt": "Go to /wifi",
        "made.txt": "Precondition: Wi-Fi is on\nWi-Fi is on",
        "unmet.txt": f"Precondition: {WRONG}\n{mark('unmet')}",
        "assumed.txt": "Precondition: The moon is behaving as it ought to\nWi-Fi is off",
    }

    run = suite.write(files).run()

    assert (run.outcomes["made.txt"], run.outcomes["unmet.txt"]) == ("passed", "blocked")
    assert run.outcomes["assumed.txt"] == "passed"
    assert "assumed" in (run.folder / run["assumed.txt"]["report"]).read_text("utf-8").lower()
    assert "unmet" not in app.marks
    assert run.status == 3


def test_ensure_makes_it_so_in_a_setup_and_only_checks_in_a_task(suite, app):
    app.pages["/wifi"] = "<label><input type=checkbox onchange=\"fetch('/mark/on')\">Wi-Fi</label>"
    steps = "Go to /wifi\nEnsure Wi-Fi is on\nMake sure that Wi-Fi is on"

    run = suite.write({"setup.txt": steps, "a.txt": steps}).run()

    assert run.outcomes == {"setup.txt": "passed", "a.txt": "failed"}
    assert app.marks == ["on"]


def test_skipped_and_unverified_tasks_are_told_apart_from_passes(suite, app):
    files = {
        "rules.md": rules(url=app.url, cases={"TC-2": {"skip": "Not built yet"}}),
        "cases.csv": "Test case ID,Test case name,Step,Expected result\n"
        "TC-1,Looks,Go to /mark/one,\nTC-2,Later,Go to /mark/two,\nTC-3,Bare,,\n",
        "idle/setup.txt": mark("idle"),
        "idle/x.txt": rules(skip=True) + mark("x"),
    }

    run = suite.write(files).run()

    assert app.marks == ["one"]
    assert run["cases.csv#TC-1"]["verified"] is False
    assert run["cases.csv#TC-2"]["reason"] == "Not built yet"
    assert run.results["counts"]["skipped"] == 3
    assert run.status == 0
    assert suite.run("tasks/idle").status == 2


def test_unreadable_files_are_one_error_each_and_their_neighbours_run(suite):
    bad = {
        "empty.txt": b"",
        "binary.md": b"\x00\x01\x02" * 9,
        "cut.json": '{"steps": [',
        "x.pdf": "no",
    }

    run = suite.write({**bad, "good.txt": mark("good")}).run()

    assert run.outcomes == dict.fromkeys(bad, "error") | {"good.txt": "passed"}
    assert all(name in run[name]["reason"] for name in bad)
    assert run.status == 3


def test_unreadable_rules_keep_everything_below_from_running(suite, app):
    files = {"a/rules.pdf": "no", "a/x.txt": mark("x"), "a/teardown.txt": mark("t")}

    run = suite.write(files).run()

    assert list(run.outcomes.values()) == ["error", "blocked", "blocked"]
    assert app.marks == []


def test_phrases_cascade_and_the_nearest_wins(suite, app):
    files = {
        "phrases.md": "## Visit {place}\n1. Go to /mark/top-{place}\n"
        '## All is well\n- "Fine" is shown',
        "a/phrases.md": "## Visit {place}\n1. Go to /mark/inner-{place}",
        "x.txt": "Visit home\nExpected: All is well",
        "a/y.txt": 'Visit "shop"\nVerify that all is well',
    }

    run = suite.write(files).run()

    assert app.marks == ["top-home", "inner-shop"]
    assert run["x.txt"]["steps"][0]["did"] == ['Open "/mark/top-home"', '"Fine" is shown']
    assert run.status == 0


def test_continue_on_error_runs_what_follows_and_excuses_nothing(suite, app):
    script = f"""
        tasks:
          - name: item
            flow:
              - {{aiAssert: '{WRONG}', continueOnError: true}}
              - ai: Go to /mark/after-item
          - name: task
            continueOnError: true
            flow: [aiAssert: '{WRONG}', ai: Go to /mark/after-task]
          - name: plain
            flow:
              - {{aiAssert: '{WRONG}', continueOnError: true}}
              - aiAssert: '{WRONG}'
              - ai: Go to /mark/never
          - name: last
            flow: [ai: Go to /mark/never]
    """
    run = suite.write({"script.yaml": script}).run()

    assert ran(app) == ["after-item", "after-task"]
    assert list(run.outcomes.values()) == ["failed", "failed", "failed", "blocked"]
    assert run.status == 1
