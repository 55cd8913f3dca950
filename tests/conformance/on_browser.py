"""The Probe app as a web page."""

from contextlib import contextmanager
from pathlib import Path

from conformance.rig import Rig
from webapp import WebApp


@contextmanager
def rig(folder):
    app = WebApp()
    app.pages["/probe"] = Path(__file__).with_name("probe.html").read_text("utf-8")
    try:
        yield Rig({"platform": "browser", "url": f"{app.url}/probe"}, lacks=frozenset({"crash"}))
    finally:
        app.close()
