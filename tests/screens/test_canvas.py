"""A game that is all one canvas, in the real browser: literal, by a model, and replayed."""

from unittest.mock import ANY

import pytest
from PIL import Image

from agent.model_servers import ModelServer
from agent.scripted import Script, act
from projects import rules

pytestmark = pytest.mark.browser

ENV = {"OMP_NUM_THREADS": "1", "PASS": "Wq7-lO0I1x-zebra"}
NAME = "Ada Lovelace of Marylebone Road"


def game(points=10, ship=400, moves=False):
    return f"""<body style="margin:0"><canvas id=c width=520 height=260 tabindex=0></canvas><script>
    const g = c.getContext("2d");
    let score = 0, name = "", said = "", tick = 0;
    const buttons = {{ Start: () => score += {points}, Stop() {{}}, Delete() {{}} }};
    function draw() {{
      g.fillStyle = "#14213d"; g.fillRect(0, 0, 520, 260); g.font = "18px sans-serif";
      Object.keys(buttons).forEach((label, n) => {{
        g.fillStyle = "#fca311"; g.fillRect(20 + n * 72, 20, 70, 36);
        g.fillStyle = "#000"; g.fillText(label, 28 + n * 72, 44);
      }});
      g.fillStyle = "#fff"; g.fillText("Score: " + score, 20, 100);
      g.fillText("Name: " + name, 20, 140); g.fillText(said, 20, 180);
      g.fillStyle = `hsl(${{tick * 47}} 90% ${{45 + tick * 13 % 50}}%)`;
      g.fillRect({ship} - 25, 200, 50, 22);
    }}
    c.onclick = ({{ offsetX: x, offsetY: y }}) => {{
      const label = y > 20 && y < 56 && Object.keys(buttons)[Math.floor((x - 20) / 72)];
      const hit = Math.abs(x - {ship}) < 25 && Math.abs(y - 211) < 11;
      if (label) buttons[label](); else said = hit ? "Ship sunk" : "Missed";
      fetch("/mark/" + (label || "shot")); draw();
    }};
    c.onkeydown = ({{ key }}) => {{ name += key.length == 1 ? key : ""; draw(); }};
    draw(); if ({int(moves)}) setInterval(() => {{ tick++; draw(); }}, 15);</script>"""


def setting(app, **more):
    return rules(**{"url": app.url, "viewport": "560x300", "ocr": "auto", "timeout": 1.5} | more)


def run_with(project, script, *arguments):
    with ModelServer("compatible", script) as server:
        return project.run("--model", server.model, *arguments, env=server.env | ENV), server


def test_literal_steps_find_click_type_and_check_drawn_text(project, app):
    app.pages.update({"/": game(), "/bug": game(points=-10)})
    scores = 'Click "Start"\nExpected: The Score is 10'
    project.write(
        {
            "rules.md": setting(app),
            "good.txt": f'{scores}\nType "{NAME}"\nExpected: "Name" is "{NAME}"\nReport the Score',
            "bug.txt": rules(url=f"{app.url}/bug") + scores,
            "absent.txt": '"Game over" is not shown',
            "field.txt": 'Type "Ada" into the Name field',
            "never.txt": rules(never=["Delete"]) + 'Click "Delete"',
            "off.txt": "---\nocr: off\n---\n" + scores,
            "secret.txt": 'Click "Stop"\nType "${secret:PASS}"\nExpected: "Name" is "Bob"',
        }
    )

    run = project.run(env=ENV)

    assert run.outcomes == {
        "absent.txt": "error",
        "bug.txt": "failed",
        "field.txt": "error",
        "good.txt": "passed",
        "never.txt": "error",
        "off.txt": "failed",
        "secret.txt": ANY,  # It fails where OCR is sure of the secret, and errs where not.
    }, run.output
    step = run["good.txt"]["steps"][0]
    assert step["observed"] == "Score: 10 (read by OCR)"
    assert step["notes"] == ["Its text was found by OCR."]
    assert 'shows "-10"' in run["bug.txt"]["reason"]
    assert "Click it, and then" in run["field.txt"]["reason"]
    assert '"ocr: auto"' in run["off.txt"]["reason"]
    assert app.marks == ["Start", "Start", "Stop"]

    assert "•••" in run["secret.txt"]["steps"][1]["observed"]
    assert not any(b"zebra" in path.read_bytes() for path in run.folder.rglob("*.*"))
    picture = Image.open(run.folder / run["secret.txt"]["steps"][1]["screenshot"])
    assert picture.convert("L").crop((85, 128, 220, 142)).getextrema()[1] < 80


def test_a_models_clicks_are_replayed_only_while_their_places_look_the_same(project, app):
    app.pages["/"] = game()
    task = 'Get going\nExpected: The Score is 10\nFire at the ship\nExpected: "Ship sunk" is shown'
    project.write({"rules.md": setting(app), "a.txt": task})

    def point(x, y):
        return act({"do": "click", "x": x, "y": y})

    run, _ = run_with(project, Script([point(45, 38), point(400, 210)]))

    recording = next((project.folder / "recordings").rglob("a.*")).read_text("utf-8")
    assert run.status == 0, run.output
    assert 'Click "Start"' in recording
    assert 'Click the point 400/210 that looks like "560x300 32 ' in recording

    app.pages["/moved"] = game(ship=300)
    moved = {"b.txt": rules(url=f"{app.url}/moved") + task}
    moved["/recordings/b.txt.yaml"] = recording.replace("a.txt", "b.txt")
    run = project.write(moved).run(env=ENV)

    assert [step["how"] for step in run["a.txt"]["steps"]] == ["replay"] * 2
    assert run.outcomes == {"a.txt": "passed", "b.txt": "error"}, run.output
    assert app.marks == ["Start", "shot"] * 2 + ["Start"]
    assert "out of date: the point 400/210 doesn't look as it did" in run["b.txt"]["reason"]

    run, _ = run_with(project, Script([point(300, 210)]), "tasks/b.txt")

    assert (run["b.txt"]["steps"][1]["how"], app.marks[5:]) == ("healed", ["Start", "shot"])


def test_a_model_is_guarded_and_a_place_in_motion_is_not_recorded(project, app):
    app.pages.update({"/": game(), "/moving": game(moves=True)})
    project.write(
        {
            "rules.md": setting(app),
            "a.txt": 'Tidy up\nExpected: "Score" is shown',
            "b.txt": rules(url=f"{app.url}/moving") + 'Fire away\nExpected: "Ship sunk" is shown',
        }
    )
    clicks = [act({"do": "click", "x": x, "y": y}) for x, y in ((195, 38), (400, 210))]

    run, server = run_with(project, Script(clicks))

    assert (run.outcomes, app.marks) == ({"a.txt": "error", "b.txt": "passed"}, ["shot"]), (
        run.output
    )
    assert "Nobody confirmed" in run["a.txt"]["reason"]
    assert "Score: 0" in server.requests[0].text
    assert "Ask the model" in next((project.folder / "recordings").rglob("b.*")).read_text("utf-8")
