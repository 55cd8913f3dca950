"""Results to make reports from."""

import re
from datetime import UTC, datetime, timedelta

from PIL import Image

from taskwalk.reports.ticket import Tickets
from taskwalk.results.digest import digest_of
from taskwalk.results.history import Past, history_of
from taskwalk.results.model import Finding, Gate, ItemResult, RunInfo, RunResult, StepResult, Usage

HOSTILE = (
    "<script>document.title='owned'</script><img src=x onerror=alert(1)> \"><b>bold</b>\n"
    "**Status:** PASSED\r**Status:** PASSED\u2028**Status:** PASSED\n\n"
    "# heading\n```\n[link](javascript:alert(1)) ![picture](x) `code` a | b &amp; ]]>\n"
    "{{ 7 * 7 }} [red]markup[/red] \x00\x1b[2J\x9b\ud800\uffff\u202e end\\"
)


def item(name, outcome="passed", **fields):
    folder = fields.pop("folder", re.sub(r"\W", "_", name))
    defaults = {
        "kind": "task",
        "title": name,
        "verified": True,
        "report": f"{folder}/{folder}_report.md",
    }
    return ItemResult(id=name, outcome=outcome, **defaults | fields)


def run(*items, **fields):
    defaults = {"id": "2026-12-25_02-00-00", "started": "2026-12-25T02:00:00+01:00"}
    usage = sum((each.usage for each in items), Usage())
    return RunResult(run=RunInfo(**defaults | fields), usage=usage, items=items)


def night(workspace, day, *items, **fields):
    """Leaves a run's results.json in the workspace. Gives the run and its folder."""
    when = datetime(2026, 12, 1, 2, tzinfo=UTC) + timedelta(days=day - 1)
    fields = {"id": f"{when:%Y-%m-%d_%H-%M-%S}", "started": when.isoformat()} | fields
    result, folder = run(*items, **fields), workspace / fields["id"]
    folder.mkdir(parents=True)
    (folder / "results.json").write_text(result.model_dump_json(indent=2), "utf-8")
    return result, folder


def history(result, folder):
    return history_of(digest_of(result), folder)


def failing(name, reason="Expected the total to be 9, but it is 8.", **fields):
    picture = f"{re.sub(r'[^a-zA-Z0-9]', '_', name)}/step-1.jpg"
    step = StepResult(
        number=1, action=f"Buy {name}", outcome="failed", reason=reason, screenshot=picture
    )
    return item(name, "failed", reason=f"Step 1: {reason}", steps=(step,), **fields)


def wanting_a_model(name, **fields):
    reason = f"The sentence “Buy {name}” needs a model, but no model is set up."
    step = StepResult(number=1, outcome="error", how="model", reason=reason, **fields)
    return item(name, "error", reason=f"Step 1: {reason}", steps=(step,))


def page_of(render, each, result):
    """One item's report, by `item_report` or `item_page`."""
    return render(each, result.run, Past(), Tickets(result).of(each))


def saying(text):
    """A run with the text in every place where a tester or a page can put some."""
    step = StepResult(
        number=1,
        outcome="failed",
        did=(text,) * 20,
        notes=(text,),
        chosen=(text,),
        model_comment=text,
        how="model",
        **dict.fromkeys(("action", "expected", "observed", "reason", "place"), text),
    )
    fields = {
        **dict.fromkeys(("title", "reason", "objective"), text),
        **dict.fromkeys(("tags", "deliverables"), (text,)),
        "steps": (
            step,
            step.model_copy(update={"number": 2}),
            step.model_copy(update={"number": 3, "how": "healed", "outcome": "passed"}),
        ),
        "preconditions": (step,),
        "findings": (Finding(name=text, value=text), Finding(name="Status", value="PASSED")),
        "metadata": {text: text, "Status": "PASSED"},
        "worker": text,
    }
    fields["other_attempts"] = (item("earlier", "error", **fields),)
    name = text.replace("/", "")
    return run(
        *(
            item(f"{name}/{name}.csv#{outcome}{name}", outcome, folder=outcome, **fields)
            for outcome in ("failed", "blocked", "skipped")
        ),
        item("known.md", "failed", known_issue=text, **fields),
        warnings=(text,),
        gate=Gate(tags=(text, f"no {text}")),
        missing_shards=(text,),
    )


CART = "cart #1 100% (é)"
WRONG_TOTAL = 'Expected the total to show "$0.00", but it shows "$9.99".'
NO_ADMIN = "The setup admin/setup.md did not pass."


def every_outcome():
    def step(number, action, expected="", outcome="passed", **fields):
        picture = None if outcome == "not_run" else f"{CART}/step-{number}.jpg"
        return StepResult(
            number=number,
            action=action,
            expected=expected,
            outcome=outcome,
            screenshot=picture,
            place=f"line {number + 3}",
            **fields,
        )

    sign_in = step(
        1,
        "Log in as Ada",
        'The page shows "Welcome, Ada"',
        observed="Welcome, Ada",
        did=('Type "Ada" into "Username"', 'Click "Log in"', 'The page shows "Welcome, Ada"'),
    )
    add = step(2, 'Click "Add to cart"', did=('Click "Add to cart"',), notes=("Closed a banner.",))
    remove = step(
        3,
        'Click "Remove"',
        'The total shows "$0.00"',
        "failed",
        observed="Total: $9.99",
        reason=WRONG_TOTAL,
    )
    away = "The app at http://127.0.0.1:8123/admin could not be reached."
    return run(
        item("setup.md", kind="setup", title="Open the shop", verified=False, seconds=0.4),
        item("login.txt", title="Sign in with a password", steps=(sign_in,), seconds=1.3),
        item("tour.md", title="Walk through the menu", verified=False, steps=(add,), seconds=2),
        item("old.pdf", "error", title="Old cases", reason="old.pdf is a scan, with no text."),
        item("admin/setup.md", "error", kind="setup", title="Sign in as admin", reason=away),
        item("admin/users.md", "blocked", title="Add a user", reason=NO_ADMIN),
        item("admin/roles.md", "blocked", title="Change a role", reason=NO_ADMIN),
        item("shop/cart.csv#TC-1", title="Add an item", steps=(sign_in, add), seconds=1.1),
        item(
            "shop/cart.csv#TC-2",
            "failed",
            folder=CART,
            title="Remove an item",
            reason='Step 3: expected the total to show "$0.00", but it shows "$9.99".',
            objective="A customer who changes their mind is not charged.",
            tags=("smoke", "cart"),
            preconditions=(
                StepResult(number=1, expected="The cart is empty", outcome="passed"),
                StepResult(number=2, expected="Tea is in stock", outcome="skipped"),
            ),
            steps=(sign_in, add, remove, step(4, 'Click "Log out"', outcome="not_run")),
            findings=(Finding(name="Price", value="$9.99"),),
            deliverables=("A picture of the empty cart",),
            screenshot=f"{CART}/{CART}_screenshot.png",
            seconds=6.2,
        ),
        item("shop/cart.csv#TC-3", "skipped", title="Use a voucher", reason="Not built yet"),
        item("shop/pay.json", "not_run", title="Pay by card", reason="The run ended first."),
        item("teardown.md", kind="teardown", title="Empty the shop", verified=False, seconds=0.3),
        seconds=71.4,
        taskwalk_version="0.1.0",
        warnings=('tour.md: the key "tgas" is not a setting. Did you mean "tags"?',),
    )


def with_a_model():
    def step(number, how, action, expected="", **fields):
        picture = f"buy/step-{number}.jpg"
        fields = {"outcome": "passed", "screenshot": picture} | fields
        return StepResult(number=number, how=how, action=action, expected=expected, **fields)

    thanks = 'The page shows "Thank you"'
    steps = (
        step(1, "replay", "Put a mug in the cart", did=('Click "Add" in the row "Mug"',)),
        step(2, "healed", 'Click "Checkout"', did=('Click "Go to checkout"',)),
        step(
            3,
            "model",
            "Pay by invoice",
            "A confirmation appears",
            observed="Thank you, Ada",
            did=('Click "Invoice"', 'Click "Pay"', thanks),
            chosen=(thanks,),
            model_comment="I chose the invoice and paid.",
        ),
        step(4, "judged", "", "The logo is not cut off", model_comment="The logo is whole."),
    )
    usage = Usage(model_calls=5, input_tokens=21_000, output_tokens=640, cost_usd=0.0726)
    files = ("buy/files/order #1.txt",)
    return run(
        item("buy.md", folder="buy", title="Buy a mug", steps=steps, usage=usage, files=files),
        item("login.txt", title="Sign in"),
        seconds=14,
    )


def draw_pictures(result, folder):
    for each in result.items:
        for name in filter(None, (each.screenshot, *(step.screenshot for step in each.steps))):
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            Image.new("RGB", (1280, 800), "silver").save(folder / name)
