"""Windows' ways with processes and variables, as far as another system can play them."""

import sys
from types import SimpleNamespace

import psutil

from taskwalk import processes, secrets


def test_on_windows_what_an_ended_process_left_is_found_by_its_parents_number(monkeypatch):
    class Process:
        def __init__(self, parent, began):
            self.ppid, self.create_time = (lambda: parent), (lambda: began)
            self.is_running, self.children = (lambda: False), (lambda recursive: [])

    orphan, of_an_earlier_process, stranger = Process(40, 101), Process(40, 99), Process(8, 101)
    monkeypatch.setattr(processes, "sys", SimpleNamespace(platform="win32"))
    monkeypatch.setattr(psutil, "Process", lambda pid: Process(4, 100))
    monkeypatch.setattr(psutil, "pid_exists", lambda pid: False)
    monkeypatch.setattr(psutil, "process_iter", lambda: [orphan, of_an_earlier_process, stranger])

    assert processes.ProcessTree(40).members() == {orphan}


def test_on_windows_a_secrets_name_may_be_in_any_case(monkeypatch):
    known = secrets.Secrets({"ADMINPIN": "k7Qz"})
    assert known.has("AdminPin") == (sys.platform == "win32")
    monkeypatch.setattr(secrets, "sys", SimpleNamespace(platform="win32"))

    known.add_named_in(["Type ${secret:AdminPin}"])

    assert (known.mask("k7Qz"), known.get("AdminPin")) == (secrets.MASK, "k7Qz")
