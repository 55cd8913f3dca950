"""What holds for every provider, through its real SDK."""

import os
import signal
import sys

import pytest
from PIL import Image

from agent.model_servers import KEY, PROVIDERS, Computer, Fault
from agent.talking import DONE, JUDGING, SCREEN, Talk
from taskwalk.agent.conversation import Brief, Result, ToolSpec
from taskwalk.agent.providers import connection
from taskwalk.errors import StepError

pytestmark = pytest.mark.parametrize("provider", PROVIDERS)

SPEND_LIMIT = {"error_code": "enforced_spend_limit_reached"}


@pytest.fixture(autouse=True)
def short_pauses(monkeypatch):
    monkeypatch.setattr(connection, "PAUSES", (0.001, 0.001))


def test_several_calls_in_a_reply_are_all_answered_in_the_next_turn(provider):
    first = [("act", {"actions": [{"do": "click", "n": 3}]}), ("note", {"text": 'it\'s "é"\n'})]
    with Talk(provider, first, "Thinking aloud.", DONE) as talk:
        replies = [talk.send("First screen"), talk.send("Second screen"), talk.send("Third")]

    assert [(call.name, call.arguments) for call in replies[0].calls] == first
    assert (replies[1].text, replies[1].calls) == ("Thinking aloud.", ())
    assert [(call.name, call.arguments) for call in replies[2].calls] == DONE
    second = talk.requests[1]
    assert second.system.startswith("You test apps.")
    assert second.tools == ["act", "note", "done"]
    assert all(part in second.text for part in ("act went well", "note went well", "Second screen"))
    assert "First screen" in second.all_text
    assert "First screen" not in second.text
    assert [(use.model_calls, use.input_tokens, use.output_tokens) for use in talk.spent] == [
        (1, 1000, 50)
    ] * 3
    assert talk.requests[2].images == (3 if provider == "anthropic" else 1)


@pytest.mark.parametrize("failed", [False, True])
def test_a_tools_large_image_and_awkward_text_are_sent_in_a_form_that_is_taken(provider, failed):
    with Talk(provider, [("note", {})], DONE) as talk:
        [call] = talk.send().calls
        talk.send("half \ud83d", [Result(call, "", failed, (Image.new("RGBA", (4000, 100)),))])

    assert (1568, 39) in talk.requests[1].sizes


@pytest.mark.parametrize(
    ("fault", "explained", "recalled"),
    [
        (Fault(401), "_API_KEY", "key was refused"),
        (Fault(403, message="Key sk-test-****cdef has no access"), "_API_KEY", "key was refused"),
        (Fault(quota=True), "no quota or credit", "ran out"),
        (Fault(429, code="organization_usage_limit_exceeded"), "no quota or credit", "ran out"),
        (Fault(429, code="credit_balance_exhausted"), "no quota or credit", "ran out"),
        (Fault(429, code="rate_limit_error", details=SPEND_LIMIT), "no quota", "ran out"),
        (Fault(404, code="not_found_error", message="model: x"), "Check the name", "did not know"),
        (Fault(404, code="model_not_found"), "Check the name", "did not know"),
        (Fault(404, message="Not Found"), "_BASE_URL", "not found at its address"),
    ],
)
def test_a_lasting_failure_is_explained_once_and_ends_the_calls(
    provider, fault, explained, recalled
):
    with Talk(provider, fault, DONE) as talk:
        with pytest.raises(StepError, match=explained) as first:
            talk.send()
        with pytest.raises(StepError, match=recalled):
            talk.send()
        with pytest.raises(StepError, match=recalled):
            talk.begin()

    assert recalled in talk.why_not()
    assert KEY[-4:] not in str(first.value)
    assert (len(talk.requests), talk.spent) == (1, [])


@pytest.mark.parametrize("wait", ["3600", "Fri, 01 Jan 2100 00:00:00 GMT"])
def test_a_long_retry_after_fails_this_call_and_not_the_next(provider, wait):
    with Talk(provider, Fault(429, {"Retry-After": wait}), DONE) as talk:
        with pytest.raises(StepError, match="asks for a wait of"):
            talk.send()
        assert (len(talk.requests), talk.why_not()) == (1, "")
        assert talk.send().calls[0].name == "done"


def test_rate_limits_and_faults_are_retried_and_paid_for_once(provider):
    limited = Fault(429, {"Retry-After": "0"})
    with Talk(provider, Fault(500), Fault(529), limited, limited, DONE) as talk:
        assert talk.send().calls[0].name == "done"

    assert (len(talk.requests), len(talk.spent)) == (5, 1)


def test_a_fault_that_stays_is_given_up_on_without_the_sdks_own_retries(provider):
    with Talk(provider, Fault(500)) as talk, pytest.raises(StepError, match="HTTP 500") as error:
        talk.send()

    assert (len(talk.requests), talk.why_not()) == (3, "")
    assert KEY not in str(error.value)


def test_a_connection_that_drops_is_retried_and_then_names_the_address(provider):
    def drop(seen):
        raise ConnectionResetError

    with Talk(provider) as talk, pytest.raises(StepError, match=r"127\.0\.0\.1.*_BASE_URL"):
        talk.answer = drop
        talk.send()

    assert len(talk.requests) == 3


@pytest.mark.parametrize("fault", [Fault(hang=True), Fault(trickle=True)])
def test_a_reply_that_never_ends_meets_the_deadline(provider, fault):
    with (
        Talk(provider, fault, request_timeout=0.3) as talk,
        pytest.raises(StepError, match=r"within 0\.3 seconds"),
    ):
        talk.send()


@pytest.mark.skipif(os.name == "nt", reason="needs SIGUSR1")
@pytest.mark.parametrize("fault", [Fault(hang=True), Fault(429, {"Retry-After": "100"})])
def test_a_signal_ends_the_wait(provider, fault):
    class Stop(Exception):
        pass

    def stop(*_):
        raise Stop

    before = signal.signal(signal.SIGUSR1, stop)
    try:
        with Talk(provider) as talk, pytest.raises(Stop):
            talk.answer = lambda seen: os.kill(os.getpid(), signal.SIGUSR1) or fault
            talk.send()
    finally:
        signal.signal(signal.SIGUSR1, before)


def test_a_cut_off_reply_has_no_calls_and_the_conversation_goes_on(provider):
    with Talk(provider, Fault(cut_off=True), "", DONE) as talk:
        cut, empty, last = talk.send(), talk.send(), talk.send()

    assert (cut.cut_off, cut.calls) == (True, ())
    assert (empty.text, empty.calls) == ("", ())
    assert (last.calls[0].name, len(talk.spent)) == ("done", 3)


@pytest.mark.parametrize(
    "body", ["", "<html>", "[]", "null", "{}", '{"choices": [1], "content": 1, "output": 1}']
)
def test_an_invalid_reply_is_an_error_that_leaves_the_history_valid(provider, body):
    with Talk(provider, [("note", {})], Fault(invalid=body), DONE) as talk:
        talk.send()
        with pytest.raises(StepError, match="empty or unreadable"):
            talk.send()
        assert talk.send().calls[0].name == "done"


def test_a_refusal_is_an_error_and_is_paid_for(provider):
    with Talk(provider, Fault(refusal=True)) as talk, pytest.raises(StepError, match="refused"):
        talk.send()

    assert (len(talk.spent), talk.why_not()) == (1, "")


@pytest.mark.parametrize(
    ("fault", "says"),
    [
        (Fault(400, message="prompt is too long: 210000 tokens"), "Split the step"),
        (Fault(429, code="rate_limit_exceeded", message="Request too large"), "Split the step"),
        (Fault(403, code="misalignment_policy_violation"), "refused this step"),
        (Fault(400, message="At most 1 image(s) may be provided"), "At most 1 image"),
        (Fault(503, {"x-should-retry": "false"}, "The model was not found"), "Try later"),
    ],
)
def test_what_no_second_try_would_mend_is_an_error_for_this_step_only(provider, fault, says):
    with Talk(provider, fault) as talk, pytest.raises(StepError, match=says):
        talk.send()

    assert (len(talk.requests), talk.why_not()) == (1, "")


def test_arguments_that_cannot_be_read_are_a_problem_that_the_model_is_told(provider):
    with Talk(provider, [("note", '{"text": ')], DONE) as talk:
        [call] = talk.send().calls
        talk.send()

    assert call.problem
    assert call.problem in talk.requests[1].text


def test_an_unknown_tool_is_passed_on_for_the_agent_to_refuse(provider):
    with Talk(provider, [("launch", {"now": True})]) as talk:
        [call] = talk.send().calls

    assert (call.name, call.arguments) == ("launch", {"now": True})


def test_computer_use_becomes_calls_of_the_act_tool_in_the_screenshots_pixels(provider):
    script = [Computer(click=(640, 200)), Computer(type="Ada"), Computer(key="Ctrl+S")]
    with Talk(provider, script, DONE, computer_use=True) as talk:
        calls = talk.send().calls
        talk.send()

    assert [(call.name, call.arguments["actions"]) for call in calls] == [
        ("act", [{"do": "click", "x": 640, "y": 200}]),
        ("act", [{"do": "type", "text": "Ada"}]),
        ("act", [{"do": "press", "text": "Ctrl+S"}]),
    ]
    assert "act went well" in talk.requests[1].text
    assert talk.requests[1].sizes[-1] == SCREEN.size


def test_no_way_to_touch_the_screen_is_offered_to_a_judge(provider):
    with Talk(provider, "Fine.", brief=JUDGING, computer_use=True) as talk:
        talk.send()

    assert talk.requests[0].tools == ["state_checks"]


def test_the_processs_own_key_is_not_used(provider, monkeypatch):
    monkeypatch.setenv("ANTHROPIC_API_KEY", "another")
    monkeypatch.setenv("OPENAI_API_KEY", "another")
    with Talk(provider, DONE) as talk:
        assert talk.send().calls


def test_a_schema_is_sent_in_a_form_that_the_service_takes(provider):
    properties = {"tags": {"type": "array"}, "pattern": {"type": "string", "pattern": r"\S"}}
    schema = {"type": "object", "properties": properties, "anyOf": [{"required": ["tags"]}]}
    with Talk(provider, "Fine.", brief=Brief("Hi.", [ToolSpec("seed", "", schema)], "")) as talk:
        talk.send()

    assert (talk.rejected, talk.requests[0].tools) == ([], ["seed"])
    assert "pattern" in str(talk.requests[0].raw)


def test_a_base_url_may_hold_the_path_and_a_server_on_this_machine_gets_no_proxy(
    provider, monkeypatch, app
):
    for name in ("http_proxy", "HTTP_PROXY"):
        monkeypatch.setenv(name, app.url)
    for name in ("no_proxy", "NO_PROXY"):
        monkeypatch.setenv(name, "")
    with Talk(provider, DONE) as talk:
        name = next(name for name in talk.env if name.endswith("URL"))
        talk.env[name] = talk.env[name].removesuffix("/v1") + talk.format.path
        assert talk.send().calls

    assert app.asked == []


@pytest.mark.parametrize("proxy", ["socks5://", "socks://"])
def test_a_proxy_that_cannot_be_used_is_explained(provider, monkeypatch, proxy):
    monkeypatch.setitem(sys.modules, "socksio", None)
    monkeypatch.setenv("all_proxy", f"{proxy}me:hunter2@proxy.test:1")
    monkeypatch.setenv("no_proxy", "")
    with Talk(provider) as talk, pytest.raises(StepError, match=r"socksio|ALL_PROXY") as error:
        talk.env |= {name: "http://model.test/" for name in talk.env if name.endswith("URL")}
        talk.begin()

    assert "hunter2" not in str(error.value)
