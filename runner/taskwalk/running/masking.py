"""Makes what leaves the runner fit to be stored and shown: secrets masked, long texts cut."""

from collections.abc import Iterator
from typing import Any, TypeVar, cast

from pydantic import BaseModel

from taskwalk.errors import UsageError
from taskwalk.plan.model import Plan
from taskwalk.running.values import texts_of
from taskwalk.secrets import Secrets

T = TypeVar("T")

# These are taskwalk's own words and paths. A short secret must not rewrite them.
_OWN = frozenset(
    {"event", "id", "kind", "outcome", "how", "started", "taskwalk_version"}
    | {"report", "screenshot", "files", "trace", "video", "frames", "debug_files", "log"}
    | {"continues", "outdated", "paths", "root", "platform", "missing_shards"}
    | {"worker", "shard", "unique", "plan_fingerprint"}
)
_LONGEST = {"observed": 400, "reason": 900, "notes": 900, "value": 2000, "model_comment": 600}
_LONGEST |= {"console_errors": 300, "failed_requests": 300}


def secrets_of(plan: Plan, secrets: Secrets) -> Secrets:
    secrets.add_named_in(set(_texts(plan)))
    secrets.add({value for task in plan.items() for value in task.settings.mask})
    logins = {task.settings.basic_auth or "" for task in plan.items()}
    secrets.add(login.partition(":")[2] for login in logins if "${" not in login)
    if secrets and (task := next((t for t in plan.items() if t.settings.trace != "off"), None)):
        raise UsageError(
            f"A trace of {task.id} would hold what is typed and sent, and this run has secrets. "
            'Turn "trace" off, or give the password of a test account as a plain variable.'
        )
    return secrets


def _texts(plan: Plan) -> Iterator[str]:
    for task in plan.items():
        settings = task.settings
        yield from (*texts_of(task), *settings.mask, settings.url or "", settings.basic_auth or "")
    for phrases in {id(task.phrases): task.phrases for task in plan.items()}.values():
        yield from (text for phrase in phrases for step in phrase.steps for text in step)


def presentable(value: T, secrets: Secrets, field: str = "") -> T:
    shown: Any = value
    if isinstance(value, str):
        shown = value.encode("utf-8", "replace").decode()
        # Cut only after masking: half a secret would no longer be recognised.
        shown = shown if field in _OWN else _cut(secrets.mask(shown), _LONGEST.get(field))
    elif isinstance(value, tuple | list):
        shown = type(value)(presentable(one, secrets, field) for one in value)
    elif isinstance(value, dict):
        shown = {presentable(key, secrets): presentable(one, secrets) for key, one in value.items()}
    elif isinstance(value, BaseModel):
        shown = value.model_copy(update={key: presentable(one, secrets, key) for key, one in value})
    return cast("T", shown)


def _cut(text: str, longest: int | None) -> str:
    if longest is None or len(text) <= longest:
        return text
    return f"{text[: longest * 2 // 3]} … {text[-(longest // 3) :]}"
