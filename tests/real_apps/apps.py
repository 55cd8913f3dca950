"""Apps written without taskwalk in mind, installed and started for tests and benchmarks."""

import base64
import hashlib
import os
import re
import shutil
import socket
import subprocess
import sys
import sysconfig
import tarfile
import tempfile
import time
from contextlib import contextmanager, suppress
from http.client import HTTPConnection
from importlib.util import find_spec
from pathlib import Path

CACHE = Path(__file__).parents[2] / ".cache"
ROUNDUP_PASSWORD = "correct-horse-7"
TODOMVC_VERSION = "0.1.1"
TODOMVC_SHA512 = (
    "gd6+DoObD0yzXEpbvHvkSoOd9/krxd/wvUTbzvKe7uTjAM2v9wG6zy4Icl6aUcMpDof53Cz2l5O/9mdN3Jk+ag=="
)


class Missing(Exception):
    """A program that an app needs is not installed."""


def todomvc_builds():
    """The folder of TodoMVC's builds, such as `vanillajs` and `react`."""
    package = CACHE / f"todomvc-{TODOMVC_VERSION}"
    if not package.is_dir():
        fetch_todomvc(package)
    return package / "examples"


def install_tracker(tracker):
    """Makes an empty Roundup tracker in that folder. Its user is `admin`."""
    # With mail_debug set, Roundup writes its mail to that file and sends none.
    options = (
        "tracker_web=http://127.0.0.1/tracker/,mail_domain=tracker.test,mail_host=localhost,"
        "mail_debug=mail.log"
    )
    roundup_admin(tracker, "install", "classic", "sqlite", options)
    roundup_admin(tracker, "initialise", ROUNDUP_PASSWORD)


def roundup_admin(tracker, *arguments):
    run(program("roundup-admin"), "-i", tracker, *arguments, cwd=tracker.parent)


@contextmanager
def serve_tracker(tracker):
    """Serves a copy of the tracker, and gives its address, ending in a slash."""
    # Not under the caller's folder, which perhaps only its owner may enter: see start_server.
    with tempfile.TemporaryDirectory(prefix="roundup-") as scratch:
        folder, port = Path(scratch), free_port()
        url = f"http://127.0.0.1:{port}/tracker/"
        config = shutil.copytree(tracker, folder / "tracker") / "config.ini"
        config.write_text(re.sub(r"(?m)^web = .*", f"web = {url}", config.read_text()))

        server = start_server(folder, port)
        try:
            wait_for_tracker(server, port, folder / "server.log")
            yield url
        finally:
            server.kill()
            server.wait()


def fetch_todomvc(package):
    npm = program("npm")
    CACHE.mkdir(exist_ok=True)
    with tempfile.TemporaryDirectory(dir=CACHE) as scratch:
        run(npm, "pack", "--silent", f"todomvc@{TODOMVC_VERSION}", cwd=scratch)
        (tarball,) = Path(scratch).glob("*.tgz")
        digest = base64.b64encode(hashlib.sha512(tarball.read_bytes()).digest()).decode()
        assert digest == TODOMVC_SHA512, "npm gave another package than the one that is pinned"
        with tarfile.open(tarball) as archive:
            # Debian 12's Python 3.11.2 has no filters. The digest vouches for the content.
            archive.extraction_filter = getattr(tarfile, "data_filter", None)
            archive.extractall(scratch)
        # A rename is atomic: no other worker sees half a folder, and the first to finish wins.
        try:
            Path(scratch, "package").rename(package)
        except OSError:
            if not package.is_dir():
                raise


def start_server(folder, port):
    python, account = sys.executable, {}
    if hasattr(os, "geteuid") and os.geteuid() == 0:
        # Roundup refuses to serve as root. An ordinary account may be unable to read root's
        # Python and packages, so it gets a copy of Roundup and whichever Python it can run.
        import pwd

        nobody = pwd.getpwnam("nobody")
        account = {"user": nobody.pw_uid, "group": nobody.pw_gid, "extra_groups": []}
        shutil.copytree(Path(find_spec("roundup").origin).parent, folder / "roundup")
        for path in (folder, *folder.rglob("*")):
            os.chown(path, nobody.pw_uid, nobody.pw_gid)
        python = python_for(account)
    serve = "from roundup.scripts.roundup_server import run; run()"
    command = [python, "-c", serve, "-n", "127.0.0.1", "-p", str(port), "-t", "thread"]
    with (folder / "server.log").open("w") as log:
        return subprocess.Popen(
            [*command, f"tracker={folder / 'tracker'}"],
            cwd=folder,
            stdout=log,
            stderr=log,
            **account,
        )


def python_for(account):
    for python in (sys.executable, "/usr/bin/python3"):
        with suppress(OSError, subprocess.CalledProcessError):
            subprocess.run(
                [python, "-c", "import sqlite3"], check=True, capture_output=True, **account
            )
            return python
    raise Missing("Roundup needs a Python that users other than root can run: install python3")


def program(name):
    found = shutil.which(name, path=sysconfig.get_path("scripts")) or shutil.which(name)
    if not found:
        raise Missing(f'{name} is not installed; "make test" installs it')
    return found


def run(*command, cwd=None):
    done = subprocess.run(
        command, cwd=cwd, stdin=subprocess.DEVNULL, capture_output=True, text=True, timeout=600
    )
    assert done.returncode == 0, done.stdout + done.stderr


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


def wait_for_tracker(process, port, log):
    deadline = time.monotonic() + 60
    while process.poll() is None and time.monotonic() < deadline:
        connection = HTTPConnection("127.0.0.1", port, timeout=30)
        try:
            connection.request("GET", "/tracker/")
            if connection.getresponse().status == 200:
                return
            break
        except OSError:
            time.sleep(0.1)
        finally:
            connection.close()
    raise RuntimeError(f"Roundup did not start:\n{log.read_text()}")
