"""Puts the server's routes together, behind its gate."""

import json
from collections.abc import Mapping
from importlib import metadata

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi_offline import FastAPIOffline

from taskwalk.errors import TaskwalkError
from taskwalk.server import (
    bodies,
    following,
    job_routes,
    page,
    page_routes,
    recorder_routes,
    result_routes,
)
from taskwalk.server.gate import Gate
from taskwalk.server.paths import Refused
from taskwalk.server.queue import Busy, Full
from taskwalk.server.service import Service

_STATUSES = {Refused: 403, Busy: 409, Full: 429}
_ABOUT = (
    "Runs sentences, scripts and folders of tasks. Follow one at the WebSocket `/ws/{session_id}`. "
    "Any other route that is not listed here, such as those under `/internal/`, is the web page's "
    "own, and may change in any release."
)


def create_app(service: Service) -> FastAPI:
    app = FastAPIOffline(
        title="taskwalk",
        version=metadata.version("taskwalk"),
        description=_ABOUT,
        generate_unique_id_function=lambda route: route.name,
        static_url="/docs/assets",
        swagger_ui_parameters={"validatorUrl": None},
        exception_handlers={TaskwalkError: _explain, RequestValidationError: _explain_body},
    )
    app.state.service = service
    app.add_middleware(Gate, service=service)
    for public in (job_routes, result_routes):
        app.include_router(public.router, responses=bodies.problems(401, 403, 422))
    for internal in (page_routes, recorder_routes):
        app.include_router(internal.router, prefix="/internal", include_in_schema=False)
    app.include_router(following.router)
    app.include_router(page.router)
    schema = app.openapi()
    schema["components"]["securitySchemes"] = {"token": {"type": "http", "scheme": "bearer"}}
    schema["security"] = [{"token": []}] if service.token else [{}, {"token": []}]
    return app


async def _explain(_: Request, error: TaskwalkError) -> Response:
    status = next((code for kind, code in _STATUSES.items() if isinstance(error, kind)), 422)
    return _problem(str(error), status, {"Retry-After": "5"} if status == 429 else None)


async def _explain_body(_: Request, error: RequestValidationError) -> Response:
    """As FastAPI's own answer, without the input, which may be large or hold a password."""
    return _problem([{key: one[key] for key in ("loc", "msg", "type")} for one in error.errors()])


def _problem(
    detail: object, status: int = 422, headers: Mapping[str, str] | None = None
) -> Response:
    # As ASCII, which also holds half of a surrogate pair.
    return Response(json.dumps({"detail": detail}), status, headers, "application/json")
