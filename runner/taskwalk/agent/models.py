"""Chooses the model for a task, and keeps one run's account: budgets, and what was refused."""

import importlib
import threading
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from urllib.parse import urlsplit

from taskwalk.agent.conversation import Brief, Conversation
from taskwalk.agent.providers import Endpoint, endpoint_for
from taskwalk.agent.providers.connection import Connection
from taskwalk.agent.providers.failures import LASTING, Kind
from taskwalk.agent.providers.prices import Tokens, cost
from taskwalk.errors import StepError
from taskwalk.providers import PROVIDERS
from taskwalk.results.model import Usage
from taskwalk.settings import Settings

_DEFAULT = "anthropic"

Spend = Callable[[int, float], tuple[int, float]]
"""Adds tokens and dollars to the run's account, and gives its totals."""


def forbids_model(settings: Settings) -> bool:
    return settings.engine == "literal" or settings.cache_strategy == "execute"


class Models:
    """One for a run."""

    def __init__(self, environ: Mapping[str, str], spend: Spend | None = None) -> None:
        """A worker is given the runner's `spend`, so that budgets hold for the whole run."""
        self._environ = environ
        self._tokens, self._dollars, self._lock = 0, 0.0, threading.Lock()
        self._ledger = _Ledger(spend or self.spend)

    def spend(self, tokens: int, dollars: float) -> tuple[int, float]:
        with self._lock:
            self._tokens += tokens
            self._dollars += dollars
            return self._tokens, self._dollars

    def named(self, settings: Settings) -> str | None:
        """The model as `provider:name`, or None where none is set up."""
        account = self._account(settings)
        return str(account.endpoint) if account else None

    def why_not(self, settings: Settings) -> str:
        """A clause that says why no call may be made now, or nothing."""
        account = self._account(settings)
        return account.why_not() if account else "no model is set up"

    def sees_images(self, settings: Settings) -> bool:
        account = self._account(settings)
        return account is not None and account.sees_images()

    def begin(
        self, settings: Settings, brief: Brief, spent: Callable[[Usage], None]
    ) -> Conversation:
        """`spent` is called for every call that the service answered."""
        account = self._account(settings, spent)
        if account is None or account.why_not():
            raise StepError(f"The model can't be called: {self.why_not(settings)}.")
        provider = importlib.import_module(account.endpoint.provider.module)
        conversation: Conversation = provider.begin(
            Connection(account.endpoint, settings, account), brief
        )
        return conversation

    def _account(
        self, settings: Settings, spent: Callable[[Usage], None] = lambda usage: None
    ) -> "_Account | None":
        has_key = self._environ.get(PROVIDERS[_DEFAULT].key_variable, "").strip()
        name = (settings.model or "").strip() or (_DEFAULT if has_key else "")
        if not name:
            return None
        return _Account(endpoint_for(name, self._environ), settings, self._ledger, spent)


@dataclass
class _Ledger:
    spend: Spend
    stopped: dict[str, str] = field(default_factory=dict)
    """Why, by the model or by a whole provider."""
    blind: set[Endpoint] = field(default_factory=set)


@dataclass(frozen=True)
class _Account:
    """The ledger, as it bears on one model under one task's settings."""

    endpoint: Endpoint
    settings: Settings
    ledger: _Ledger
    spent: Callable[[Usage], None]

    def why_not(self) -> str:
        return (
            self._not_set_up()
            or self.ledger.stopped.get(self.endpoint.provider_name)
            or self.ledger.stopped.get(str(self.endpoint))
            or self._over_budget()
        )

    def sees_images(self) -> bool:
        return self.settings.images and self.endpoint not in self.ledger.blind

    def takes_no_images(self) -> None:
        self.ledger.blind.add(self.endpoint)

    def stop(self, kind: Kind) -> None:
        whole = kind in ("key", "quota")
        name = self.endpoint.provider_name if whole else str(self.endpoint)
        self.ledger.stopped[name] = LASTING[kind]

    def spend(self, tokens: Tokens, *, estimated: bool) -> None:
        dollars = cost(self.endpoint, tokens)
        self.ledger.spend(tokens.input + tokens.output, dollars or 0)
        # An estimate is good enough for a budget, but not for a report.
        self.spent(
            Usage(model_calls=1, cost_usd=None)
            if estimated
            else Usage(
                model_calls=1,
                input_tokens=tokens.input,
                output_tokens=tokens.output,
                cost_usd=dollars,
            )
        )

    def _not_set_up(self) -> str:
        endpoint, provider = self.endpoint, self.endpoint.provider
        if provider.own_address and not endpoint.key:
            return f"{provider.key_variable} is not set"
        # The HTTP library would quote such a key in its error.
        if not (endpoint.key.isascii() and endpoint.key.isprintable()):
            return f"{provider.key_variable} holds a character that no key has"
        if not endpoint.address:
            return f"{provider.address_variable} is not set"
        if not is_address(endpoint.address):
            return f"{provider.address_variable} is not an address such as https://HOST/v1"
        if provider.needs_images and not self.settings.images:
            return f"{endpoint} works from screenshots, and the images setting is off"
        return ""

    def _over_budget(self) -> str:
        tokens, dollars = self.settings.budget_tokens, self.settings.budget_usd
        if tokens is None and dollars is None:
            return ""
        spent_tokens, spent_dollars = self.ledger.spend(0, 0)
        if tokens is not None and spent_tokens >= tokens:
            return f"the run's budget of {tokens:,} tokens is spent"
        if dollars is not None and spent_dollars >= dollars:
            return f"the run's budget of ${dollars:,g} is spent"
        if dollars is not None and cost(self.endpoint, Tokens(1, 1)) is None:
            return (
                f"the price of {self.endpoint} is not known, so budget_usd can't be kept "
                "(set budget_tokens instead)"
            )
        return ""


def is_address(text: str) -> bool:
    try:
        parts = urlsplit(text)
        named = bool(parts.hostname) and parts.port != 0
    except ValueError:
        return False
    return named and parts.scheme in ("http", "https") and text.isprintable() and " " not in text
