"""Gives the page, in its reader's language, what the other routes give in English."""

from functools import lru_cache
from pathlib import Path
from typing import Annotated

from fastapi import APIRouter, Header, HTTPException
from pydantic import BaseModel, Field

from taskwalk.reports.verdict import verdict
from taskwalk.results.folder import RESULTS
from taskwalk.results.model import RunResult
from taskwalk.retelling import retold
from taskwalk.server.office import TheOffice
from taskwalk.server.paths import confined
from taskwalk.translation import accepted, language, speaking

router = APIRouter(include_in_schema=False)


class Asked(BaseModel):
    texts: list[str] = Field(default=[], max_length=200)
    run: str = ""


@router.post("/retold")
def retell(
    asked: Asked, office: TheOffice, accept_language: Annotated[str, Header()] = ""
) -> dict[str, object]:
    with speaking(accepted(accept_language)):
        texts = [retold(text.encode(errors="replace").decode()) for text in asked.texts]
        if not asked.run:
            return {"texts": texts}
        file = confined(confined(office.workspace, asked.run), RESULTS)
        try:
            return {"texts": texts, "verdict": _verdict(file, file.stat().st_mtime_ns, language())}
        except (OSError, ValueError):
            raise HTTPException(404, "There is no such run.") from None


@lru_cache(maxsize=1000)
def _verdict(file: Path, _changed: int, _language: str) -> str:
    return str(verdict(RunResult.model_validate_json(file.read_bytes())))
