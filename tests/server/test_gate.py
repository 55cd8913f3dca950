"""Who is let in, and what a request may name."""

import http.client
import json
from pathlib import Path

import pytest
from fastapi.testclient import TestClient
from websockets.exceptions import ConnectionClosed, InvalidStatus

from server.serving import TOKEN, Client
from taskwalk.errors import UsageError
from taskwalk.server import following
from taskwalk.server.app import create_app
from taskwalk.server.service import Service

COMMAND = {"command": "Press the Home key"}


def raw(client, path):
    """As it is written: `requests` would tidy the path."""
    line = http.client.HTTPConnection(client.address.removeprefix("http://"))
    line.request("GET", path, headers={"Authorization": f"Bearer {TOKEN}"})
    answer = line.getresponse()
    status, body = answer.status, answer.read()
    line.close()
    return status, body


@pytest.mark.parametrize("token", [None, "wrong", TOKEN[:-1], TOKEN + "x", "tökén"])
def test_a_wrong_token_is_refused(idle, token):
    stranger = Client(idle.address, token)

    assert stranger.post("/command", COMMAND).status_code == 401
    for path in (
        "/health",
        "/internal/tasks",
        "/internal/runs",
        "/sessions",
        f"/devices?token={TOKEN}",
    ):
        assert stranger.get(path).status_code == 401
    with pytest.raises(InvalidStatus, match="403"):
        stranger.socket("any")
    with pytest.raises(InvalidStatus, match="403"):
        stranger.socket("any", route="/internal/ws")


def test_the_docs_need_neither_a_token_nor_another_site(idle):
    stranger = Client(idle.address)

    for page, script in (("/docs", "swagger-ui-bundle.js"), ("/redoc", "redoc.standalone.js")):
        assert f"/docs/assets/{script}" in stranger.get(page).text
        assert "//" not in stranger.get(page).text
        assert len(stranger.get(f"/docs/assets/{script}").content) > 100_000
    assert stranger.get("/openapi.json").json()["security"] == [{"token": []}]


@pytest.mark.parametrize(
    "headers",
    [
        {"Origin": "https://shop.test"},
        {"Origin": "null"},
        {"Origin": "http://127.0.0.1:1"},
        {"Host": "rebound.test"},
        {"Host": "localhost.rebound.test"},
        {"Host": "rebound.test", "Origin": "http://rebound.test"},
        {"Sec-Fetch-Site": "cross-site"},
        {"Sec-Fetch-Site": "same-site"},
    ],
    ids=str,
)
def test_another_sites_page_is_refused(idle, headers):
    assert idle.post("/command", COMMAND, headers=headers).status_code == 403
    assert idle.get("/sessions", headers=headers).status_code == 403
    if "Host" not in headers:
        with pytest.raises(InvalidStatus, match="403"):
            idle.socket("any", additional_headers=headers)


def test_its_own_page_is_let_in(idle):
    own = {"Origin": idle.address, "Sec-Fetch-Site": "same-origin"}

    assert idle.get("/sessions", headers=own).ok
    assert idle.get("/sessions", headers={"Host": "localhost:8000"}).ok
    with (
        idle.socket("unknown", origin=idle.address) as line,
        pytest.raises(ConnectionClosed) as end,
    ):
        line.recv()
    assert end.value.rcvd.code == 4404


def test_a_body_that_a_form_could_send_is_refused(idle):
    for kind in ("text/plain", None):
        answer = idle.post("/command", data=json.dumps(COMMAND), headers={"Content-Type": kind})
        assert answer.status_code == 422


def test_an_oversized_body_is_refused_also_in_chunks(idle):
    body = json.dumps({"yaml_config": "x" * (1 << 20)}).encode()
    chunks = (body[start : start + 50_000] for start in range(0, len(body), 50_000))

    for data in (body, chunks):
        answer = idle.post(
            "/yaml_testcase", data=data, headers={"Content-Type": "application/json"}
        )
        assert (answer.status_code, answer.json()) == (
            413,
            {"detail": "The body is over the limit of 1 MB."},
        )


@pytest.mark.parametrize("more", [{"host": "0.0.0.0"}, {"host": ""}, {"names": ["qa.test"]}])
def test_a_server_that_others_could_reach_needs_a_token(tmp_path, more):
    with pytest.raises(UsageError, match="needs a token"):
        Service(tmp_path, Path("runs"), **more)
    with pytest.raises(UsageError, match="at least 16"):
        Service(tmp_path, Path("runs"), token="short", **more)


def test_on_a_network_it_answers_to_addresses_and_to_the_names_that_it_was_given(tmp_path):
    service = Service(tmp_path, Path("runs"), token=TOKEN, host="0.0.0.0", names=["QA.test"])
    app = TestClient(create_app(service), headers={"Authorization": f"Bearer {TOKEN}"})
    hosts = ("192.0.2.7:8000", "[2001:db8::1]", "qa.test:8000", "rebound.test:8000")

    statuses = [app.get("/sessions", headers={"Host": host}).status_code for host in hosts]

    assert statuses == [200, 200, 200, 403]


@pytest.mark.parametrize(
    "path",
    [
        "tasks/../notes.txt", "../notes.txt", "notes.txt", ".env", "{project}/tasks/shop",
        "tasks/shop/_data/users.txt", "tasks/shop/.draft.txt", "tasks/link.txt",
        "tasks/..\\notes.txt", "tasks/C:/x", "tasks/shop/NUL", "tasks/a\0b",
    ],
)  # fmt: skip
def test_a_run_is_only_of_the_projects_tasks(idle, path):
    folder = idle.project.folder
    (link := folder / "tasks/link.txt").symlink_to(folder / "notes.txt")
    try:
        answer = idle.post("/run", {"paths": [path.format(project=folder)]})
    finally:
        link.unlink()

    assert answer.status_code == 403, answer.text


def test_the_tree_names_paths_that_can_be_run_and_shows_no_secret(idle):
    (top,) = idle.get("/internal/tasks").json()["folders"]
    (shop,) = top["folders"]

    assert [(one["path"], one["title"], one["steps"]) for one in shop["items"]] == [
        ("tasks/shop/cart.txt", "cart", 2),
        ("tasks/shop/hunter.md", "Log in with •••", 1),
    ]
    for path, steps in ((top["path"], 3), (shop["path"], 3), ("tasks/shop/cart.txt", 2)):
        assert idle.session(idle.start("/run", paths=[path]))["total_steps"] == steps
    assert idle.post("/run", {"keyword": "nothing like it"}).status_code == 422
    assert idle.post("/run", {"path": "tasks/shop"}).status_code == 422


def test_only_a_runs_own_files_are_served_and_in_a_sandbox(idle):
    files = ("journal.jsonl", "index.html", "report.js", "task/files/a.js", ".hidden")
    idle.project.write({f"/agent_workspace/one/{name}": "ours" for name in files})
    idle.project.write({"/agent_workspace/other/private.txt": "Private"})
    (idle.project.folder / "agent_workspace/one/link").symlink_to(idle.project.folder / ".env")
    start, stranger = f"{idle.service.files}one/", Client(idle.address)

    page = stranger.get(start)
    assert page.text == "ours"
    policy = page.headers["Content-Security-Policy"]
    assert policy.startswith("sandbox ")
    assert "allow-same-origin" not in policy
    assert "javascript" in stranger.get(f"{start}report.js").headers["Content-Type"]
    assert "javascript" not in stranger.get(f"{start}task/files/a.js").headers["Content-Type"]
    for name in ("../../.env", "%2e%2e/%2e%2e/notes.txt", "/etc/hostname", "link", ".hidden"):
        assert raw(idle, start + name)[0] == 403
    assert raw(idle, f"{idle.service.files}../notes.txt")[0] == 403
    assert raw(idle, "/runs/..")[0] == 403
    assert raw(idle, f"{idle.service.files}other/private.txt")[0] == 404
    assert raw(idle, f"{start}{'x' * 300}")[0] == 404
    assert raw(idle, "/files/guessed/one/index.html")[0] == 404


def test_a_silent_session_is_pinged(idle, monkeypatch):
    monkeypatch.setattr(following, "SILENCE", 0.05)

    with idle.socket(idle.start("/command", **COMMAND)) as line:
        assert [json.loads(line.recv())["type"] for _ in range(2)] == ["connected", "ping"]
