from itertools import product

import pytest

from reports.samples import item, run
from taskwalk.reports.verdict import verdict
from taskwalk.results.model import OUTCOMES, Gate, Selection, StepResult

SMOKE = Gate(tags=("Smoke",))
SPECIAL = {
    "unchecked": {"outcome": "passed", "verified": False},
    "flaky": {"outcome": "passed", "flaky": True},
    "known": {"outcome": "failed", "known_issue": "https://tracker.test/1"},
    "unreadable": {"outcome": "error", "steps": ()},
}


def said(*specs, **fields):
    """Each spec is an outcome or a key of SPECIAL, after a kind if any. A `*` tags it smoke."""
    items = []
    for number, spec in enumerate(specs):
        kind, _, word = spec.rstrip("*").rpartition(" ")
        given = {"outcome": word, "steps": (StepResult(number=1),)} | SPECIAL.get(word, {})
        tags = ("smoke",) * spec.endswith("*")
        items.append(item(f"{number}.md", kind=kind or "task", tags=tags, **given))
    return verdict(run(*items, **fields))


@pytest.mark.parametrize(
    ("specs", "sentence"),
    [
        ("passed", "Ready: the only task passed."),
        ("setup passed, passed, passed, passed", "Ready: all 3 tasks passed."),
        ("passed, flaky", "Ready: 1 of 2 tasks passed and 1 passed on a retry."),
        ("passed, known", "Ready: 1 of 2 tasks passed and 1 failed as a known issue."),
        ("known", "Incomplete: the only task failed as a known issue."),
        ("passed, unchecked", "Incomplete: 1 of 2 tasks passed and 1 checked nothing."),
        ("passed, skipped", "Incomplete: 1 of 2 tasks passed and 1 was skipped."),
        ("error, failed", "Not ready: 1 of 2 tasks failed and 1 could not be tested."),
        ("passed, teardown failed", "Not ready: a teardown failed; the only task passed."),
        ("passed, teardown known", "Not ready: a teardown failed; the only task passed."),
        ("setup failed, blocked", "Not ready: the only task was blocked; a setup failed."),
        (
            "setup error, setup blocked, blocked, blocked",
            "Incomplete: both tasks were blocked; a setup could not be done.",
        ),
        ("passed, teardown blocked", "Incomplete: a teardown was blocked; the only task passed."),
        ("", "Incomplete: there were no tasks to run."),
    ],
)
def test_without_a_gate_every_task_is_required(specs, sentence):
    assert str(said(*filter(None, specs.split(", ")))) == sentence


@pytest.mark.parametrize(
    ("specs", "fields", "sentence"),
    [
        (
            "passed*, failed, passed",
            {},
            "Ready: the only required task passed; 1 of 2 other tasks failed and 1 passed.",
        ),
        ("known*", {}, "Not ready: the only required task failed as a known issue."),
        ("passed", {}, 'Incomplete: the only task passed; no task has the required tag "Smoke".'),
        (
            "passed*",
            {"gate": Gate(tags=("smoke", "pay"))},
            'Incomplete: the only required task passed; no task has the required tag "pay".',
        ),
        (
            "passed*, unreadable",
            {},
            "Incomplete: the only required task passed; the only other task could not be tested; "
            "1 file that could not be read may hide required tasks.",
        ),
        (
            "passed*",
            {"missing_shards": ("2/3", "3/3")},
            "Incomplete: the only required task passed; shards 2/3 and 3/3 are missing.",
        ),
        (
            "passed*",
            {"shard": "1/3"},
            "Incomplete: the only required task passed; this is only shard 1/3.",
        ),
        (
            "passed*",
            {"interrupted": True},
            "Incomplete: the run was interrupted; the only required task passed.",
        ),
        (
            "passed*",
            {"selection": Selection(keyword="cart")},
            "Incomplete: the only required task passed; "
            "only some of the tasks were chosen (-k cart).",
        ),
        (
            "passed*",
            {"selection": Selection(tags=("@smoke",))},
            "Ready: the only required task passed.",
        ),
    ],
)
def test_a_gate_of_tags(specs, fields, sentence):
    assert str(said(*specs.split(", "), **{"gate": SMOKE} | fields)) == sentence


@pytest.mark.parametrize(
    ("others", "gate", "readiness"),
    [
        (["skipped"], Gate(verified=75), "ready"),
        (["unchecked"], Gate(verified=75.1), "incomplete"),
        (["error"], Gate(verified=50), "incomplete"),
        (["failed"], Gate(verified=50), "not_ready"),
        (["failed"], Gate(tags=("smoke",), verified=75), "ready"),
        (["failed"], Gate(tags=("smoke",), verified=76), "not_ready"),
        (["known"], Gate(verified=76), "not_ready"),
    ],
)
def test_a_share_counts_only_passes_that_checked_something(others, gate, readiness):
    assert said("passed*", "passed", "flaky", *others, gate=gate).readiness == readiness


def test_a_share_that_is_just_missed_does_not_read_as_met():
    sentence = str(said(*["passed"] * 2999, "skipped", gate=Gate(verified=100)))
    assert sentence.endswith("99.9% passed with something checked, short of 100%.")


def test_the_verdict_names_what_holds_it_back_with_faults_first():
    ruling = said("skipped*", "failed", "passed*", "failed*", gate=SMOKE)
    assert [each.id for each in ruling.held_by] == ["3.md", "0.md"]


def test_broken_rules_may_have_held_the_tag():
    rules = item("pay/rules.md", "error", kind="setup")
    below = item("pay/a.md", "blocked", steps=(StepResult(number=1),))
    ruling = verdict(run(item("a.md", tags=("smoke",)), rules, below, gate=SMOKE))
    assert ruling.readiness == "incomplete"


def test_a_teardown_counts_only_around_a_required_task():
    def with_teardown(name):
        task = item("shop/cart/a.md", tags=("smoke",))
        return verdict(run(task, item(name, "failed", kind="teardown"), gate=SMOKE)).readiness

    assert with_teardown("shop/teardown.md") == "not_ready"
    assert with_teardown("shop/ca/teardown.md") == "ready"


def test_nothing_required_is_ever_missing_from_a_ready_run():
    words = [*OUTCOMES, *SPECIAL]
    gates = [Gate(), SMOKE, Gate(tags=("smoke",), verified=1)]
    lacks = [{}, {"interrupted": True}, {"shard": "1/2"}, {"missing_shards": ("1/2",)}]
    lacks += [{"selection": one} for one in (Selection(last_failed=True), Selection(paths=("a",)))]
    for word, teardown, gate, lack in product(words, OUTCOMES, gates, lacks):
        ruling = said("passed*", f"{word}*", f"teardown {teardown}", gate=gate, **lack)
        is_met = word in ("passed", "flaky") or (word == "known" and not gate.tags)
        is_whole = teardown in ("passed", "skipped") and not lack
        assert (ruling.readiness == "ready") == (is_met and is_whole), ruling


def test_with_no_gate_the_rule_does_not_speak_of_one():
    rule = verdict(run(item("a.md"))).rule

    assert rule.startswith("To be ready, every task must")
    assert "gate" not in rule
