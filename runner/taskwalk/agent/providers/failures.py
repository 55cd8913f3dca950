"""Tells what kind of failure a call met, and words it for a tester."""

import re
import time
from collections.abc import Mapping
from dataclasses import dataclass
from email.utils import parsedate_to_datetime
from typing import Literal
from urllib.parse import urlsplit

from taskwalk.agent.providers import Endpoint
from taskwalk.agent.providers.content import as_object, as_objects, as_text
from taskwalk.errors import StepError
from taskwalk.secrets import MASK, Secrets

Kind = Literal[
    "key", "quota", "model", "address", "context", "refused", "rate", "down", "unreachable",
    "invalid", "other",
]  # fmt: skip

# Services disagree on the status of these, so their codes and words decide. The first match wins.
_BY_WORDS: tuple[tuple[Kind, str], ...] = (
    (
        "quota",
        r"insufficient[_ ](quota|balance|credit)|credit[_ ]balance|billing_(error|hard_limit)"
        r"|AccountOverdue|SetLimitExceeded|spend(ing)?[_ ]limit|API usage limits"
        r"|usage_limit_exceeded",
    ),
    (
        "context",
        # One that is larger than a minute's tokens comes as a rate limit, which no wait would lift.
        r"context[_ ](length|window|size)|prompt is too long|request[_ ]too[_ ]large"
        r"|maximum context",
    ),
    ("refused", r"policy_violation|bio_policy|invalid_prompt|content_filter|SensitiveContent"),
    (
        "model",
        r"model_not_found|ModelNotOpen|InvalidEndpointOrModel|not_found_error model:"
        r"|(unknown|invalid) model|model\b.{0,80}(not found|does not exist)",
    ),
    ("key", r"invalid_api_key|API key not valid|organization_on_hold"),
    ("rate", r"rate_limit"),
    ("down", r"overloaded|server_error"),
)
_BY_STATUS: dict[int, Kind] = {
    401: "key",
    402: "quota",
    403: "key",
    404: "address",
    405: "address",
    408: "down",
    409: "down",
    413: "context",
    429: "rate",
}
_ABOUT_IMAGES = re.compile(r"image|vision|multi-?modal|content\b.{0,40}\bstring", re.I)
_ABOUT_THESE_IMAGES = re.compile(r"at most [1-9]\d* image|too (?:large|many)", re.I)

_EXPLANATIONS: dict[Kind, str] = {
    "key": 'The service refused the key for {model}. Check {key}, or run "taskwalk configure".',
    "quota": "The account for {model} has no quota or credit left. Add some, or use another key.",
    "model": "The service does not know the model {model}. Check the name in the model setting.",
    "address": "{host} has nothing at the address for {model}. Check the model's name, and "
    "{address}: its path often ends in /v1.",
    "context": "This step is too much for the context of {model}. Split the step, shorten the "
    "rules, or use a model with a larger context.",
    "refused": "The model {model} refused this step. Write the step as literal sentences, or "
    "reword it.",
    "rate": "The service is limiting the calls to {model}. Try later, or raise request_timeout "
    "to wait longer.",
    "down": "The service for {model} has a fault or is overloaded. Try later.",
    "unreachable": "The connection to {host} for {model} failed. Check the network and {address}.",
    "invalid": "{host} sent an empty or unreadable reply for {model}. Check that {address} is the "
    "address of the model's API.",
    "other": "The service rejected the request to {model}. Check that the model can call tools, "
    "and that it takes your settings for images, computer_use and reasoning_effort.",
}
LASTING: dict[Kind, str] = {
    "key": "the model's key was refused earlier in this run",
    "quota": "the model's quota or credit ran out earlier in this run",
    "model": "the service did not know the model earlier in this run",
    "address": "the model was not found at its address earlier in this run",
}
"""The failures that no later call would escape, and how each is recalled."""
_PASSING: tuple[Kind, ...] = ("rate", "down", "unreachable")


@dataclass
class Failure(Exception):
    kind: Kind
    words: str = ""
    """The service's own. They may hold the key."""
    status: int | None = None
    retry_after: float | None = None
    should_retry: bool | None = None
    """The service's own word on that, where it gave one."""

    @property
    def may_pass(self) -> bool:
        return self.kind in _PASSING if self.should_retry is None else self.should_retry

    @property
    def is_about_images(self) -> bool:
        """Whether the model takes none at all."""
        is_so = _ABOUT_IMAGES.search(self.words) and not _ABOUT_THESE_IMAGES.search(self.words)
        return self.kind in ("other", "down", "address") and bool(is_so)


def from_body(body: object, status: int | None = None) -> Failure:
    """`status` is None for an error that came inside a reply or a stream."""
    body = next(iter(as_objects(body)), body)  # Gemini puts it into a list.
    error = as_object(body).get("error") or body
    fields = as_object(error)
    words = as_text(error) or as_text(fields.get("message")) or str(fields.get("detail") or "")
    code = as_object(fields.get("details")).get("error_code") or fields.get("code")
    clues = f"{code} {fields.get('type')} {words}"
    kind = next((kind for kind, way in _BY_WORDS if re.search(way, clues, re.I)), None)
    if status == 401 and kind != "quota":
        kind = "key"
    # A server that is still loading its model, or has lost it, may have it on the next try.
    if kind == "model" and (status or 0) >= 500:
        kind = None
    by_status = _BY_STATUS.get(status or 0, "down" if (status or 0) >= 500 else "other")
    return Failure(kind or by_status, words, status)


def from_exception(error: Exception) -> Failure | None:
    """None for what is not a failure of the service. It goes by names, to fit both SDKs."""
    if isinstance(error, Failure):
        return error
    family = {kind.__name__ for kind in type(error).__mro__}
    if "APIStatusError" in family:
        facts = vars(error)
        failure = from_body(facts.get("body"), facts["response"].status_code)
        headers = facts["response"].headers
        failure.retry_after = _retry_after(headers)
        failure.should_retry = {"true": True, "false": False}.get(headers.get("x-should-retry"))
        return failure
    if family & {"APIConnectionError", "RequestError"}:
        return Failure("unreachable", str(error.__cause__ or error))
    if "APIError" in family:
        return from_body(vars(error).get("body"))
    if family & {"JSONDecodeError", "UnicodeDecodeError"}:
        return Failure("invalid")
    return None


def explain(failure: Failure, endpoint: Endpoint, more: str = "") -> StepError:
    text = _EXPLANATIONS[failure.kind].format(
        model=endpoint,
        host=urlsplit(endpoint.address).netloc.rpartition("@")[2],
        key=endpoint.provider.key_variable,
        address=endpoint.provider.address_variable,
    )
    status = f"HTTP {failure.status}" if failure.status else ""
    detail = ": ".join(filter(None, [status, quoted(failure.words, endpoint)]))
    return StepError(" ".join(filter(None, [text, more, detail and f"({detail})"])))


def quoted(words: str, endpoint: Endpoint) -> str:
    """A service's words on one short line. Some echo the key, whole or with its middle hidden."""
    secrets = Secrets({})
    secrets.add([endpoint.key, urlsplit(endpoint.address).password or ""])
    line = " ".join(secrets.mask(words[:5000]).split())
    line = re.sub(r"\bsk-[\w*.-]+|[\w-]*\*{3,}[\w-]*", MASK, line)
    return line if len(line) <= 300 else line[:300] + "…"


def _retry_after(headers: Mapping[str, str]) -> float | None:
    for name, unit in (("retry-after-ms", 0.001), ("retry-after", 1)):
        if re.fullmatch(r"\d{1,12}(\.\d+)?", value := headers.get(name, "")):
            return float(value) * unit
    try:
        when = parsedate_to_datetime(headers.get("retry-after", ""))
    except (TypeError, ValueError):
        return None
    return max(0, when.timestamp() - time.time())
