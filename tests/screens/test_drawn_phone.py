"""An Android app that draws everything itself, as a game does, on the stand-in phone."""

import os

import pytest

from phones.adb_server import AdbServer
from phones.android import PACKAGE, Phone
from phones.android_views import Views
from projects import rules


@pytest.mark.slow
@pytest.mark.skipif(os.name == "nt", reason="the stand-in phone needs sh")
def test_drawn_text_is_tapped_and_checked(project, monkeypatch):
    def window(views):
        whole = 0, 0, 360, 720
        return views.node("FrameLayout", whole, views.node("android.view.SurfaceView", whole))

    monkeypatch.setattr(Views, "window", window)
    settings = rules(platform="android", app=PACKAGE, ocr="auto", timeout=2, reaction_time=0.2)
    steps = 'Long-press "Hold me"\nExpected: "Held" is shown\n"Tapped" is shown'
    project.write({"a.txt": settings + steps})
    phone = Phone()

    with AdbServer(phone) as server:
        run = project.run(env={**server.env, "OMP_NUM_THREADS": "1"})

    held, wrong = run["a.txt"]["steps"]
    assert (phone.app.result, held["observed"]) == ("Held", "Held (read by OCR)"), run.output
    assert (held["outcome"], wrong["outcome"]) == ("passed", "failed")
