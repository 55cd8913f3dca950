"""Serves a fresh copy of a task's app on loopback, sound or with a bug."""

import shutil
import sys
import tempfile
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

from free_form.bugs import Bug, plant

sys.path.insert(0, str(Path(__file__).parents[2] / "tests"))
from real_apps import apps

SECRETS = {"PASSWORD": apps.ROUNDUP_PASSWORD}
USERS = ("maria", "tom")
# One issue for each priority, so that no list's order depends on the clock. The unassigned issue
# with the highest priority is neither the first nor the last of those by number.
ISSUES = (
    ("Scanner driver is out of date", "feature", "need-eg", ""),
    ("Scanner feeds two pages at once", "bug", "unread", ""),
    ("Payroll export is empty", "critical", "testing", "tom"),
    ("Dark mode for the intranet", "wish", "deferred", ""),
    ("VPN drops every hour", "urgent", "in-progress", "admin"),
)


@contextmanager
def fresh_app(name: str, bug: Bug | None, scratch: Path) -> Iterator[str]:
    """Gives the app's address. What is slow to make is kept in `scratch` for the next call."""
    if name == "roundup":
        original, serve = seeded_tracker(scratch), apps.serve_tracker
    else:
        original, serve = apps.todomvc_builds() / "vanillajs", serve_files
    with tempfile.TemporaryDirectory(dir=scratch) as folder:
        copy = shutil.copytree(original, Path(folder, name))
        if bug:
            plant(bug, copy)
        with serve(copy) as url:
            yield url


def seeded_tracker(scratch: Path) -> Path:
    tracker = scratch / "tracker"
    if not tracker.is_dir():
        apps.install_tracker(tracker)
        create = partial(apps.roundup_admin, tracker, "create")
        for user in USERS:
            create("user", f"username={user}", f"address={user}@tracker.test", "roles=User")
        for title, priority, status, user in ISSUES:
            assigned = [f"assignedto={user}"] if user else []
            create("issue", f"title={title}", f"priority={priority}", f"status={status}", *assigned)
    return tracker


class QuietFiles(SimpleHTTPRequestHandler):
    def log_message(self, format: str, *args: object) -> None:
        pass


@contextmanager
def serve_files(folder: Path) -> Iterator[str]:
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(QuietFiles, directory=folder)) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}/"
        finally:
            server.shutdown()
