import re
from pathlib import Path
from xml.etree.ElementTree import fromstring

from reports.samples import HOSTILE, every_outcome, failing, item, run, saying
from taskwalk.reports.junit import junit


def parsed(result):
    return fromstring(junit(result, Path("runs/night")).encode())


def test_the_totals_count_tasks_and_only_the_setups_in_trouble():
    root = parsed(every_outcome())
    assert [root.get(key) for key in ("tests", "failures", "errors")] == ["10", "1", "5"]
    assert [(suite.get("name"), suite.get("tests"), suite.get("skipped")) for suite in root] == [
        ("tasks", "3", "0"),
        ("admin", "3", "0"),
        ("shop", "4", "1"),
    ]
    assert root.find(".//testcase[@name='Setup: Sign in as admin']/error") is not None


def test_a_failure_says_what_was_expected_and_seen():
    case = parsed(every_outcome()).find(".//testcase[failure]")
    assert (case.get("classname"), case.get("name")) == ("shop.cart_csv", "TC-2: Remove an item")
    assert case.find("failure").get("message").startswith("Step 3: expected the total")
    assert "Seen: Total: $9.99" in case.find("failure").text


def test_a_failed_teardown_makes_the_file_fail():
    result = run(item("a.md"), item("teardown.md", "failed", kind="teardown"))
    assert parsed(result).get("failures") == "1"


def test_an_interrupted_run_does_not_look_whole():
    assert parsed(run(item("a.md"), interrupted=True)).get("errors") == "1"


def test_tasks_with_one_title_stay_apart():
    names = ("a.md", "a.txt", "b/a.md", "a.csv#1", "a.csv#2")
    cases = parsed(run(*(item(name, title="Same") for name in names))).iter("testcase")
    assert len({(case.get("classname"), case.get("name")) for case in cases}) == len(names)


def test_hostile_text_stays_text():
    root = parsed(saying(HOSTILE))
    assert [each.tag for each in root.iter()] == [each.tag for each in parsed(saying("a")).iter()]
    assert "<script>document.title='owned'</script>" in root.find(".//failure").text


def test_names_that_differ_only_in_dots_stay_apart():
    cases = parsed(run(item("a.b.md", title="T"), item("a_b.md", title="T"))).iter("testcase")
    assert [case.get("name") for case in cases] == ["T", "T (2)"]


def test_a_missing_shard_is_an_error_even_if_it_had_no_tasks():
    assert "2/2" in parsed(run(item("a.md"), missing_shards=("2/2",))).find(".//error").text


def test_a_known_issue_and_a_retry_leave_the_job_green_and_are_told():
    flaky = item("b.md", flaky=True, attempt=2, other_attempts=(failing("b.md"), item("b.md")))
    root = parsed(run(failing("a.md", known_issue="https://tracker.test/7"), flaky))
    assert (root.get("failures"), root.get("errors")) == ("0", "0")
    assert root.find(".//skipped").text.startswith("Known issue https://tracker.test/7: Step 1")
    assert [each.tag for each in root[0][1]] == ["flakyFailure", "system-out"]


def test_gitlab_is_told_of_the_screenshot_and_of_no_other_file():
    text = parsed(run(failing("a.md", worker="[[ATTACHMENT|.env]]"))).findtext(".//system-out")
    assert re.findall(r"\[\[ATTACHMENT\|(.+?)\]\]", text) == ["runs/night/a_md/step-1.jpg"]
