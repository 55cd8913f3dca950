"""Which screens count as the same kind."""

import pytest

from taskwalk.running.learning.screen_kinds import kind_of
from taskwalk.settings import Settings
from taskwalk.ui.snapshot import Node, Snapshot


def text(role, words, **facts):
    return Node(role, children=(Node("text", text=words),), **facts)


def kind(address="https://shop.test/orders/12", heading="Order 12", more=(), **settings):
    nodes = (*[text("heading", heading)] * bool(heading), text("button", "Next"), *more)
    return kind_of(Snapshot(Node("document", children=nodes), address), Settings(**settings), str)


@pytest.mark.parametrize(
    ("changes", "is_same"),
    [
        ({"address": "https://shop.test:8443/orders/4077", "heading": "Order 4,077"}, True),
        ({"address": "https://shop.test/orders/550e8400-e29b-41d4-a716-446655440abc"}, True),
        ({"more": [Node("row", children=(text("button", "Remove the mug"),))]}, True),
        ({"more": [Node("status", children=(text("button", "Undo"),))]}, True),
        ({"address": "https://shop.test/invoices/12"}, False),
        ({"address": "https://shop.test/orders/12#/edit"}, False),
        ({"heading": "Invoice 12"}, False),
        ({"more": [Node("dialog", "Are you sure?", states=frozenset({"modal"}))]}, False),
        ({"more": [Node("row", children=(Node("textbox", "Reason"),))]}, False),
    ],
    ids=str,
)
def test_data_does_not_change_a_screens_kind(changes, is_same):
    assert (kind(**changes).layout == kind().layout) == is_same


def test_states_steps_and_plain_titles_tell_screens_apart():
    boxes = (Node("checkbox", "Gift", states=frozenset(one)) for one in ((), ["checked"]))
    kinds = [kind(more=[box]) for box in boxes]
    kinds += [kind(heading=f"Step {number} of 3") for number in (1, 2)]
    for title in ("Wi-Fi", "Display"):
        root = Node("document", children=(Node("text", text=title), text("button", "Back")))
        kinds.append(kind_of(Snapshot(root), Settings(platform="android"), str))

    assert len({one.layout for one in kinds}) == len(kinds)
    assert kind_of(Snapshot(Node("document")), Settings(), str).layout == ""


def test_an_app_is_a_host_a_package_or_a_program():
    assert kind().app == "shop.test"
    assert kind("com.shop/.Main", platform="android").app == "com.shop"
    assert kind(platform="desktop", app=r"C:\Tools\Till.exe").app == "till.exe"
