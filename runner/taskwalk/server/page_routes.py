"""What only the web page asks for: the tree of tasks, past runs, and texts in its language."""

import logging
from contextlib import suppress
from functools import lru_cache
from pathlib import Path
from typing import Annotated

from fastapi import APIRouter, Header, HTTPException, Query
from pydantic import BaseModel, Field

from taskwalk.plan.model import Folder
from taskwalk.reports.verdict import verdict
from taskwalk.results.folder import RESULTS
from taskwalk.results.model import Kind, RunInfo, RunResult, RunVerdict
from taskwalk.results.versions import NewerFormat, refuse_newer
from taskwalk.results.workspace import entries
from taskwalk.retelling import retold
from taskwalk.running.masking import presentable
from taskwalk.server.orders import Order, shown
from taskwalk.server.paths import confined
from taskwalk.server.service import Service, TheService
from taskwalk.translation import accepted, language, speaking

log = logging.getLogger(__name__)
router = APIRouter()


class Item(BaseModel):
    id: str
    kind: Kind
    title: str
    path: str
    platform: str
    tags: list[str]
    steps: int
    skip: str
    problem: str


class Branch(BaseModel):
    name: str
    path: str
    items: list[Item]
    folders: list["Branch"]


class Tree(BaseModel):
    folders: list[Branch]
    warnings: list[str]


class PastRun(BaseModel):
    run: str
    started: str
    seconds: float
    interrupted: bool
    counts: dict[str, int]
    verdict: RunVerdict | None
    files: str


@router.get("/tasks")
def tasks(service: TheService) -> Tree:
    """The project's tasks, setups and teardowns, as they are now."""
    if not service.root.is_dir():
        return Tree(folders=[], warnings=[])
    plan = service.plan(Order(kind="run"))
    tree = Tree(
        folders=[_folder(root, service) for root in plan.roots],
        warnings=[f"{one.file}: {one.message}" for one in plan.warnings],
    )
    return presentable(tree, service.secrets_in(plan))


def _folder(folder: Folder, service: Service) -> Branch:
    path = service.root / folder.id
    items = [
        Item(
            id=task.id,
            kind=task.kind,
            title=task.title,
            path=shown(task.file, service.place),
            platform=task.settings.platform,
            tags=list(task.settings.tags),
            steps=len(task.steps),
            skip=task.skip,
            problem=task.problem,
        )
        for task in (*folder.setups, *folder.tasks, *folder.teardowns)
    ]
    inner = [_folder(one, service) for one in folder.folders]
    return Branch(name=path.name, path=shown(path, service.place), items=items, folders=inner)


class _Head(BaseModel):
    run: RunInfo
    verdict: RunVerdict | None = None
    counts: dict[str, int]


@lru_cache(maxsize=1000)
def _head(file: Path, _changed: int) -> _Head | None:
    try:
        refuse_newer(file, data := file.read_bytes())
    except NewerFormat as error:
        log.warning("%s", error)
        return None
    head = _Head.model_validate_json(data)
    return head.model_copy(update={"run": head.run.model_copy(update={"warnings": ()})})


@router.get("/runs")
def runs(service: TheService, limit: Annotated[int, Query(ge=1, le=1000)] = 50) -> list[PastRun]:
    """The workspace's runs that have ended, the newest first."""
    found = []
    for entry in entries(service.workspace)[:limit]:
        name, file = entry.folder.name, entry.folder / RESULTS
        with suppress(OSError, ValueError):
            if head := _head(file, file.stat().st_mtime_ns):
                past = PastRun(
                    run=name,
                    started=head.run.started,
                    seconds=head.run.seconds,
                    interrupted=head.run.interrupted,
                    counts=head.counts,
                    verdict=head.verdict,
                    files=f"{service.files}{name}/",
                )
                found.append(past)
    return found


class Asked(BaseModel):
    texts: list[str] = Field(default=[], max_length=200)
    run: str = ""


@router.post("/retold")
def retell(
    asked: Asked, service: TheService, accept_language: Annotated[str, Header()] = ""
) -> dict[str, object]:
    with speaking(accepted(accept_language)):
        texts = [retold(text.encode(errors="replace").decode()) for text in asked.texts]
        if not asked.run:
            return {"texts": texts}
        file = confined(confined(service.workspace, asked.run), RESULTS)
        try:
            return {"texts": texts, "verdict": _verdict(file, file.stat().st_mtime_ns, language())}
        except (OSError, ValueError):
            raise HTTPException(404, "There is no such run.") from None


@lru_cache(maxsize=1000)
def _verdict(file: Path, _changed: int, _language: str) -> str:
    return str(verdict(RunResult.model_validate_json(file.read_bytes())))
