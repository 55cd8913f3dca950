"""Names the files of recordings, so that one checkout works on Windows, macOS and Linux."""

import hashlib
import re
import unicodedata
from pathlib import Path

SUFFIX = ".yaml"
PROPOSAL_SUFFIX = ".healed.yaml"

_LONGEST_NAME_BYTES = 100
_LONGEST_CASE_BYTES = 48
"""A case may be named by a long title, and Windows takes 260 characters for a whole path."""
_UNSAFE = re.compile(r'[\x00-\x1f\x7f-\x9f<>:"/\\|?*\ud800-\udfff]')
_DEVICE = re.compile(r"(?:con|prn|aux|nul|conin\$|conout\$|(?:com|lpt)[\d¹²³]) *(?:\.|$)", re.I)
_OWN_ENDING = re.compile(r"(?:\.healed|\.yaml|~[0-9a-f]{10})$", re.I)


def path_for(cache_dir: Path, task_file: str, case: str) -> Path:
    """`shop/cart.md.yaml`, or `shop/cart.csv/TC-2.yaml` for one case of several."""
    # A Mac may spell an accented letter as two characters, where git and other systems have one.
    task_file, case = (unicodedata.normalize("NFC", one) for one in (task_file, case))
    names = [safe(part) for part in task_file.split("/")]
    if case:
        # Many disks take "TC-2" and "tc-2" for one name, so only capitals go unmarked.
        plain = _is_safe(case) and case.isascii() and case == case.upper()
        is_short = len(case) <= _LONGEST_CASE_BYTES
        names.append(case if plain and is_short else _marked(case, _LONGEST_CASE_BYTES))
    return cache_dir.joinpath(*names[:-1], names[-1] + SUFFIX)


def proposal_for(recording: Path) -> Path:
    return recording.with_name(recording.name.removesuffix(SUFFIX) + PROPOSAL_SUFFIX)


def recording_for(proposal: Path) -> Path:
    return proposal.with_name(proposal.name.removesuffix(PROPOSAL_SUFFIX) + SUFFIX)


def safe(name: str) -> str:
    return name if _is_safe(name) else _marked(name)


def _is_safe(name: str) -> bool:
    return bool(name) and name == _readable(name) and not _OWN_ENDING.search(name)


def _readable(name: str, most: int = _LONGEST_NAME_BYTES) -> str:
    name = _UNSAFE.sub("_", name).encode()[:most].decode(errors="ignore")
    name = name.strip(". ")
    return f"_{name}" if _DEVICE.match(name) else name


def _marked(name: str, most: int = _LONGEST_NAME_BYTES) -> str:
    """The digest keeps apart the names that would otherwise become the same."""
    digest = hashlib.sha256(name.encode("utf-8", "surrogatepass")).hexdigest()
    return f"{_readable(name, most) or '_'}~{digest[:10]}"
