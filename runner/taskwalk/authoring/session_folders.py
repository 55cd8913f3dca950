"""The folders in which live screens leave their pictures and logs, for a week."""

import re
import shutil
from contextlib import suppress
from datetime import datetime, timedelta
from pathlib import Path

from taskwalk.results.folder import new_run_folder
from taskwalk.results.workspace import is_plain

SESSIONS = ".sessions"

_KEPT = timedelta(days=7)
_GIVEN_NAME = re.compile(r"\d{4}-\d\d-\d\d_\d\d-\d\d-\d\d(?:_\d+)?")


def new_session_folder(workspace: Path) -> Path:
    """Also removes the old ones. Renaming a folder keeps it."""
    now = datetime.now()
    folder = new_run_folder(workspace / SESSIONS, now).absolute()
    for old in folder.parent.iterdir():
        if _GIVEN_NAME.fullmatch(old.name) and is_plain(old) and old != folder:
            with suppress(OSError):
                used = max(one.stat().st_mtime for one in (old, *old.iterdir()))
                if used < (now - _KEPT).timestamp():
                    shutil.rmtree(old)
    return folder
