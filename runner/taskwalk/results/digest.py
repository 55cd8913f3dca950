"""`history.json`: the little of a run's results that later runs are compared with."""

import hashlib
import json
import os
import zlib
from contextlib import suppress
from pathlib import Path
from typing import Literal

from pydantic import ValidationError

from taskwalk.results.folder import DIGEST, RESULTS
from taskwalk.results.model import FORMAT, Kind, Outcome, Record, RunInfo, RunResult, Usage
from taskwalk.results.versions import refuse_newer_run
from taskwalk.results.workspace import is_plain

State = Outcome | Literal["flaky", "unchecked"]
"""An outcome, with the passes on a retry and those that checked nothing set apart."""

Line = tuple[str, Kind, str, State, float]
"""An item's id, its kind, a fingerprint of its steps, its state and its seconds."""


class Unusable(Exception):
    """Says why, as the end of a sentence."""


class Digest(Record):
    format: int = FORMAT
    run: RunInfo
    usage: Usage
    source: tuple[int, int] | None = None
    """The size and checksum of the `results.json` that this was made from."""
    items: tuple[Line, ...]


# Only these fields are read of a results.json, which is several times faster than all of them.
class _Step(Record):
    action: str = ""
    expected: str = ""


class _Item(Record):
    id: str
    kind: Kind
    outcome: Outcome
    verified: bool = False
    flaky: bool = False
    seconds: float = 0
    steps: tuple[_Step, ...] = ()


class _Results(Record):
    run: RunInfo
    usage: Usage = Usage()
    items: tuple[_Item, ...]


def digest_of(result: RunResult) -> Digest:
    return _digest(_Results.model_validate(result, from_attributes=True))


def stored(digest: Digest, folder: Path) -> bytes:
    """The file's content, once the folder's `results.json` is written."""
    return _dumped(digest, _stamp(folder / RESULTS))


def _dumped(digest: Digest, source: tuple[int, int] | None) -> bytes:
    fields = digest.model_dump() | {"source": source}
    text = json.dumps(fields, ensure_ascii=False, separators=(",", ":"))
    return f"{text}\n".encode(errors="replace")


def read_digest(folder: Path) -> Digest:
    """`results.json` has the last word. Without it, as in a CI cache, the digest stands alone.

    Raises `Unusable` or `NewerFormat`.
    """
    refuse_newer_run(folder)
    source = _stamp(folder / RESULTS)
    try:
        digest = Digest.model_validate_json(_read(folder / DIGEST))
        if source in (None, digest.source):
            return digest
    except (Unusable, ValidationError):
        if source is None:
            raise Unusable(f"its {DIGEST} is damaged") from None
    try:
        digest = _digest(_Results.model_validate_json(_read(folder / RESULTS)))
    except ValidationError:
        raise Unusable(f"its {RESULTS} is damaged") from None
    _keep(_dumped(digest, source), folder)
    return digest


def _read(file: Path) -> bytes:
    try:
        return file.read_bytes()
    except OSError as error:
        raise Unusable(f"its {file.name} can't be read ({error.strerror})") from None


def _keep(content: bytes, folder: Path) -> None:
    """So that the next run need not read the results again. It is no loss if this fails."""
    if not is_plain(folder):
        return
    draft = folder / f".{DIGEST}.{os.getpid()}"
    try:
        draft.write_bytes(content)
        draft.replace(folder / DIGEST)
    except OSError:
        with suppress(OSError):
            draft.unlink()


def _stamp(file: Path) -> tuple[int, int] | None:
    """Not its time, which a copy or a CI cache changes."""
    size = checksum = 0
    try:
        with file.open("rb") as opened:
            while block := opened.read(1 << 18):
                size, checksum = size + len(block), zlib.crc32(block, checksum)
    except OSError:
        return None
    return size, checksum


def _digest(results: _Results) -> Digest:
    lines = [(i.id, i.kind, _fingerprint(i), _state(i), i.seconds) for i in results.items]
    run = results.run.model_copy(update={"warnings": (), "outdated": ()})
    return Digest.model_construct(run=run, usage=results.usage, items=tuple(lines))


def _fingerprint(item: _Item) -> str:
    text = "\0".join(f"{step.action}\0{step.expected}" for step in item.steps)
    return text and hashlib.blake2s(text.encode(errors="replace"), digest_size=6).hexdigest()


def _state(item: _Item) -> State:
    if item.outcome != "passed":
        return item.outcome
    if item.kind == "task" and not item.verified:
        return "unchecked"
    return "flaky" if item.flaky else "passed"
