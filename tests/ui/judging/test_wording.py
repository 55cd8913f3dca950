"""What stands around a text or a value decides a claim only where it changes the meaning."""

import pytest

from taskwalk.language.grammar import parse
from taskwalk.ui.judging.judge import judge
from taskwalk.ui.snapshot import Node, Snapshot


def node(role, *parts, state="", **facts):
    children = tuple(Node("text", text=one) if isinstance(one, str) else one for one in parts)
    return Node(role, children=children, states=frozenset(state.split()), **facts)


def holds(claim, *parts, address=""):
    (check,) = parse(claim)
    return judge(check, Snapshot(node("document", *parts), address)).holds


@pytest.mark.parametrize(
    ("text", "line", "verdict"),
    [
        ("Last updated", "Last updated: Never", True),
        ("Assigned to", "Assigned to: None", True),
        ("Paid by", "Paid by: none", True),
        ("added to your cart", "Coke Zero was added to your cart", True),
        ("Saved", "No problem, your changes were saved", True),
        ("Uploaded", "Zero files uploaded", None),
        ("Assigned to", "Not assigned to anyone", None),
        ("Saved", "Your changes are being saved", None),
        ("Saved", "Your changes will now be saved", None),
        ("Paid", "Partially paid", None),
        ("Partially paid", "Partially paid", True),
        ("Saved", "Saved - no", None),
        ("Saved", "Saved: No changes", None),
        ("Saved: No changes", "Saved: No changes", True),
        ("Imported", "Imported: 0 rows.", None),
        ("Deleted", "Deleted: nothing", None),
        ("Imported", "Imported: 10 rows", True),
        ("Imported", "Imported: 0 errors", True),
        ("Saved", "Saved: no problems", True),
        ("Notified", "You'll be notified", None),
        ("Saved", "No changes to your profile were saved", None),
        ("Sent", "None of the messages were sent", None),
    ],
)
def test_only_words_that_take_a_text_back_put_it_in_doubt(text, line, verdict):
    assert holds(f'"{text}" is shown', node("paragraph", line)) is verdict


@pytest.mark.parametrize(
    ("titles", "cells", "verdict"),
    [
        (("Name", "Admin"), ("Mohammed", "No"), True),
        (("Country", "Users"), ("United Kingdom", "0"), True),
        (("Property", "Value"), ("Refunded", "No"), None),
    ],
)
def test_a_cell_answers_the_title_of_its_column(titles, cells, verdict):
    head = node("row", *(node("columnheader", one) for one in titles))
    table = node("table", head, node("row", *(node("cell", one) for one in cells)))

    assert holds(f'"{cells[0]}" is shown', table) is verdict


@pytest.mark.parametrize(
    ("claim", "line", "verdict"),
    [
        ('The Total is "$1,200"', "Total: $1,200.00", True),
        ('The Total is "$1,200.00"', "Total: $1200.00", False),
        ('The Total is not "$1,200"', "Total: $1,200.00", False),
        ('The Total is not "1,200"', "Total: $1,200.00", None),
        ("The Total is not $5.00", "Total: $5", None),
        ("The Total is not $5.00", "Total: $6", True),
        ("The Total is not $5.00", "Total: €5", True),
        ('The Stock is at least "1 entry"', "Stock: 7 entries", True),
        ('The Time is less than "5 minutes"', "Time: 3 min", True),
        ('The Time is greater than "5 m"', "Time: 300 ms", None),
        ("The Unread is greater than 0", "Unread: 99+", True),
        ("The Unread is not 0", "Unread: 99+", True),
        ("The Unread is less than 5", "Unread: 99+", False),
        ("The Unread is at most 99", "Unread: 99+", None),
        ("The Unread is not 120", "Unread: 99+", None),
    ],
)
def test_an_amount_is_the_same_however_it_is_written(claim, line, verdict):
    assert holds(claim, node("paragraph", line)) is verdict


@pytest.mark.parametrize(
    ("value", "is_empty"),
    [("€", False), ("%", False), (">=", False), ("★★★", False), ("---", True), ("- Select", True)],
)
def test_a_symbol_in_a_dropdown_is_a_choice(value, is_empty):
    dropdown = node("combobox", name="Unit", value=value, state="native")

    assert holds("The Unit dropdown is empty", dropdown) is is_empty


@pytest.mark.parametrize(
    ("link", "verdict"), [("Change status", True), ("Change requested", False)]
)
def test_a_link_that_tells_of_a_state_is_part_of_the_value(link, verdict):
    cell = node("cell", "Draft ", node("link", link, state="inline"))
    table = node("table", node("row", node("rowheader", "Stage"), cell))

    assert holds('The Stage is "Draft"', table) is verdict


@pytest.mark.parametrize(("place", "verdict"), [("banner", True), ("main", None)])
def test_a_login_form_in_the_header_stands_in_for_no_page(place, verdict):
    password = node("textbox", name="Password", value="", state="masked")
    parts = node(place, password, node("button", "Log in")), node("heading", "Our range", level=1)

    assert holds("The Products page is shown", *parts, address="http://a.test/products") is verdict
