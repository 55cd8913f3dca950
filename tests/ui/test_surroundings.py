"""A recorded point is known again through noise, and not once its place has changed."""

import io

import pytest
from PIL import Image, ImageDraw, ImageFilter

from taskwalk.language.grammar import parse
from taskwalk.language.printer import sentence
from taskwalk.language.variables import fill
from taskwalk.ui import actions as a
from taskwalk.ui.surroundings import difference, surroundings_of
from taskwalk.ui.target import Target

SHIP = 300, 200


def scene(x=300, colour="#d22", label="Go", cover=None, size=(640, 400), quality=80, blur=0):
    image = Image.new("RGB", size, "#eef")
    draw = ImageDraw.Draw(image)
    draw.rounded_rectangle((x - 26, 184, x + 26, 216), 8, colour)
    draw.text((x, 200), label, "white", anchor="mm", font_size=18)
    if cover:
        draw.rectangle(cover, "#888")
    image.filter(ImageFilter.GaussianBlur(blur)).save(
        saved := io.BytesIO(), "JPEG", quality=quality
    )
    return Image.open(saved)


@pytest.mark.parametrize(
    "now",
    [{}, {"quality": 30}, {"blur": 0.7}, {"x": 301}, {"cover": (500, 20, 620, 90)}],
    ids=str,
)
def test_noise_and_changes_elsewhere_are_tolerated(now):
    assert difference(surroundings_of(SHIP, scene()), SHIP, scene(**now)) == ""


@pytest.mark.parametrize(
    "now",
    [
        {"x": 306},
        {"x": 500},
        {"colour": "#0a7a0a"},
        {"label": "No"},
        {"label": ""},
        {"cover": (295, 195, 305, 205)},
        {"cover": (0, 0, 640, 400)},
    ],
    ids=str,
)
def test_a_moved_changed_or_covered_target_is_refused(now):
    assert "moved, changed" in difference(surroundings_of(SHIP, scene()), SHIP, scene(**now))


def test_another_screen_size_is_refused():
    said = difference(surroundings_of(SHIP, scene()), SHIP, scene(size=(800, 400)))

    assert said == "the screen is 800x400, and was 640x400"


def test_a_plain_patch_is_known_by_what_lies_further_out():
    point = 420, 200
    looks = surroundings_of(point, scene())

    assert difference(looks, point, scene(quality=40)) == ""
    assert difference(looks, point, scene(x=100))
    assert difference(looks, point, Image.new("RGB", (640, 400), "#eef"))
    assert difference(looks, point, scene(cover=(417, 197, 423, 203)))


def test_a_straight_edge_alone_fixes_no_place():
    def bar(left):
        image = Image.new("RGB", (640, 400), "white")
        ImageDraw.Draw(image).rectangle((left, 190, left + 300, 210), "navy")
        return image

    assert difference(surroundings_of(SHIP, bar(150)), SHIP, bar(220))


@pytest.mark.parametrize("point", [SHIP, (0, 0), (639, 399)])
def test_it_is_written_into_the_sentence_and_read_back(point):
    target = Target(point=point, surroundings=surroundings_of(point, scene()))

    for action in (a.Click(target), a.Click(target, "long-press"), a.Drag(target, target)):
        assert parse(sentence(action)) == (action,)
        assert fill(action, str.swapcase) == action
    assert len(sentence(a.Click(target))) < 140


def test_a_damaged_fingerprint_is_no_sentence():
    assert parse('Click the point 3/4 that looks like "a red ship"') is None
