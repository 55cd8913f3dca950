"""Refs and stillness, for trees that have no handles."""

from taskwalk.screens.native.refs import Refs
from taskwalk.screens.native.stillness import Stillness
from taskwalk.ui.snapshot import Box, Node, Snapshot


def button(text, y=0, role="button"):
    return Node(role, box=Box(0, y, 100, 20), children=(Node("text", text=text),))


def field(name, value=""):
    return Node("textbox", name, value=value, box=Box(0, 50, 100, 20))


def labelled(refs, *nodes, page="main"):
    refs.label(Node("document", children=(Node("generic", children=nodes),)), page)
    return [node.ref for node in nodes]


def test_controls_keep_their_refs_when_one_comes_before_them():
    refs = Refs()
    save, name = labelled(refs, button("Save"), field("Name"))

    new, *old = labelled(refs, button("Undo"), button("Save", 30), field("Name", "Ada"))

    assert old == [save, name]
    assert new not in old


def test_another_field_in_the_same_place_is_another_control():
    refs = Refs()

    assert labelled(refs, field("User")) != labelled(refs, field("Code"))


def test_a_scrolled_list_keeps_its_ref_and_gives_no_rows_ref_to_another():
    def page(first):
        rows = tuple(button(f"Row {first + n}", 20 * n, "listitem") for n in range(4))
        (own,) = labelled(refs, Node("list", states=frozenset({"partial"}), children=rows))
        return own, [row.ref for row in rows]

    refs = Refs()
    (own, top), (same, lower) = page(1), page(4)

    assert (own, top[3]) == (same, lower[0])
    assert not set(top) & set(lower[1:])


def test_what_a_dialog_hid_comes_back_as_itself_but_another_page_does_not():
    refs = Refs()
    before = labelled(refs, button("Save"), field("Name"))
    labelled(refs, Node("dialog", children=(button("OK"),)))

    assert labelled(refs, button("Save"), field("Name")) == before
    assert not set(labelled(refs, button("Save"), field("Name"), page="next")) & set(before)


def seen(*nodes):
    return Snapshot(Node("document", children=nodes))


def test_stillness_counts_from_the_action_and_from_a_change_but_not_from_a_clock():
    stillness = Stillness()
    stillness.saw(seen(button("9:41"), button("10%")), 0, 0)
    stillness.acted(10)
    assert stillness.still_for(11, 1.5) == 0

    stillness.saw(seen(button("9:42"), button("10%")), 11, 12)
    assert stillness.still_for(12, 1.5) == 0.5

    stillness.saw(seen(button("9:42"), button("20%")), 12, 14)
    assert (stillness.still_for(14, 1.5), stillness.still_for(15, 1.5)) == (0, 0.5)


def test_a_control_that_slides_in_is_not_tapped_until_it_rests():
    def is_moving(y, at):
        stillness.saw(seen(node := Node("button", box=Box(0, y, 9, 9), ref="a")), at, at)
        return stillness.is_moving([node])

    stillness = Stillness()
    stillness.acted(0)

    assert [is_moving(300, 0.1), is_moving(200, 0.2), is_moving(200, 0.3)] == [True, True, False]
