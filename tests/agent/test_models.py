import subprocess
import sys

import pytest

from agent.model_servers import Fault
from agent.talking import DONE, Talk
from taskwalk.agent.models import Models
from taskwalk.errors import StepError, UsageError
from taskwalk.providers import PROVIDERS, Provider
from taskwalk.settings import Settings


@pytest.mark.parametrize(
    ("model", "environ", "named"),
    [
        (None, {}, None),
        (None, {"ANTHROPIC_API_KEY": " ", "OPENAI_API_KEY": "k"}, None),
        (None, {"ANTHROPIC_API_KEY": "k"}, "anthropic:claude-sonnet-4-6"),
        ("anthropic", {}, "anthropic:claude-sonnet-4-6"),
        ("compatible:qwen3:8b", {"ANTHROPIC_API_KEY": "k"}, "compatible:qwen3:8b"),
    ],
)
def test_the_setting_or_anthropics_key_selects_the_model(model, environ, named):
    assert Models(environ).named(Settings(model=model)) == named


@pytest.mark.parametrize(
    ("model", "advice"),
    [("antropic:x", 'mean "anthropic"'), ("gpt-5.4", '"openai:gpt-5.4"'), ("openai:", "no name")],
)
def test_a_wrong_model_setting_is_wrong_usage(model, advice):
    with pytest.raises(UsageError, match=advice):
        Models({}).named(Settings(model=model))


@pytest.mark.parametrize(
    ("settings", "environ", "reason"),
    [
        ({}, {}, "no model is set up"),
        ({"model": "anthropic"}, {}, "ANTHROPIC_API_KEY is not set"),
        ({}, {"ANTHROPIC_API_KEY": "sk-…"}, "a character that no key has"),
        ({"model": "uitars"}, {"OPENAI_API_KEY": "k"}, "OPENAI_BASE_URL is not set"),
        ({"model": "compatible:x"}, {"OPENAI_BASE_URL": "localhost:1"}, "is not an address"),
        ({"model": "uitars", "images": False}, {"OPENAI_BASE_URL": "http://a.test"}, "screenshots"),
        ({"budget_tokens": 0}, {"ANTHROPIC_API_KEY": "k"}, "budget of 0 tokens is spent"),
        ({"model": "anthropic:new", "budget_usd": 1}, {"ANTHROPIC_API_KEY": "k"}, "budget_tokens"),
    ],
)
def test_what_is_missing_is_named_before_any_call(settings, environ, reason):
    assert reason in Models(environ).why_not(Settings(**settings))


@pytest.mark.parametrize(
    ("budget", "reason"),
    [({"budget_tokens": 2000}, "2,000 tokens is spent"), ({"budget_usd": 0.004}, r"\$0.004 is")],
)
def test_a_budget_spans_conversations_and_is_checked_before_each_call(budget, reason):
    with Talk("anthropic", DONE, **budget) as talk:
        talk.send()
        talk.begin()
        talk.send()
        with pytest.raises(StepError, match=reason):
            talk.send()

    assert len(talk.requests) == 2


def test_a_budget_binds_a_server_that_counts_no_tokens():
    answer = Fault(body={"choices": [{"message": {"content": "Hm."}}]})
    with Talk("compatible", answer, budget_tokens=1000) as talk:
        talk.send()

    assert "is spent" in talk.why_not()


@pytest.mark.parametrize(
    ("provider", "name", "dollars"),
    [
        ("anthropic", "claude-sonnet-4-6", (300 * 3 + 600 * 0.3 + 100 * 3.75 + 50 * 15) / 1e6),
        ("openai", "gpt-5.4", (400 * 2.5 + 600 * 0.25 + 50 * 15) / 1e6),
        ("compatible", "gpt-5.4", None),
    ],
)
def test_cached_tokens_are_priced_as_such_and_your_own_server_has_no_price(provider, name, dollars):
    with Talk(provider, DONE, name=name) as talk:
        talk.send()

    assert talk.spent[0].cost_usd == pytest.approx(dollars)


@pytest.mark.parametrize(
    ("fault", "others_stop"), [(Fault(404, code="model_not_found"), False), (Fault(401), True)]
)
def test_an_unknown_name_stops_one_model_and_a_refused_key_its_provider(fault, others_stop):
    with Talk("openai", fault) as talk, pytest.raises(StepError):
        talk.send()

    assert bool(talk.models.why_not(Settings(model="openai:another"))) == others_stop


def test_choosing_a_model_imports_no_sdk():
    script = (
        "import sys, taskwalk.cli; from taskwalk.agent.models import Models, Settings;"
        "assert not Models({'ANTHROPIC_API_KEY': 'k'}).why_not(Settings(budget_usd=1));"
        "assert not {'anthropic', 'openai'} & set(sys.modules)"
    )
    subprocess.run([sys.executable, "-c", script], check=True)


NEW_PROVIDER = """
from taskwalk.agent.conversation import Call, Reply
from taskwalk.agent.providers.prices import Tokens

class Conversation:
    def __init__(self, connection, brief):
        self.connection, self.brief = connection, brief

    def send(self, view, results=()):
        self.connection.call({"said": view.text}, lambda *_: {}, lambda _: Tokens(7, 1))
        given = {"proves": True, "faithful": True, "same_actions": True, "same_checks": True}
        return Reply(calls=(Call("1", self.brief.closing, given),))

begin = Conversation
"""


def test_a_provider_is_one_file_and_one_row(paper, monkeypatch):
    paper.project.write({"/acme.py": NEW_PROVIDER, "a.txt": 'Dawdle\nExpected: "Shop" is shown'})
    row = Provider("acme", "Acme", "ACME_API_KEY", "ACME_BASE_URL", "https://acme.test")
    monkeypatch.setitem(PROVIDERS, "acme", row)
    monkeypatch.syspath_prepend(paper.project.folder)
    monkeypatch.setenv("ACME_API_KEY", "key")

    item = paper.run(model="acme:one")["a"]

    assert (item.outcome, item.usage.model_calls, item.usage.input_tokens) == ("passed", 2, 14)
