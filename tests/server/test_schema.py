"""Schemathesis tries every route. No job starts, so nothing that it makes up is ever run."""

import pytest
import schemathesis
from hypothesis import HealthCheck, settings
from schemathesis import checks

from server.serving import TOKEN


@pytest.fixture
def api(idle):
    return schemathesis.openapi.from_url(f"{idle.address}/openapi.json")


schema = schemathesis.pytest.from_fixture("api")


@schema.parametrize()
@settings(max_examples=25, suppress_health_check=list(HealthCheck))
def test_no_request_is_answered_with_a_500(case, idle):
    answer = case.call(headers={"Authorization": f"Bearer {TOKEN}"})
    # A full queue would answer before anything is read.
    for session in idle.office.queue.sessions()[:2]:
        idle.office.queue.cancel(session)

    case.validate_response(answer, checks=[checks.not_a_server_error])
    assert answer.status_code not in (401, 429)


@pytest.mark.parametrize(
    "body",
    [b'{"command": "\\ud800"}', b'{"command": "a", "timeout": NaN}', b"[" * 100_000, b"\xff", b""],
    ids=["surrogate", "NaN", "deep", "bytes", "empty"],
)
def test_nor_is_what_json_should_not_hold(idle, body):
    for path, key in (("command", b"command"), ("yaml_testcase", b"yaml_config"), ("run", b"a")):
        data = body.replace(b"command", key)
        answer = idle.post(f"/{path}", data=data, headers={"Content-Type": "application/json"})
        assert answer.status_code in (400, 422)
        assert answer.json()["detail"]
