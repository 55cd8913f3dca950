"""Runs a table of small pages and their steps in one real run, to pay for one browser."""

import json
from dataclasses import dataclass, field

import pytest

from projects import Project
from webapp import WebApp


@dataclass
class Scene:
    outcome: str
    page: str
    steps: str
    """A step a line, and `=>` before its expected result. Only the last may go wrong."""
    says: str = ""
    settings: dict = field(default_factory=dict)


def passes(page, steps, **settings):
    return Scene("passed", page, steps, "", settings)


def fails(page, steps, says="", **settings):
    return Scene("failed", page, steps, says, settings)


def errs(page, steps, says="", **settings):
    return Scene("error", page, steps, says, settings)


def scene_tests(scenes, pages=None, files=None):
    """A fixture to be named `played`, and the test that uses it."""

    @pytest.fixture(scope="module")
    def played(request, tmp_path_factory):
        chosen = [
            item.callspec.params["name"]
            for item in request.session.items
            if item.module is request.module and "name" in getattr(item, "fixturenames", ())
        ]
        app, project = WebApp(), Project(tmp_path_factory.mktemp("scenes"))
        app.pages.update(pages or {})
        project.write(files or {})
        for number, name in enumerate(chosen):
            scene = scenes[name]
            app.pages[f"/scene{number}"] = scene.page.replace("OTHER", app.other_origin)
            # A step that must go wrong waits out its time, so it gets less.
            timeout = 5 if scene.outcome == "passed" else 1.5
            settings = {"url": f"{app.url}/scene{number}", "timeout": timeout, **scene.settings}
            lines = [
                line.strip().replace(" => ", "\nExpected: ") for line in scene.steps.split("\n")
            ]
            project.write({f"{name}.txt": "\n".join(["---", json.dumps(settings), "---", *lines])})
        yield project.run()
        app.close()

    @pytest.mark.browser
    @pytest.mark.parametrize("name", scenes)
    def test(played, name):
        scene, item = scenes[name], played[f"{name}.txt"]
        assert item["outcome"] == scene.outcome, item["reason"] or item["steps"][-1]["observed"]
        assert scene.says in item["reason"]
        assert item["steps"][-1]["outcome"] == scene.outcome, item["reason"]

    return played, test
