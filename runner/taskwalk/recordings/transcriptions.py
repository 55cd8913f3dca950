"""Keeps what a model read in a scanned PDF, as Markdown that a person can put right."""

import hashlib
import re
from dataclasses import dataclass, field
from pathlib import Path

from taskwalk.errors import StepError
from taskwalk.recordings import files

FORMAT = 1

_FIX = "Put it right, or delete the file to transcribe the PDF again."
_ABOUT = "What a model read in a scanned PDF. Put any mistake right here, and commit the file."
_HEAD = re.compile(r"\s*<!--\n(.*?)^-->$", re.DOTALL | re.MULTILINE)
_FACT = re.compile(r"^(format|file|model): *(.*)$", re.MULTILINE)
_PAGE = re.compile(r"^<!-- page ([0-9]{1,6}) -->$", re.MULTILINE)
_MERGE_MARKER = re.compile(r"^(?:<{7}|>{7}) ", re.MULTILINE)


@dataclass
class Stored:
    file: str
    model: str
    pages: dict[int, str] = field(default_factory=dict)


def path_for(cache_dir: Path, pdf: bytes) -> Path:
    """By content, so that a PDF may be moved or renamed, and one that changes is read anew."""
    return cache_dir / "_scans" / f"{hashlib.sha256(pdf).hexdigest()[:20]}.md"


def load(path: Path) -> Stored | None:
    if (text := files.read(path, _FIX)) is None:
        return None
    text = "\n".join(line.rstrip() for line in text.splitlines())
    head = _HEAD.match(text)
    facts = dict(_FACT.findall(head[1])) if head else {}
    version = int(given) if re.fullmatch(r"[0-9]{1,6}", given := facts.get("format", "")) else 0
    if version > FORMAT:
        raise files.NewerFormat(path, version, FORMAT)
    stray, *parts = _PAGE.split(text[head.end() if head else 0 :])
    pages = {int(n): page.strip("\n") for n, page in zip(parts[::2], parts[1::2], strict=True)}
    if not version or stray.strip() or 2 * len(pages) < len(parts) or _MERGE_MARKER.search(text):
        raise StepError(
            f'{path} is damaged. It needs its first comment, and one "<!-- page N -->" above '
            f"each page. {_FIX}"
        )
    return Stored(facts.get("file", ""), facts.get("model", ""), pages)


def as_kept(page: str) -> str:
    """A page as it comes back from the file, so that the first run reads what later ones do."""
    lines = (line.rstrip() for line in page.encode("utf-8", "replace").decode().splitlines())
    own = (f" {line}" if _PAGE.match(line) or _MERGE_MARKER.match(line) else line for line in lines)
    return "\n".join(own).strip("\n")


def save(path: Path, stored: Stored) -> None:
    facts = {"format": str(FORMAT), "file": stored.file, "model": stored.model}
    head = "\n".join(f"{name}: {' '.join(value.split())}" for name, value in facts.items())
    pages = (f"<!-- page {number} -->\n{text}" for number, text in sorted(stored.pages.items()))
    text = "\n\n".join([f"<!--\n{_ABOUT}\n{head}\n-->", *pages])
    files.write(path, f"{text}\n")
