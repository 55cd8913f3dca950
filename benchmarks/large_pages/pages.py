"""Reads large pages of other people's apps and manuals once, and keeps their snapshots."""

import pickle
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import NamedTuple

from real_apps.install import made_once, run

from real_apps import catalog
from taskwalk.screens.browser.driver import BrowserDriver
from taskwalk.settings import Settings
from taskwalk.ui.actions import Click, Open, Type
from taskwalk.ui.finding.find import find
from taskwalk.ui.screen import Screen
from taskwalk.ui.snapshot import Snapshot
from taskwalk.ui.target import Target

PATHS = {
    "django_admin": {
        "products": "shop/product/",
        "orders": "shop/order/",
        "order": "shop/order/3/change/",
        "customers": "shop/customer/",
        "user": "auth/user/1/change/",
    },
    "trac": {
        "query": "query?status=!closed&col=id&col=summary&col=status&col=owner&col=priority",
        "ticket": "ticket/2",
        "reports": "report",
        "guide": "wiki/TracTickets",
        "milestones": "admin/ticket/milestones",
        "new_ticket": "newticket",
        "permissions": "admin/general/perm",
    },
    "react_admin": {"catalogue": "#/products?perPage=25"},
    "python_docs": {
        "library": "library/index.html",
        "functions": "library/functions.html",
        "modules": "py-modindex.html",
        "tutorial": "tutorial/index.html",
        "questions": "faq/programming.html",
        "pathlib": "library/pathlib.html",
    },
}
_QUIET_SECONDS = 1.5


class Page(NamedTuple):
    snapshot: Snapshot
    screenshot: bytes | None


def pages() -> dict[str, Page]:
    found = {}
    for app, paths in PATHS.items():
        folder = made_once(f"{app}-snapshots", list(paths.values()), partial(_read, app))
        found |= {name: pickle.loads((folder / name).read_bytes()) for name in paths}
    return found


def _read(app: str, folder: Path) -> None:
    driver = BrowserDriver(Settings())
    try:
        with _served(app) as url:
            screen = driver.open(Settings(), None, more=False)
            if app == "django_admin":
                _sign_in(screen, url)
            for name, path in PATHS[app].items():
                screen.perform(Open(url + path))
                page = Page(_at_rest(screen), screen.screenshot())
                (folder / name).write_bytes(pickle.dumps(page))
    finally:
        driver.close()


class _QuietFiles(SimpleHTTPRequestHandler):
    def log_message(self, format: str, *args: object) -> None:
        pass


@contextmanager
def _served(app: str) -> Iterator[str]:
    if app != "python_docs":
        with catalog.load(app).serve(False) as address:
            yield address("")
        return
    files = partial(_QuietFiles, directory=_python_docs())
    with ThreadingHTTPServer(("127.0.0.1", 0), files) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}/"
        server.shutdown()


def _python_docs() -> Path:
    def unpack(folder: Path) -> None:
        run("apt-get", "download", "python3.11-doc", cwd=folder)
        run("dpkg", "--extract", next(folder.glob("*.deb")), folder)

    return made_once("python-docs", ["3.11"], unpack) / "usr/share/doc/python3.11/html"


def _sign_in(screen: Screen, url: str) -> None:
    screen.perform(Open(url))
    password = catalog.load("django_admin").secrets["ADMIN_PASSWORD"]
    for name, text in (("Username", "manager"), ("Password", password)):
        field = Target(name)
        screen.perform(Type(text, field), find(field, _at_rest(screen), "type").nodes)
    button = Target("Log in", "button")
    screen.perform(Click(button), find(button, screen.snapshot(), "press").nodes)
    _at_rest(screen)


def _at_rest(screen: Screen) -> Snapshot:
    snapshot = screen.snapshot()
    while True:
        time.sleep(_QUIET_SECONDS)
        earlier, snapshot = snapshot, screen.snapshot()
        if snapshot.root.lines and snapshot.root.lines == earlier.root.lines:
            return snapshot
