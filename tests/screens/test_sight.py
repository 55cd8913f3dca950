"""Real OCR, on pictures that a stand-in for a screen hands over."""

import io
import sys

import pytest
from PIL import Image, ImageDraw

from taskwalk.errors import StepError
from taskwalk.running.acting.guards import refuse_never
from taskwalk.screens.sight import with_sight
from taskwalk.screens.sight.misread_secrets import add_misread
from taskwalk.secrets import Secrets
from taskwalk.settings import Settings
from taskwalk.ui import actions as a
from taskwalk.ui.checks import Shown
from taskwalk.ui.finding.find import find
from taskwalk.ui.judging.judge import judge
from taskwalk.ui.screen import NotReady
from taskwalk.ui.snapshot import Box, Node, Snapshot
from taskwalk.ui.target import Target

WHOLE = Box(0, 0, 400, 160)
CANVAS = Node("generic", looks_like="canvas", box=WHOLE, states=frozenset({"clickable"}))


@pytest.fixture(autouse=True)
def _one_thread(monkeypatch):
    monkeypatch.setenv("OMP_NUM_THREADS", "1")


class Drawn:
    def __init__(self, texts, *nodes, frames=()):
        self.texts, self.frames, self.nodes = texts, frames, nodes
        self.pictures, self.done = 0, []

    def snapshot(self):
        return Snapshot(Node("document", children=self.nodes))

    def screenshot(self):
        self.pictures += 1
        image = Image.new("RGB", WHOLE[2:], "white")
        draw = ImageDraw.Draw(image)
        for frame in self.frames:
            draw.rectangle(frame, "#e4e4e4", "#555")
        for at, text in self.texts.items():
            draw.text(at, text, "black", font_size=18)
        image.save(saved := io.BytesIO(), "JPEG", quality=80)
        return saved.getvalue()

    def perform(self, action, nodes=()):
        self.done.append([(node.role, node.box) for node in nodes])


def seeing(inner, ocr="auto"):
    return with_sight(inner, Settings(ocr=ocr), Secrets({}))


def click(screen, words):
    (node,) = find(Target(words), screen.snapshot(), "press").nodes
    return lambda: screen.perform(a.Click(Target(words)), (node,))


def test_an_ordinary_screen_pays_nothing():
    inner = Drawn({}, Node("text", text="Hello", box=WHOLE))

    assert with_sight(inner, Settings(), Secrets({})) is inner
    assert Settings().ocr == "off"
    assert (seeing(inner).snapshot().root.lines, inner.pictures) == (("Hello",), 0)


def test_never_covers_the_margin_of_a_drawn_button_and_not_its_neighbour():
    snapshot = seeing(Drawn({(40, 40): "Delete", (40, 100): "Keep"}, CANVAS)).snapshot()

    def click_at(x, y):
        point = Node("point", box=Box(x, y, 0, 0))
        refuse_never(a.Click(Target(point=(x, y))), [point], snapshot, ["Delete"])

    click_at(30, 110)
    click_at(300, 50)
    with pytest.raises(StepError, match='"Delete" is listed'):
        click_at(30, 50)


def test_buttons_on_one_line_are_apart_and_the_words_of_one_are_not():
    texts = {(20, 20): "Yes", (64, 20): "No", (20, 70): "Do not save", (150, 70): "Cancel"}
    inner = Drawn(texts, CANVAS, frames=[(13, 12, 56, 50), (57, 12, 96, 50)])
    screen = seeing(inner)

    click(screen, "No")()

    assert screen.snapshot().root.lines == ("Yes", "No", "Do not save", "Cancel")
    assert not find(Target("Save"), screen.snapshot(), "press").nodes
    ((role, box),) = inner.done[0]
    assert (role, 64 < box.x < 90, 20 < box.y < 42) == ("point", True, True)


def test_text_that_has_changed_since_it_was_read_is_not_clicked():
    inner = Drawn({(20, 20): "Start"})
    screen = seeing(inner)
    press = click(screen, "Start")
    inner.texts = {(20, 20): "Erase"}

    with pytest.raises(NotReady):
        press()

    assert (inner.done, screen.snapshot().root.lines) == ([], ("Erase",))


def test_the_same_pixels_are_read_once(monkeypatch):
    from taskwalk.screens.sight.reader import shared_reader

    screen = seeing(Drawn({(20, 20): "Start"}))
    first = screen.snapshot()
    monkeypatch.setattr(shared_reader(), "_detector", None)

    assert [n.ref for n in screen.snapshot().nodes] == [n.ref for n in first.nodes]


@pytest.mark.parametrize("ocr", ["auto", "always"])
def test_what_the_tree_has_is_not_read_a_second_time(ocr):
    texts = {(20, 20): "Score 18", (20, 60): "Ada", (20, 110): "Drawn"}
    own = Node("text", text="Score 1B", box=Box(20, 20, 80, 22))
    field = Node("textbox", value="Ada", box=Box(15, 55, 200, 30))

    snapshot = seeing(Drawn(texts, own, field, CANVAS), ocr).snapshot()

    assert snapshot.root.lines == ("Score 1B", "Drawn")


def test_a_number_that_runs_out_of_view_is_no_evidence():
    wide = Node("generic", looks_like="canvas", box=Box(0, 0, 900, 160))

    snapshot = seeing(Drawn({(338, 20): "Sum 12500"}, wide)).snapshot()

    assert snapshot.root.lines == ("Sum 12",)
    assert judge(Shown("Sum 12"), snapshot).holds is None


def test_a_screen_that_gives_no_picture_shows_nothing_old():
    inner = Drawn({(20, 20): "Start"}, CANVAS)
    screen = seeing(inner)
    assert screen.snapshot().root.lines == ("Start",)
    inner.screenshot = lambda: None

    assert screen.snapshot().loading


def test_a_missing_extra_says_what_to_install(monkeypatch):
    monkeypatch.setitem(sys.modules, "rapidocr", None)
    monkeypatch.delitem(sys.modules, "taskwalk.screens.sight.reader", raising=False)

    with pytest.raises(StepError, match=r'pip install "taskwalk\[ocr\]"'):
        seeing(Drawn({})).snapshot()


@pytest.mark.parametrize(
    "misread", ["Tr0ub4dor-lO", "Troub4d0r-1O", "Tr0ub4 dor-10", "Tr0u4dor-10", "Tr0ub4\ndor-l0"]
)
def test_a_misread_secret_is_masked(misread):
    secrets = Secrets({})
    secrets.add(["Tr0ub4dor-10"])
    text = f"Your key: {misread} is ready\nTrouble ahead"

    add_misread(text, secrets)

    assert secrets.mask(text) == "Your key: ••• is ready\nTrouble ahead"
