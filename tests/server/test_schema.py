"""Schemathesis tries every route. No job starts, so nothing that it makes up is ever run."""

import pytest
import schemathesis
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from schemathesis import GenerationMode, checks

from server.serving import TOKEN


def test_no_request_is_answered_with_a_500(idle):
    schema = schemathesis.openapi.from_url(f"{idle.address}/openapi.json")
    schema.config.generation.update(with_security_parameters=False)
    operations, statuses = [one.ok() for one in schema.get_all_operations()], set()

    for operation in operations:
        modes = GenerationMode if operation.body or operation.query else [GenerationMode.POSITIVE]

        @given(st.one_of([operation.as_strategy(generation_mode=mode) for mode in modes]))
        @settings(max_examples=20, suppress_health_check=list(HealthCheck))
        def ask(case):
            answer = case.call(headers={"Authorization": f"Bearer {TOKEN}"})
            # A full queue would answer before anything is read.
            for session in idle.service.queue.sessions()[:1]:
                idle.service.queue.cancel(session)
            statuses.add(answer.status_code)
            case.validate_response(answer, checks=[checks.not_a_server_error])

        ask()

    assert len(operations) >= 10
    assert statuses >= {200, 403, 404, 422}
    assert not statuses & {401, 429}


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
