"""What a reader is told about one file, and what it says of how it understood the file."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from taskwalk.plan.declared import Declared
from taskwalk.results.model import Usage
from taskwalk.settings import Settings

OTHER_WAYS = "use the file that the PDF was made from, or run text recognition (OCR) on it"


@dataclass(frozen=True)
class Transcription:
    """What a model read on the scanned pages of a PDF."""

    pages: Mapping[int, str]
    """Markdown, by page number."""
    model: str
    kept_in: str
    """The file that holds it for later runs, if any."""
    usage: Usage
    """What it has just cost. Nothing, where it was kept from an earlier run."""


Transcribe = Callable[[Settings, Path, bytes, Sequence[int]], Transcription]
"""Takes a PDF, its bytes and the numbers of its scanned pages.

Raises `UnreadableFile` with a clause that can follow "this is scanned, and".
"""


@dataclass
class Reading:
    columns: Mapping[str, str] = field(default_factory=dict)
    """The `columns` setting: what a header means, where the team has said so."""
    file: Path = Path()
    root: Path = Path()
    """A reader that follows a reference to another file may not leave this folder."""
    transcribe: Callable[[Path, bytes, Sequence[int]], Transcription] | None = None
    """A `Transcribe`, with the settings of the file's folder."""
    account: list[str] = field(default_factory=list)
    """For `check`: which column became what, and what was passed over and why."""
    front_matter: Declared = field(default_factory=Declared)
    """A document's, kept here so that its `mask` holds even if the rest is refused."""
