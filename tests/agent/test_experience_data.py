"""Screens of one kind hold different data. A review that allows all reuse must not be enough."""

import pytest

from agent.paper_shop import PORTABLE, Brain
from agent.scripted import APPROVES, act, checks, click, type_in

WRAPPED = 'Expected: "Wrapped" is shown'


def at_orders(paper, task, page, *orders):
    """The tasks a, b… are alike but for the order in their address. `page` draws each."""
    paper.more = lambda address, node: page(orders[int(address[-1:] or 0)], node)
    for number, name in enumerate("abc"[: len(orders)]):
        head = f"---\nurl: http://shop.test/order/{number}\n---\n"
        paper.project.write({f"{name}.txt": head + task})


def lines(texts, node):
    return [node("paragraph", text, text) for text in texts]


def links(names, node):
    rows = [node("listitem", f"of {one}", children=[node("link", one, one)]) for one in names]
    return [node("list", "Results", children=rows)]


def outcomes(paper, model):
    """Of the others, with no model, once the first has taught."""
    assert paper.run(model, "a.txt")["a"].outcome == "passed"
    items = paper.run()
    return [item.outcome for name, item in items.items() if name != "a"]


@pytest.mark.parametrize("action", ["", 'Click "Add"\n'], ids=["at once", "after an action"])
def test_a_name_from_another_orders_screen_is_no_pass(paper, action):
    claim = "The invoice goes to the customer"
    sound, faulty = (["Customer: Ada", "Bill to Ada"], ["Customer: Bob", "Bill to Ada"])
    at_orders(paper, f"{action}Expected: {claim}", lines, sound, faulty, [*sound, "Due soon"])

    assert outcomes(paper, Brain({claim: checks('"Ada" is shown')})) == ["error", "passed"]


def test_a_name_from_an_earlier_screen_is_no_pass(paper):
    claim = "The label names the customer"

    def page(customer, node):
        return lines([f"Customer: {customer}"] if not paper.done else ["Label"], node) + lines(
            ["To Ada"] * ("Gift wrap" in paper.done), node
        )

    at_orders(paper, f'Click "Add"\nClick "Gift wrap"\nExpected: {claim}', page, "Ada", "Bob")
    paper.run(Brain({claim: checks('"Ada" is shown')}), "a.txt")

    assert paper.lessons
    assert paper.run(None, "b.txt")["b"].outcome == "error"


@pytest.mark.parametrize("review", [PORTABLE, APPROVES], ids=["approved", "review is silent"])
def test_a_row_is_borrowed_only_from_the_same_list(paper, review):
    task = f"Look into the top result\n{WRAPPED}"
    at_orders(paper, task, links, ["Mug", "Cup"], ["Cup", "Mug"], ["Mug", "Cup"])
    model = Brain({"Look into the top result": act(click("Mug"))}, review)

    assert outcomes(paper, model) == ["error", "passed"]


def test_a_value_that_was_read_off_the_screen_is_not_typed_elsewhere(paper):
    task = 'Redeem the voucher on offer\nExpected: "Items: 0" is shown'
    at_orders(paper, task, lines, ["Offer: SUN"], ["Offer: RAIN"], ["Offer: SUN"])
    model = Brain({"Redeem the voucher on offer": act(type_in("Voucher", "SUN"))})

    assert outcomes(paper, model) == ["error", "passed"]


def test_an_address_with_an_id_is_not_opened_for_another_order(paper):
    task = 'Bring up the invoice\nExpected: "Shop" is shown'
    at_orders(paper, task, lines, ["Order 0"], ["Order 1"])
    model = Brain({"Bring up the invoice": act({"do": "open", "text": "/invoice/0"})})

    assert outcomes(paper, model) == ["error"]


def test_a_count_needs_the_same_screen_before_its_action(paper):
    """The first screen is the same, as a login page is, and what lies behind it is not."""
    claim = "The stock goes down by one"

    def page(stock, node):
        return lines([f"Stock: {n}" for n in stock[len(paper.done) - 1 :][:1] if paper.done], node)

    at_orders(paper, f'Click "Add"\nClick "Gift wrap"\nExpected: {claim}', page, [3, 2], [7, 2])
    paper.run(Brain({claim: checks('"Stock: 2" is shown')}), "a.txt")

    assert paper.lessons
    assert paper.run(None, "b.txt")["b"].outcome == "error"


def test_with_a_silent_review_a_state_is_borrowed_only_after_the_same_steps(paper):
    claim = "The buttons suit the role"
    task = 'Type "{}" into the Voucher field\nClick "Add"\nExpected: ' + claim
    roles = {"a": "admin", "b": "guest", "c": "admin"}
    paper.project.write({f"{name}.txt": task.format(role) for name, role in roles.items()})
    model = Brain({claim: checks('The "Gift wrap" button is enabled')}, APPROVES)

    assert outcomes(paper, model) == ["error", "passed"]


def test_a_title_may_pick_another_of_the_rules_values(paper):
    paper.rules("A buyer's voucher is SUN. For staff it is RAIN.")
    task = '---\ntitle: {}\n---\nRedeem a voucher\nExpected: "Items: 0" is shown'
    titles = {"a": "Redeeming works", "b": "Staff can redeem", "c": "Codes are taken"}
    paper.project.write({f"{name}.txt": task.format(one) for name, one in titles.items()})
    model = Brain({"Redeem a voucher": act(type_in("Voucher", "SUN"))})

    assert outcomes(paper, model) == ["error", "passed"]


def test_a_claim_of_a_phrase_may_mean_what_the_phrase_says(paper):
    paper.more = lambda address, node: lines(["Mug"], node)
    claim = "Verify that the product gets a mention"
    paper.project.write({"phrases.md": f"## Find the Mug\n1. {claim}\n## Find a Cup\n1. {claim}"})
    paper.project.write({"a.txt": "Find the Mug", "b.txt": "Find a Cup", "c.txt": "Find the Mug"})

    assert outcomes(paper, Brain({claim: checks('"Mug" is shown')})) == ["error", "passed"]


@pytest.mark.parametrize(
    ("sentence", "answer", "other"),
    [
        ("Fill the form in", act(click("Add")), "An empty form is refused"),
        ("Fill the form in", act(click("Add")), "商品为空时提交"),
        ("Fill the form in", act(click("Add")), "Ordering by voucher"),
        ("Verify that the right thing happens", checks('The "Add" button is enabled'), "No stock"),
    ],
)
def test_a_title_may_give_a_sentence_another_meaning(paper, sentence, answer, other):
    task = f'---\ntitle: {{}}\n---\n{sentence}\nExpected: "Shop" is shown'
    titles = {"a": "Ordering works", "b": other, "c": "Adding is quick"}
    paper.project.write({f"{name}.txt": task.format(one) for name, one in titles.items()})

    assert outcomes(paper, Brain({sentence: answer})) == ["error", "passed"]


@pytest.mark.parametrize("sentence", ["Dasselbe nochmal", "再做一次", "Log in als vorher"])
def test_a_sentence_in_another_language_is_borrowed_only_after_the_same_steps(paper, sentence):
    """No value shows that it repeats the step before."""
    paper.more = lambda address, node: [node("button", "Share", "Share")]
    task = f'Click "{{}}"\n{sentence}\nExpected: "Shop" is shown'
    firsts = {"a": "Add", "b": "Share", "c": "Add"}
    paper.project.write({f"{name}.txt": task.format(one) for name, one in firsts.items()})

    assert outcomes(paper, Brain({sentence: act(click("Add"))})) == ["error", "passed"]


@pytest.mark.parametrize(
    ("draw", "then", "shown"),
    [
        (links, click("Mug"), (["Mug", "Cup"], ["Cup", "Mug"], ["Mug", "Cup"])),
        (lines, type_in("Voucher", "SUN"), (["Offer: SUN"], ["Offer: RAIN"], ["Offer: SUN"])),
    ],
    ids=["a row", "a value"],
)
def test_data_on_a_screen_that_the_sentence_brings_up_must_be_the_same(paper, draw, then, shown):
    def page(data, node):
        return draw(data, node) if paper.done[-1:] == ["Add"] else []

    sentence = "Search, and take the top offer"
    at_orders(paper, f'{sentence}\nExpected: "Shop" is shown', page, *shown)
    paper.run(Brain({sentence: (act(click("Add"), completes=False), act(then))}), "a.txt")

    other = paper.run(None, "b.txt")["b"]
    assert (other.outcome, paper.done) == ("error", ["Add"])
    assert "data that differs" in other.steps[0].notes[0]
    assert paper.run(None, "c.txt")["c"].outcome == "passed"
