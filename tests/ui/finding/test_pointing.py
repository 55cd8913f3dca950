"""A point becomes the most stable target that finds what is there."""

from PIL import Image

from taskwalk.language.grammar import parse
from taskwalk.language.printer import sentence
from taskwalk.ui import actions as a
from taskwalk.ui.finding.find import find
from taskwalk.ui.finding.pointing import target_at
from taskwalk.ui.pictured import phrase_node
from taskwalk.ui.snapshot import Box, Node, Snapshot

PICTURE = Image.radial_gradient("L").convert("RGB")


def icon(place, **facts):
    return Node("generic", states=frozenset({"clickable"}), box=Box(50 * place, 0, 40, 40), **facts)


def screen(*nodes, **facts):
    return Snapshot(Node("document", children=(Node("toolbar", children=nodes, **facts),)))


def click_at(place, snapshot):
    click = a.Click(target_at((50 * place + 9, 9), snapshot, PICTURE))
    assert parse(sentence(click)) == (click,)
    return click


def test_a_control_with_no_words_goes_by_its_id_even_where_others_share_that():
    snapshot = screen(icon(0, test_id="share"), icon(1, test_id="star"), icon(2, test_id="star"))

    assert sentence(click_at(0, snapshot)) == 'Click the control with test id "share"'
    assert sentence(click_at(2, snapshot)) == 'Click the second control with test id "star"'


def test_a_password_field_with_no_name_is_not_called_by_its_position():
    masked = {"states": frozenset({"masked"}), "input_type": "password"}
    fields = (
        Node("textbox", box=Box(50 * n, 0, 40, 40), **one) for n, one in enumerate(({}, masked))
    )

    assert sentence(click_at(1, screen(*fields))) == 'Click the "Password" field'


def test_without_an_id_it_goes_by_its_path_from_the_nearest_id():
    said = sentence(click_at(1, screen(icon(0), icon(1), test_id="bar")))

    assert said == 'Click the control with path "generic[2 of 2]" in the control with test id "bar"'


def test_a_path_leads_nowhere_once_a_control_has_been_added():
    snapshot = screen(icon(0), second := icon(1))
    target = click_at(1, snapshot).target

    assert (target.path, find(target, snapshot, "press").nodes) == (
        "toolbar/generic[2 of 2]",
        (second,),
    )
    assert not find(target, screen(icon(0), icon(1), icon(2)), "press").nodes


def test_drawn_text_names_a_point_only_where_it_is_sure_alone_and_meant_whole():
    texts = [("Start", ()), ("Edit", ()), ("Edit", ()), ("Qu1t", ("Qu1t",)), ("On / Off", ())]
    snapshot = screen(
        *(phrase_node(*one, Box(50 * n, 0, 40, 20), str(n)) for n, one in enumerate(texts))
    )

    assert sentence(click_at(0, snapshot)) == 'Click "Start"'
    assert all(click_at(place, snapshot).target.surroundings for place in (1, 2, 3, 4))


def test_a_point_on_a_canvas_is_not_the_middle_of_what_holds_the_canvas():
    canvas = Node("generic", looks_like="canvas", box=Box(0, 0, 200, 200))
    holder = Node(
        "generic",
        states=frozenset({"clickable"}),
        box=Box(0, 0, 200, 240),
        children=(canvas, Node("text", text="Map", box=Box(0, 210, 40, 20))),
    )

    assert click_at(1, screen(holder)).target.point == (59, 9)
