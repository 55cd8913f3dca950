import threading
from contextlib import contextmanager

import pytest

from projects import Project
from server.serving import TOKEN, Client, no_other_devices
from taskwalk.server.listening import Server
from taskwalk.server.service import Service

FILES = {
    "/taskwalk.toml": 'vars = {password = "${secret:PASSWORD}"}',
    "/.env": "PASSWORD=hunter2-Zebra\nPRIVATE=for-nobody-1",
    "/notes.txt": "Click Private",
    "shop/cart.txt": 'Click "Add"\nI see "Added"',
    "shop/hunter.md": "---\nmask: [Sesame-77]\ntitle: Log in with Sesame-77\n---\n1. Click Go",
    "shop/_data/users.txt": "Click Private",
    "shop/.draft.txt": "Click Private",
}


@contextmanager
def _idle_server(folder):
    project = Project(folder).write(FILES)
    with no_other_devices() as env, pytest.MonkeyPatch.context() as patch:
        for name, value in env.items():
            patch.setenv(name, value)
        service = Service(folder, folder / "agent_workspace", token=TOKEN)
        for platform in ("browser", "desktop", "android", "ios"):
            service.queue.hold(platform, "", "a test")
        server = Server(service, 0)
        thread = threading.Thread(target=server.run, args=[[server.socket]])
        thread.start()
        client = Client(server.address, TOKEN)
        client.service, client.project = service, project
        try:
            yield client
        finally:
            server.should_exit = True
            thread.join()


@pytest.fixture(scope="module")
def idle(tmp_path_factory):
    """A real server whose devices are all held: what it accepts waits, and never runs."""
    with _idle_server(tmp_path_factory.mktemp("idle")) as client:
        yield client
