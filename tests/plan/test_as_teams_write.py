"""What teams keep in their files beside the cases, and cases that have no ids."""

import pytest


def sheet(*rows):
    quoted = (",".join('"' + cell.replace('"', '""') + '"' for cell in row) for row in rows)
    return "\n".join(quoted)


def pairs(task):
    return [(step.action, step.expected) for step in task.steps]


@pytest.mark.parametrize(
    "aside",
    [
        " (PASS)",
        " [Fail]",
        " - FAILED, see BUG-212",
        " ✅",
        " (tested 12/03 by JK)",
        " // flaky on Safari",
        "\nNote: wording changed in sprint 14",
        "\nStatus: Pass",
    ],
)
def test_a_testers_note_is_no_part_of_a_result(plan, aside):
    row = ['Click "Save"', f'"Saved" is displayed{aside}']
    made = plan({"a.csv": sheet(["ID", "Step", "Expected"], ["A", *row], ["B", *row])})
    assert [pairs(task) for task in made.items()] == [[(row[0], '"Saved" is displayed')]] * 2
    (warning,) = made.warnings
    assert aside.strip() in warning.message
    assert "1 more" in warning.message


@pytest.mark.parametrize(
    "expected",
    [
        "The status is FAILED",
        'The "Exam" result is shown (PASS)',
        'The "Sync" row shows ✓',
        "The payment is listed (Failed)",
        '"Saved (PASS)" is displayed',
        "Mathematics - PASS",
        '"Saved" is displayed\nNote: the total must not change',
        '"Saved" is displayed\nNote: only for admins',
        '"Saved" is displayed // and "Undo"',
        "The summary lists:\nStatus: Pass",
        '"Saved" is displayed (not in bold)',
    ],
)
def test_what_may_be_on_the_screen_stays_in_a_result(steps, expected):
    assert steps("a.csv", sheet(["Step", "Expected"], ["Save", expected])) == [("Save", expected)]


def test_boxes_to_tick_are_no_step(steps):
    text = 'Click "Pay" (Pass)\nExpected: "Paid" is displayed\nPass ☐  Fail ☐'
    assert steps("a.txt", text) == [('Click "Pay"', '"Paid" is displayed')]


@pytest.mark.parametrize(
    ("column", "runs", "rests"),
    [
        ("Skip", "-", "x"),
        ("Skip", "N/A", "yes"),
        ("Execute (Y/N)", "Y", "N"),
        ("State", "Failed", "Obsolete"),
    ],
)
def test_a_column_says_which_cases_rest(items, column, runs, rests):
    text = sheet(["ID", "Step", column], ["A", "Pay", runs], ["B", "Pay", rests])
    assert [bool(task.skip) for task in items({"a.csv": text}).values()] == [False, True]


def test_a_case_that_is_still_to_be_written_is_skipped(read):
    assert read("a.csv", "ID,Step,Expected\nA,TBD,TBD").skip


def test_a_spreadsheets_error_stops_its_own_case_alone(items):
    first, second = items({"a.csv": "ID,Step,Expected\nA,Pay,#NAME?\nB,Pay,Paid"}).values()
    assert first.problem.startswith("a.csv, line 2, column B: #NAME?")
    assert not second.problem


def test_another_cases_steps_get_a_warning(plan):
    made = plan({"a.csv": "ID,Step\nTC_01,Pay\nTC_02,Repeat steps 1-2 of TC_01"})
    assert any("another case's steps" in each.message for each in made.warnings)


def test_data_may_have_dashes_and_blanks(read):
    row = ["1. Enter the user\n2. Enter the PIN", "User - ada\nPIN - (blank)\nLow - High"]
    data = read("a.csv", sheet(["Steps", "Data"], row)).data
    assert data == {"User": "ada", "PIN": "", "Test data": "Low - High"}


def test_lettered_lists_pair_up(steps):
    text = sheet(["Steps", "Expected"], ["a) Open /a\nb) Pay", "a) A shop\nb) A bill"])
    assert steps("a.csv", text) == [("Open /a", "A shop"), ("Pay", "A bill")]


@pytest.mark.parametrize(
    ("name", "text", "actions"),
    [
        ("a.csv", "Module,Step,Expected\nA,Open /a,One\nB,Open /b,Two", ["Open /a", "Open /b"]),
        ("a.csv", "Step,Expected,Priority\nPay,One,High\nGo back,Two,Low", ["Pay", "Go back"]),
        ("a.csv", "ID,Check,Expected\nS1,Open /a,One\nS2,Open /b,Two", ["Open /a", "Open /b"]),
        ("a.csv", "No,Test case\n1,Verify it\n2,Verify that", ["Verify it", "Verify that"]),
        ("a.csv", "ID,Step\nA,Pay\nB,Go back\nSigned:,\nEnd of test cases,", ["Pay", "Go back"]),
        ("a.md", '- TC-1 Add: Click "A"\n- TC-2 - Click "B"', ['Click "A"', 'Click "B"']),
        (
            "a.txt",
            "- A: open /a -> it is shown\n- B: open /b -> it is shown",
            ["open /a", "open /b"],
        ),
        ("a.txt", "Cart test cases\n1. Verify it\n2. Verify that", ["Verify it", "Verify that"]),
    ],
)
def test_a_line_may_be_a_whole_case(items, name, text, actions):
    tasks = items({name: text}).values()
    assert [[step.action for step in task.steps] for task in tasks] == [[one] for one in actions]


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.csv", "Module,Step,Expected\nCart,Open /a,One\nCheckout,Pay,Two"),
        ("a.md", '- TC-1.1 Click "A"\n- TC-1.2 Click "B"'),
        ("a.md", "# Cart\n1. Verify it\n2. Verify that"),
        ("a.txt", "- Open /a -> it is shown\n- Open /b -> it is shown"),
    ],
)
def test_the_steps_of_one_case_stay_together(steps, name, text):
    assert len(steps(name, text)) == 2


def test_rows_that_may_be_cases_get_a_warning(plan):
    made = plan({"a.csv": "Step,Expected\nOpen /a,One\nOpen /b,Two\nOpen /c,Three"})
    assert len(list(made.items())) == 1
    assert "run as the steps of one case" in made.warnings[0].message


def test_a_serial_number_beside_the_steps_own_names_the_case(items):
    text = "Sl. No,Scenario,Step #,Step\n1,Pay,1,Open /a\n1,Pay,2,Pay\n2,Pay,1,Open /b"
    assert {id: len(t.steps) for id, t in items({"a.csv": text}).items()} == {
        "a.csv#1": 2,
        "a.csv#2": 1,
    }


def test_a_case_may_call_the_browser_web_and_chrome(read):
    settings = read("a.md", "---\nplatform: Web\nbrowser: Chrome\n---\nPay").settings
    assert (settings.platform, settings.browser) == ("browser", "chromium")


@pytest.mark.parametrize(
    ("column", "value", "step", "is_warned"),
    [
        ("Role", "Manager", "Approve it", True),
        ("Page URL", "/pricing", "Click Buy", True),
        ("Page URL", "/pricing", "Open /pricing", False),
        ("Page URL", "/pricing", "Open <Page URL>", False),
    ],
)
def test_a_column_that_says_where_or_who_must_be_used(plan, column, value, step, is_warned):
    made = plan({"a.csv": f"ID,{column},Step,Expected\nA,{value},{step},It is done"})
    assert any("no step uses" in each.message for each in made.warnings) == is_warned


def test_scripts_are_cases_and_a_line_to_sign_is_no_step(items):
    script = "Script {}: Pay\n1. Open /a\n2. Pay\nTester signature: _____  Date: _____\n\n"
    tasks = items({"a.txt": script.format(1) + script.format(2)}).values()
    assert [len(task.steps) for task in tasks] == [2, 2]


def test_a_column_of_values_may_change_from_step_to_step(steps):
    rows = ["A,Enter the user,,ada", ",Enter the user,,bob", ",Type <User>,${user} is shown,cy"]
    assert steps("a.csv", "\n".join(["ID,Step,Expected,User", *rows])) == [
        ("Enter the user", ""),
        ("Enter the user (test data: User: bob)", ""),
        ('Type "cy"', '"cy" is shown'),
    ]
