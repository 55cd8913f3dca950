"""A real `taskwalk serve` on a port of the test's own, and a client as UI-Zero's users write one.

The client knows only the documented routes and messages, and imports nothing of taskwalk.
"""

import json
import os
import re
import signal
import socket
import time
from contextlib import contextmanager, suppress
from urllib.parse import urlsplit

import requests
from websockets.sync.client import connect

from phones.adb_server import AdbServer

PATIENCE = 120
TOKEN = "a-token-of-enough-length"


class Client:
    def __init__(self, address, token=None):
        self.address, self.token, self.http = address.rstrip("/"), token, requests.Session()
        self.http.trust_env = False
        self.http.headers.update({"Authorization": f"Bearer {token}"} if token else {})

    def get(self, path, **options):
        return self.http.get(self.address + path, timeout=PATIENCE, **options)

    def post(self, path, body=None, **options):
        return self.http.post(self.address + path, json=body, timeout=PATIENCE, **options)

    def start(self, path, **body):
        answer = self.post(path, body)
        assert answer.status_code == 200, answer.text
        assert answer.json().keys() == {"session_id", "status", "message"}
        assert answer.json()["status"] == "started"
        return answer.json()["session_id"]

    def session(self, id):
        return self.get(f"/session/{id}").json()

    def ended(self, id):
        self.messages(id)
        return self.session(id)

    def do(self, path, **body):
        return self.ended(self.start(path, **body))

    def socket(self, id, token=None, route="/ws", **options):
        query = f"?token={token or self.token}" if token or self.token else ""
        address = f"{self.address.replace('http', 'ws', 1)}{route}/{id}{query}"
        # With a socket of our own, no version of websockets asks a proxy.
        line = socket.create_connection(("127.0.0.1", urlsplit(address).port))
        return connect(address, sock=line, max_size=None, open_timeout=PATIENCE, **options)

    def messages(self, id, **options):
        with self.socket(id, **options) as line:
            return [json.loads(one) for one in line]


def until(holds):
    deadline = time.monotonic() + PATIENCE
    while not holds():
        assert time.monotonic() < deadline
        time.sleep(0.1)


def of_type(messages, kind):
    return [one["data"] for one in messages if one["type"] == kind]


@contextmanager
def no_other_devices(*phones):
    """The environment in which ADB and Appium are ports that the test owns."""
    with AdbServer(*phones) as adb, socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        yield adb.env | {"UIZ_IOS_APPIUM_SERVER": f"http://127.0.0.1:{closed.getsockname()[1]}"}


@contextmanager
def served(project, *arguments, phones=(), env=None):
    """The client has the server's process as `process`, and all that it printed as `output`."""
    with no_other_devices(*phones) as devices:
        process = project.start("serve", "--port", "0", *arguments, env=devices | (env or {}))
        with listening(
            process, r"(http://127\.0\.0\.1:\d+)", (env or {}).get("TASKWALK_TOKEN")
        ) as client:
            yield client


@contextmanager
def listening(process, pattern, token=None):
    """The pattern finds the server's address, and in a second group any token that it printed."""
    try:
        said = process.stdout.readline()
        found = re.search(pattern, said)
        assert found, said + process.stdout.read()
        client = Client(found[1], found[2] if found.lastindex > 1 else token)
        client.page, client.process = found[0], process
        yield client
        # Windows can't send Ctrl-C to one process.
        process.send_signal(signal.SIGTERM if os.name == "nt" else signal.SIGINT)
        client.output = said + process.communicate(timeout=PATIENCE)[0]
        assert "Traceback" not in client.output, client.output
    finally:
        with suppress(OSError):
            process.kill()
