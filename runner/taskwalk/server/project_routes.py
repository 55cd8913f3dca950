"""The routes that only read: the tree of tasks, past runs, and their files."""

import hmac
import os
from contextlib import suppress
from functools import lru_cache
from pathlib import Path
from typing import Annotated

from fastapi import APIRouter, HTTPException, Query
from fastapi.responses import FileResponse
from pydantic import BaseModel

from taskwalk.plan.model import Folder
from taskwalk.results.folder import JOURNAL, RESULTS
from taskwalk.results.model import FORMAT, RunInfo, RunVerdict
from taskwalk.results.workspace import entries
from taskwalk.running.masking import presentable
from taskwalk.server import bodies
from taskwalk.server.office import Office, TheOffice
from taskwalk.server.orders import Order, shown
from taskwalk.server.paths import confined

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


@router.get("/tasks", responses=bodies.problems(422))
def tasks(office: TheOffice) -> bodies.Tree:
    """The project's tasks, setups and teardowns, as they are now."""
    if not office.root.is_dir():
        return bodies.Tree(folders=[], warnings=[])
    plan = office.plan(Order(kind="run"))
    tree = bodies.Tree(
        folders=[_folder(root, office) for root in plan.roots],
        warnings=[f"{one.file}: {one.message}" for one in plan.warnings],
    )
    return presentable(tree, office.secrets_in(plan))


def _folder(folder: Folder, office: Office) -> bodies.Folder:
    path = office.root / folder.id
    items = [
        bodies.Item(
            id=task.id,
            kind=task.kind,
            title=task.title,
            path=shown(task.file, office.place),
            platform=task.settings.platform,
            tags=list(task.settings.tags),
            steps=len(task.steps),
            skip=task.skip,
            problem=task.problem,
        )
        for task in (*folder.setups, *folder.tasks, *folder.teardowns)
    ]
    inner = [_folder(one, office) for one in folder.folders]
    return bodies.Folder(name=path.name, path=shown(path, office.place), items=items, folders=inner)


class _Head(BaseModel):
    format: int
    run: RunInfo
    verdict: RunVerdict | None = None
    counts: dict[str, int]


@lru_cache(maxsize=1000)
def _head(file: Path, _changed: int) -> _Head:
    head = _Head.model_validate_json(file.read_bytes())
    return head.model_copy(update={"run": head.run.model_copy(update={"warnings": ()})})


@router.get("/runs")
def runs(
    office: TheOffice, limit: Annotated[int, Query(ge=1, le=1000)] = 50
) -> list[bodies.PastRun]:
    """The workspace's runs that have ended, the newest first."""
    found = []
    for entry in entries(office.workspace)[:limit]:
        name, file = entry.folder.name, entry.folder / RESULTS
        with suppress(OSError, ValueError):
            if (head := _head(file, file.stat().st_mtime_ns)).format <= FORMAT:
                past = bodies.PastRun(
                    run=name,
                    started=head.run.started,
                    seconds=head.run.seconds,
                    interrupted=head.run.interrupted,
                    counts=head.counts,
                    verdict=head.verdict,
                    files=f"{office.files}{name}/",
                )
                found.append(past)
    return found


@router.get("/runs/{run}", responses=bodies.problems(403, 404))
def results(run: str, office: TheOffice) -> FileResponse:
    """A run's `results.json`."""
    return _file(office, run, RESULTS)


@router.get("/files/{key}/{run}/{name:path}", include_in_schema=False)
def file(key: str, run: str, name: str, office: TheOffice) -> FileResponse:
    if not hmac.compare_digest(key.encode(errors="replace"), office.key.encode()):
        raise HTTPException(404, "This link is from before the server was last started.")
    return _file(office, run, name or "index.html")


def _file(office: Office, run: str, name: str) -> FileResponse:
    folder = confined(office.workspace, run)
    path = confined(folder, name)
    is_run = any(os.path.lexists(folder / one) for one in (JOURNAL, RESULTS))
    if not (is_run and os.path.isfile(path)):  # noqa: PTH113 (`Path.is_file` raises on long names)
        raise HTTPException(404, "There is no such run or file.")
    # Tools write into the tasks' folders, and nothing from there is run as a script.
    types = _TYPES | ({".js": "text/javascript"} if path.parent == folder else {})
    kind = types.get(path.suffix.lower(), "application/octet-stream")
    headers = {"Content-Security-Policy": _SANDBOX, "Cache-Control": "private, no-cache"}
    return FileResponse(path, media_type=kind, headers=headers)
