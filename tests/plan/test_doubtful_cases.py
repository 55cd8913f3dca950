"""Layouts that could be read in two ways, where `check` must say which it took."""

import pytest

HEADER = "ID,Title,Steps,Expected Result\n"


def warnings(plan, name, text):
    return "\n".join(remark.message for remark in plan({name: text}).warnings)


@pytest.mark.parametrize(
    ("ids", "is_warned"),
    [(("TC1", "TC2"), True), (("Test 1", "Test 2"), True), (("TC1.1", "TC1.2"), False)],
)
def test_a_list_with_a_case_in_each_item_below_steps(plan, ids, is_warned):
    text = "".join(f"- **{id} Pay**: Click Pay. **Expected:** It is paid\n" for id in ids)
    said = warnings(plan, "a.md", f"# Tests\nSteps:\n{text}")
    assert ("line 3: 2 items are named like test cases" in said) == is_warned


@pytest.mark.parametrize(("title", "is_warned"), [("", True), ("Login", True), ("Pay", False)])
def test_an_id_that_comes_again_later(plan, title, is_warned):
    rows = f"T1,Login,Click A,a\nT2,Logout,Click B,b\nT1,{title},Click C,c\n"
    said = warnings(plan, "a.csv", HEADER + rows)
    assert ("line 4: an earlier case has this id" in said) == is_warned


@pytest.mark.parametrize(("title", "is_warned"), [("", True), ("Logout", False)])
def test_ids_that_may_number_steps(plan, title, is_warned):
    said = warnings(plan, "a.csv", f"{HEADER}1.1,Login,Click A,a\n1.2,{title},Click B,b\n")
    assert ("line 3: this row has an id of its own" in said) == is_warned


@pytest.mark.parametrize(
    ("results", "expected", "remark"),
    [
        ("1. a\n2. b", ["a", "b"], "after the step of its number"),
        ("- a\n- b", ["", "a\nb"], "all follow the last step"),
    ],
)
def test_check_says_where_listed_results_went(plan, results, expected, remark):
    made = plan({"a.csv": f'{HEADER}T1,Login,"1. Click A\n2. Click B","{results}"\n'})
    assert [step.expected for task in made.items() for step in task.steps] == expected
    assert any(remark in each.message for each in made.accounts)
