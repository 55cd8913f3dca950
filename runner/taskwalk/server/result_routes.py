"""The routes that give a run's results and its files."""

import hmac
import os

from fastapi import APIRouter, HTTPException
from fastapi.responses import FileResponse

from taskwalk.results.folder import JOURNAL, RESULTS
from taskwalk.server import bodies
from taskwalk.server.paths import confined
from taskwalk.server.service import Service, TheService

router = APIRouter()

# A report has an origin of its own, runs only its run's script, and can call nobody.
_SANDBOX = (
    "sandbox allow-scripts allow-popups allow-popups-to-escape-sandbox allow-downloads "
    "allow-modals; default-src 'none'; img-src 'self' data:; media-src 'self'; "
    "style-src 'self' 'unsafe-inline'; script-src 'self'; form-action 'none'; base-uri 'none'"
)
# Not the system's table, which on Windows is whatever programs have left in the registry.
_TYPES = {
    ".html": "text/html",
    ".css": "text/css",
    ".json": "application/json",
    ".png": "image/png",
    ".jpg": "image/jpeg",
    ".mp4": "video/mp4",
    ".webm": "video/webm",
    **dict.fromkeys((".md", ".log", ".txt", ".jsonl", ".xml", ".csv"), "text/plain"),
}


@router.get("/runs/{run}", response_model=dict[str, object], responses=bodies.problems(404))
def results(run: str, service: TheService) -> FileResponse:
    """A run's `results.json`, once the run has ended."""
    return _file(service, run, RESULTS)


# Clients are given the address of a run's files, and never put it together.
@router.get("/files/{key}/{run}/{name:path}", include_in_schema=False)
def file(key: str, run: str, name: str, service: TheService) -> FileResponse:
    if not hmac.compare_digest(key.encode(errors="replace"), service.key.encode()):
        raise HTTPException(404, "This link is from before the server was last started.")
    return _file(service, run, name or "index.html")


def _file(service: Service, run: str, name: str) -> FileResponse:
    folder = confined(service.workspace, run)
    path = confined(folder, name)
    is_run = any(os.path.lexists(folder / one) for one in (JOURNAL, RESULTS))
    if not (is_run and os.path.isfile(path)):  # noqa: PTH113 (`Path.is_file` raises on long names)
        raise HTTPException(404, "There is no such run or file.")
    # Tools write into the tasks' folders, and nothing from there is run as a script.
    types = _TYPES | ({".js": "text/javascript"} if path.parent == folder else {})
    kind = types.get(path.suffix.lower(), "application/octet-stream")
    headers = {"Content-Security-Policy": _SANDBOX, "Cache-Control": "private, no-cache"}
    return FileResponse(path, media_type=kind, headers=headers)
