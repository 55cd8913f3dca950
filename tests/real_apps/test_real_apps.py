"""Tasks in all five formats, against apps that were not written for these tests."""

import pytest

from projects import rules
from real_apps.formats import WRITERS

pytestmark = [pytest.mark.browser, pytest.mark.slow]


def add(todo):
    return f'Type "{todo}" into "What needs to be done?" and press Enter', f'"{todo}" is displayed'


# Each task ends with its steps, the last expected result, and a wrong form of that.
TODOMVC = {
    "txt": (
        [add("Milk"), add("Eggs")],
        '"2 items left" is displayed',
        '"3 items left" is displayed',
    ),
    "md": (
        [add("Milk"), add("Eggs"), ('Tick the checkbox next to "Milk"', '"1 item left" is shown')],
        'The checkbox in the "Milk" row is checked',
        'The checkbox in the "Eggs" row is checked',
    ),
    "csv": (
        [
            add("Milk"),
            add("Eggs"),
            ('Tick "Eggs"', ""),
            ("Click the Active link", "Active is selected"),
        ],
        '"Eggs" is no longer shown',
        '"Milk" is no longer shown',
    ),
    "json": (
        [
            add("Milk"),
            ('Double-click "Milk"', ""),
            ('Press Ctrl+A, type "Oat milk" and press Enter', ""),
            ("Reload the page", ""),
        ],
        '"Oat milk" is displayed',
        '"Soy milk" is displayed',
    ),
    "pdf": (
        [
            *map(add, ("Milk", "Eggs", "Tea")),
            ('Hover over "Eggs"', ""),
            ('Click the button in the "Eggs" row', '"Eggs" is not displayed'),
        ],
        "The todo list has 2 items",
        "The todo list has 3 items",
    ),
}


def file_issue(title, priority):
    return [
        ('Click the first "Create New" link', ""),
        (f'Type "{title}" into the Title field', ""),
        (f'Select "{priority}" from the Priority dropdown', ""),
        ('Type "Seen on every second try." into the Change Note field', ""),
        ('Click "Submit New Entry"', '"created" is displayed'),
    ]


ROUNDUP = {
    "txt": (
        file_issue("Printer jams", "urgent"),
        'The Priority field shows "urgent"',
        'The Priority field shows "critical"',
    ),
    "md": (
        [*file_issue("Slow search", "bug"), ('Click "Show All"', "")],
        'The Status in the "Slow search" row is "unread"',
        'The Status in the "Slow search" row is "resolved"',
    ),
    "csv": (
        [('Click the first "Create New" link', ""), ('Click "Submit New Entry"', "")],
        'The error "Required issue properties title, priority not supplied" is displayed',
        'The error "Required issue properties title, priority not supplied" is not displayed',
    ),
    "json": (
        [
            *file_issue("Typo on the front page", "wish"),
            ('Select "resolved" from Status', ""),
            ('Click "Submit Changes"', '"edited ok" is displayed'),
            ('Click "Show All"', ""),
        ],
        '"Typo on the front page" is not displayed',
        '"Typo on the front page" is displayed',
    ),
    "pdf": (
        [('Click "Your Details"', 'The "Login Name" field contains "admin"')],
        'The Roles field contains "Admin"',
        'The Roles field contains "Anonymous"',
    ),
}


def run_both_ways(project, tasks, files, env=None):
    for suffix, (steps, right, wrong) in tasks.items():
        for name, claim in (("right", right), ("wrong", wrong)):
            text = WRITERS[suffix]("A task", [*steps, (f"Verify that {claim}", "")])
            files[f"{name}/task.{suffix}"] = text
    # The last step of a wrong task waits out its time.
    run = project.write({**files, "wrong/rules.md": rules(timeout=2)}).run(env=env)

    for suffix in WRITERS:
        right, wrong = run[f"right/task.{suffix}"], run[f"wrong/task.{suffix}"]
        assert (right["outcome"], right["verified"]) == ("passed", True), run.output
        outcomes = [step["outcome"] for step in wrong["steps"]]
        assert outcomes == ["passed"] * (len(outcomes) - 1) + ["failed"], run.output
    assert run.status == 1


@pytest.mark.parametrize("build", ["vanillajs", "backbone"])
def test_todomvc_passes_and_fails_when_a_value_is_wrong(project, todomvc, build):
    run_both_ways(project, TODOMVC, {"rules.md": rules(url=str(todomvc / build))})


def test_roundup_passes_and_fails_when_a_value_is_wrong(project, roundup):
    files = {
        "rules.md": rules(url=roundup),
        "setup.md": """
            1. Type "admin" into the login name field
            2. Type "${secret:PASSWORD}" into the login password field
            3. Click the Login button
               Expected: "Hello, admin" is displayed
            """,
        "teardown.txt": 'Click "Logout"\nExpected: "You are logged out" is displayed',
    }

    run_both_ways(project, ROUNDUP, files, {"PASSWORD": "correct-horse-7"})
