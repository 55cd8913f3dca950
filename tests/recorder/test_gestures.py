"""What each gesture is recorded as, on a real page."""

import pytest

from projects import Project, rules
from taskwalk.authoring.live import Live
from taskwalk.authoring.recorder import controls, views
from taskwalk.authoring.recorder.frames import Stale
from taskwalk.authoring.recorder.mirror import Mirror
from taskwalk.authoring.recorder.strokes import Stroke
from taskwalk.authoring.recorder.take import Take
from taskwalk.errors import TaskwalkError

pytestmark = pytest.mark.browser

PAGE = """
<!doctype html><meta charset="utf-8"><title>Kit</title>
<p id="out">Ready</p>
<p><label>Name <input value="Ada"></label> <label>Password <input type="password"></label>
<p><label><input type="checkbox"> Terms</label> <label>Due <input type="date"></label>
<ul id="list">
  <li>Milk <button onclick="this.parentNode.remove()">Delete</button>
  <li>Eggs <button onclick="this.parentNode.remove()">Delete</button>
  <li>Rice <button onclick="this.parentNode.remove()">Delete</button>
</ul>
<ul>
  <li><h3>Fern</h3><p>It sulks unless it is watered often.</p><button>Water</button>
  <li><h3>Cactus</h3><p>It asks for nothing at all, all year.</p><button>Water</button>
</ul>
<p><button data-testid="star" onclick="out.textContent = 'Starred'">
  <svg width="16" height="16"></svg></button>
<p><button onclick="out.textContent = 'Hello, ' + prompt('Who?')">Ask</button>
  <button onclick="out.textContent = 'Gone'">Close account</button>
  <button ondblclick="out.textContent = 'Twice'">Pay ${fee}</button>
<p><span draggable="true">Card</span> &nbsp; &nbsp; &nbsp; &nbsp;
  <span ondragover="return false" ondrop="out.textContent = 'Dropped'">Tray</span>
<p>msg 1 created<p>issue 5 was edited<p>Sum <b>12 kg</b>
<table style="position: absolute; top: 0; right: 0"><tr><th>Tool<th>Stock<th>Sold
  <tr><td>Saw<td>31<td>4<tr><td>Axe<td>5<td>6</table>
<div style="height: 3000px"></div>
"""


@pytest.fixture(scope="module")
def live(tmp_path_factory):
    folder = tmp_path_factory.mktemp("gestures")
    own = rules(url="_site", never=["Close account"], allow=[], settle=50)
    Project(folder).write({"_site/index.html": PAGE, "rules.md": own})
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(folder)
        with Live(folder / "tasks", settings={"screenshots": "failures"}) as opened:
            opened.start(literal=True)
            yield opened


class Hand:
    def __init__(self, live):
        live.do("Open the app")
        self.now = 0
        self.live, self.mirror, self.take = live, Mirror(), Take(live, lambda: self.now)
        self.look()

    def look(self):
        self.mirror.refresh(self.live)
        self.frame = self.mirror.latest
        return views.view_of(self.frame, self.take)

    def place(self, name, role=None, nth=0):
        parts = views.view_of(self.frame, self.take)["parts"]
        fitting = (p for p in parts if name in (p["name"], p["id"]) and role in (None, p["role"]))
        x, y, width, height = sorted((part["box"] for part in fitting), key=lambda b: b[1])[nth]
        return (x + width / 2) / self.frame.size[0], (y + height / 2) / self.frame.size[1]

    def press(self, start, end=None, **how):
        return self.take.stroke(Stroke(start, end or start, (640, 400), **how), lambda: self.frame)

    def shows(self, text):
        return text in self.live.snapshot().root.lines

    @property
    def steps(self):
        return self.take.steps.sentences


@pytest.fixture
def hand(live):
    return Hand(live)


def test_pointer_gestures(hand):
    hand.press(hand.place("Terms", "text"))
    hand.press(hand.place("star"))
    assert hand.shows("Starred")
    hand.press(hand.place("Pay ${fee}", "button"), clicks=2)
    assert hand.shows("Twice")
    hand.press(hand.place("Card"), hand.place("Tray"), seconds=0.7)
    assert hand.shows("Dropped")
    assert hand.press(hand.place("Due", "textbox")).outline.text == "2026-01-31"
    hand.look()
    hand.press(hand.place("Terms", "checkbox"))
    hand.press(hand.place("Water", "button"))
    controls.scroll(hand.take, 5, 120)
    assert hand.steps == [
        'Tick the "Terms" checkbox',
        'Click the control with test id "star"',
        'Double-click the "Pay $${fee}" button',
        'Drag "Card" onto "Tray"',
        'Untick the "Terms" checkbox',
        'Click the "Water" button in the "Fern" item',
        "Scroll down",
    ]


def test_a_stale_mirror_never_records_what_has_taken_a_control_s_place(hand):
    milk, rice = hand.place("Delete", "button", 0), hand.place("Delete", "button", 2)
    hand.press(hand.place("Name", "textbox"))
    hand.live.do('Click "Delete" in the "Milk" item')
    with pytest.raises(Stale):
        hand.press(milk)
    with pytest.raises(TaskwalkError, match="Click the field"):
        hand.take.write("a password")
    hand.press(rice)
    assert hand.steps[1:] == ['Click the "Delete" button in the "Rice" item']
    assert "Eggs" in hand.live.snapshot().root.caption


def test_the_rules_hold(hand):
    with pytest.raises(TaskwalkError, match="never"):
        hand.press(hand.place("Close account", "button"))
    with pytest.raises(TaskwalkError, match="allowed"):
        controls.open_address(hand.take, "https://elsewhere.invalid/")
    with pytest.raises(TaskwalkError, match="holds a password"):
        controls.open_address(hand.take, hand.live.snapshot().address.replace("//", "//ada:tulip@"))
    assert hand.steps == []
    assert hand.shows("Ready")


def test_keys_and_pauses(hand):
    take = hand.take
    take.keep_pauses(True)
    hand.now += 2.2
    hand.press(hand.place("Name", "textbox"))
    take.write(' "L"')
    take.show_typing()
    assert hand.steps[1:] == ['Type "Ada ""L""" into the "Name" field']
    hand.now += 5
    take.press("Ctrl+A")
    take.write("${x}y")
    take.press("Backspace")
    take.wait()
    assert hand.steps == ["Wait 2 seconds", 'Type "$${x}" into the "Name" field', "Wait 1 second"]
    assert hand.live.do('The "Name" field is "$${x}"').outcome == "passed"


def test_a_password_in_a_written_step_becomes_a_secret(hand):
    hand.take.say("Enter 'tulip-77-door' as Password")
    hand.take.say('Type "tulip-77-door" into the Name field')
    assert [text.count("${secret:PASSWORD}") for text in hand.steps] == [1, 1]
    assert "tulip" not in f"{hand.steps} {hand.look()}"


def test_a_prompt_and_a_check(hand):
    hand.press(hand.place("Ask", "button"))
    assert hand.look()["dialog"] == {"message": "Who?", "answer": "", "has_choice": True}
    controls.answer(hand.take, True, "Bo")
    assert hand.steps[1:] == ['Type "Bo"', "Accept the dialog"]
    hand.look()
    offered = {
        name: [one["label"] for one in views.checks_at(place, hand.frame, hand.take)["choices"]]
        for name in ("Hello, Bo", "Name", "issue 5 was edited", "12 kg", "31")
        if (place := hand.place(name, "textbox" if name == "Name" else None))
    }
    assert offered == {
        "Hello, Bo": ['"Hello, Bo" is shown'],
        "issue 5 was edited": ['"issue 5 was edited" is shown'],
        "12 kg": ['"Sum" is "12 kg"', '"12 kg" is shown', '"Sum 12 kg" is shown'],
        "Name": ['The "Name" field is "Ada"', 'The "Name" field is shown'],
        "31": ['"Stock" in the "Saw" row is "31"', 'The "Saw" row contains "31"', '"31" is shown'],
    }
