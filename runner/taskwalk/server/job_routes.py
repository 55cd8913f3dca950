"""The routes that start, show and cancel jobs. Most of them are UI-Zero's."""

from contextlib import suppress

from fastapi import APIRouter, HTTPException

from taskwalk.agent.models import Models
from taskwalk.errors import TaskwalkError
from taskwalk.plan.layers import project_settings
from taskwalk.platforms import PHONES
from taskwalk.screens import native_driver
from taskwalk.server import bodies
from taskwalk.server.feed import now
from taskwalk.server.orders import Order
from taskwalk.server.service import Service, TheService
from taskwalk.server.sessions import UNKNOWN, Session

router = APIRouter()

_LONGEST_LISTING = 10
_STARTING = bodies.problems(413, 429)


@router.get("/health")
def health(service: TheService) -> bodies.Health:
    """`warning` where no model is set up. Literal steps run all the same."""
    has_model = False
    with suppress(TaskwalkError):
        environ = service.environ()
        has_model = not Models(environ).why_not(
            project_settings(service.project, service.flags, environ)
        )
    return bodies.Health(
        status="healthy" if has_model else "warning",
        environment_configured=has_model,
        active_sessions=len(service.queue),
        timestamp=now(),
    )


@router.get("/devices")
def devices(service: TheService) -> list[bodies.Device]:
    """The phones that are ready."""
    found, environ = [], service.environ()
    usual = project_settings(service.project, service.flags, environ).platform
    for platform in PHONES:
        flags = service.flags | {"platform": platform}
        settings = project_settings(service.project, flags, environ)
        patience = min(settings.device_timeout, _LONGEST_LISTING)
        settings = settings.model_copy(update={"device_timeout": patience})
        prefix = "" if platform == ("ios" if usual == "ios" else "android") else f"{platform}:"
        with suppress(TaskwalkError):
            found += [
                bodies.Device(
                    device_id=prefix + one.id,
                    model=one.name.partition(",")[0],
                    market_name=one.name,
                    platform=platform,
                )
                for one in native_driver(platform)(settings, environ).devices()
                if one.state == "ready"
            ]
    return found


def _start(service: Service, order: Order) -> bodies.Started:
    session = service.start(order)
    said = "It waits for its device." if session.state.waiting else "It has started."
    return bodies.Started(session_id=session.id, message=said)


@router.post("/command", responses=_STARTING)
def command(body: bodies.CommandRequest, service: TheService) -> bodies.Started:
    """Run one sentence. On a phone, it goes on from the screen as it is."""
    seconds = body.timeout / 1000 if body.timeout else None
    order = Order(kind="command", texts=(body.command,), device=body.device_id, seconds=seconds)
    return _start(service, order)


@router.post("/testcase", responses=_STARTING)
def testcase(body: bodies.TestcaseRequest, service: TheService) -> bodies.Started:
    """Run sentences in order, up to the first that doesn't pass."""
    order = Order(
        kind="testcase",
        texts=tuple(body.test_cases),
        device=body.device_id,
        has_history=body.include_history,
        debug=body.debug,
    )
    return _start(service, order)


@router.post("/yaml_testcase", responses=_STARTING)
def yaml_testcase(body: bodies.YamlTestcaseRequest, service: TheService) -> bodies.Started:
    """Run a UI-Zero or Midscene script."""
    order = Order(
        kind="yaml_testcase",
        texts=(body.yaml_config,),
        device=body.device_id,
        has_history=body.include_history,
        debug=body.debug,
    )
    return _start(service, order)


@router.post("/run", responses=_STARTING)
def run(body: bodies.RunRequest, service: TheService) -> bodies.Started:
    """Run folders or files of the project's tasks, as `taskwalk run` does."""
    order = Order(
        kind="run",
        texts=tuple(body.paths),
        device=body.device_id,
        tags=tuple(body.tags),
        keyword=body.keyword,
    )
    return _start(service, order)


@router.get("/sessions")
def sessions(service: TheService) -> list[bodies.SessionState]:
    """The newest first."""
    return [one.state for one in service.queue.sessions()]


def _find(service: Service, id: str) -> Session:
    if (found := service.queue.get(id)) is None:
        raise HTTPException(404, UNKNOWN)
    return found


@router.get("/session/{session_id}", responses=bodies.problems(404))
def session(session_id: str, service: TheService) -> bodies.SessionState:
    """`completed` means that `taskwalk run` would have exited with 0."""
    return _find(service, session_id).state


@router.post("/session/{session_id}/cancel", responses=bodies.problems(404))
def cancel(session_id: str, service: TheService) -> bodies.SessionState:
    """Teardowns run and reports are written. Asked again, it stops at once."""
    found = _find(service, session_id)
    service.queue.cancel(found)
    return found.state
