"""Two nights of a real project: frames, video, history and pruning, through the command."""

import os
import shutil
import subprocess

import pytest
from PIL import Image

from projects import rules
from running.test_secrets import red_pixels
from taskwalk.running.watching import film

PAGE = """<style>input { color: #f00; font: bold 40px sans-serif; width: 600px }</style>
<label>Token <input></label><button onclick="this.after('%s')">Save</button>"""


@pytest.fixture
def ffmpeg():
    if not (found := shutil.which("ffmpeg")):
        (pytest.fail if os.environ.get("CI") == "true" else pytest.skip)("There is no ffmpeg.")
    return found


@pytest.mark.browser
def test_a_recorded_night_after_one_that_left_only_its_history(project, app):
    project.write(
        {
            "/taskwalk.toml": "keep_runs = 1\n[gate]\ntags = ['smoke']",
            "rules.md": rules(url=app.url, timeout=0.5, screenshots="failures", tags="smoke"),
            "phrases.md": '## Log in\n1. Type "${secret:TOKEN}" into Token\n2. Click "Save"',
            "a.txt": 'Log in\n"Saved" is shown',
        }
    )
    app.pages["/"] = PAGE % "Saved"
    first = project.run("--record", env={"TOKEN": "zq7-k9vv-wx"})
    frames = first["a.txt"]["frames"]
    assert "Ready: the only required task passed." in first.output
    # Before each of two actions, and after each of two steps.
    assert frames == [f"a/frames/{number:04}.jpg" for number in range(1, 5)]
    assert [red_pixels(first.folder / name) for name in frames] == [0] * 4
    assert first["a.txt"]["video"] == (shutil.which("ffmpeg") and "a/video.mp4")
    assert frames[0][2:] in (first.folder / "a" / "a_report.html").read_text("utf-8")

    (carried := project.folder / "carried" / first.folder.name).mkdir(parents=True)
    shutil.copyfile(first.folder / "history.json", carried / "history.json")
    app.pages["/"] = PAGE % "Lost"
    second = project.run(env={"TOKEN": "zq7-k9vv-wx"})
    assert second["a.txt"]["frames"] == []
    assert not (first.folder / "a").exists()
    moved = second.folder.rename(carried.parent / second.folder.name)
    again = project.run("report", str(moved))
    for run in (second, again):
        assert "Not ready: the only required task failed." in run.output
        assert ": 1 newly failing." in run.output


def frames_in(folder, *sizes):
    (folder / "frames").mkdir(parents=True)
    paths = [folder / "frames" / f"{number:04}.jpg" for number in range(1, len(sizes) + 1)]
    for path, size, colour in zip(paths, sizes, ("red", "lime", "blue"), strict=False):
        Image.new("RGB", size, colour).save(path)
    return paths


@pytest.mark.parametrize("name", ["video.mp4", "video.webm"])
def test_a_video_has_every_frame_whatever_their_sizes(tmp_path, ffmpeg, monkeypatch, name):
    if name == "video.webm":
        monkeypatch.setitem(film._ENCODERS, "video.mp4", ("-c:v", "absent"))
    folder = tmp_path / "100%d é"
    video = film._join(frames_in(folder, (321, 201), (200, 400), (640, 400)), folder)
    assert list(folder.glob("video.*")) == [video] == [folder / name]
    subprocess.run([ffmpeg, "-v", "error", "-i", name, "%d.png"], cwd=folder, check=True)
    centres = [Image.open(path).getpixel((160, 100)) for path in sorted(folder.glob("*.png"))]
    assert [centre.index(max(centre)) for centre in centres] == [0, 1, 2]


def test_without_ffmpeg_there_are_only_frames(tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", str(tmp_path))
    assert film._join(frames_in(tmp_path, (20, 20)), tmp_path) is None
