"""Verdicts on pages that stand still: a real browser reads each once, and nothing is waited for."""

import pytest

from taskwalk.language.grammar import parse
from taskwalk.screens.browser.driver import BrowserDriver
from taskwalk.settings import Settings
from taskwalk.ui.actions import Open
from taskwalk.ui.judging.judge import judge
from webapp import WebApp

pytestmark = pytest.mark.browser

NAV = "<nav><a href=/>Start</a> <a href=/help>Help</a></nav>"
LINKS = "<ul style=display:flex><li><a href=/>Start</a><li><a href=/help>Help</a></ul>"
TICKET = """<h1>Ticket</h1>
<table><tr><th>Status<td>Failed<td><button>Retry</button>
<tr><th>Owner<td>Ada<td><a href=/owner>Change</a>
<tr><th>Payment<td>Paid <a href=/parts>in part</a>
<tr><th>Result<td>Rejected<td>3 May</table>
<p>Total: $1,200.00<p>Fee: $12.50<p>Tip: $2.5<p>Size: 2 GB<p>Sent to ada@shop.test.au."""

# A page's path and markup, and whether each claim holds there. None is "can't tell".
PAGES = {
    "/pictures": (
        """<img alt=Logo src=/gone.png width=99 height=40>
        <img alt=Map src="data:image/svg+xml,<svg xmlns='http://www.w3.org/2000/svg'/>">""",
        {
            'The "Logo" image is shown': False,
            'The "Logo" image is not shown': None,
            'The "Map" image is shown': True,
        },
    ),
    "/records": (
        f"""<nav>{LINKS}</nav>{LINKS}<nav><ul><li><a href=/>Reports</a></ul></nav>
        <table><tr><th>Name<th>Stock<tr><td>Saw<td>3<tr><td>Drill<td>7<tr><td>Axe<td>9</table>""",
        {
            '"Saw" is not displayed in the list': False,
            'The list does not contain "Saw"': False,
            '"Drill" is displayed in the list': True,
            '"Hammer" is not displayed in the list': True,
            'The list contains "Start"': False,
            "The list has 2 items": False,
            "The list has 3 items": True,
        },
    ),
    "/titled_records": (
        f"""<h1>Tools</h1>{LINKS}<table style=border-spacing:0></table>
        <table><tr><th>Name<th>Active<tr><td>Saw<td><span class="fa fa-check"></span>
        <tr><td>Axe<td><img alt=Yes src=/yes.png><tr><td>Awl<td><span></span></table>""",
        {
            'The Tools table contains "Saw"': True,
            'The Tools list contains "Saw"': True,
            'The second "Tools" table contains "Saw"': True,
            'The Tools list does not contain "Saw"': False,
            '"Active" in the "Saw" row is empty': None,
            '"Active" in the "Axe" row is empty': None,
            '"Active" in the "Awl" row is empty': True,
        },
    ),
    "/records_in_plain_boxes": (
        f"<nav>{LINKS}</nav><div>Saw</div><div>Drill</div>",
        {'"Saw" is not displayed in the list': False},
    ),
    "/list_beside_a_table": (
        "<ul><li>Saw<li>Axe</ul><table><tr><th>Name<th>Stock<tr><td>Drill<td>7</table>",
        {'The list contains "Saw"': True, 'The list contains "Drill"': False},
    ),
    "/denied": (
        """<p>Saved: no<p>Verified: ✗<dl><dt>Insured<dd>No</dl><p>Invoiced: No. 17
        <p>Nothing was exported<p>0 files uploaded<p>The plan was not successfully renewed
        <p>Your changes will be published at noon<p>No problem, your seat is booked
        <p>It must be at least 8 characters<p>10 files copied<p>Done - no errors
        <table><tr><th>Refunded<td>false</table><button>Mark as paid</button>""",
        {
            '"Saved" is shown': None,
            '"Verified" is shown': None,
            '"Insured" is shown': None,
            '"Refunded" is shown': None,
            '"Exported" is shown': None,
            '"Uploaded" is shown': None,
            '"Renewed" is shown': None,
            '"Published" is shown': None,
            '"Paid" is shown': None,
            '"Saved: no" is shown': True,
            '"Saved:" is shown': True,
            'Saved is "no"': True,
            '"Invoiced" is shown': True,
            '"Booked" is shown': True,
            '"Copied" is shown': True,
            '"Done" is shown': True,
            '"at least 8 characters" is shown': True,
            '"Saved" is not shown': False,
        },
    ),
    "/answers": (
        """<table><tr><th>Name<th>Admin<th>Trial<tr><td>Ada<td>No<td>No</table>
        <ul aria-label=Stock><li>Bolt, in stock: yes<li>Nut, in stock: no</ul>
        <div role=dialog><p>Delete the file</p><button>No</button> <button>Yes</button></div>""",
        {
            '"Ada" is shown': True,
            '"Admin" is shown': True,
            '"Delete the file" is shown': True,
            'Every item in the Stock list contains "in stock"': None,
        },
    ),
    "/ticket": (
        TICKET,
        {
            'The Status is not "Failed"': False,
            'The Status is "Failed"': True,
            'The Owner is "Ada"': True,
            'The Payment is "Paid"': False,
            'The Result is not "Rejected"': None,
            'The Result is not "Accepted"': True,
            "The Total is $1200": True,
            "The Total is not $1200": False,
            "The Total is €1200": False,
            "The Total is $120": False,
            "The Total shows 1200": True,
            "The Fee shows 12.5": True,
            "The Fee does not show 12.5": False,
            "The Fee shows 12": False,
            "The Tip shows 2.50": False,
            "The Tip is $2.50": False,
            'The Size is less than "5 MB"': None,
            'The Size is less than "5 GB"': True,
            "The Size is less than 5": True,
            '"ada@shop.test" is shown': False,
            '"ada@shop.test.au" is shown': True,
        },
    ),
    "/form": (
        """<label>Email * <input></label> <label>City (required) <input></label>
        <label>Zip <input></label> <label>Code <input value=A1 disabled></label>
        <label>Country <select><option value="">Select a country<option>Peru</select></label>
        <label>Size <select><option>Small<option>Large</select></label>""",
        {
            "The Email field is marked required": True,
            "The City field is marked required": True,
            "The Email field is not marked required": False,
            "The Zip field is marked required": False,
            "The Code field is read-only": True,
            "The Code field is not read-only": False,
            "The Zip field is read-only": False,
            "The Country dropdown is not empty": False,
            "The Country dropdown is empty": True,
            "The Size dropdown is empty": False,
        },
    ),
    "/choices": (
        """<fieldset><legend>Toppings</legend><label><input type=checkbox checked>Ham</label>
        <label><input type=checkbox checked>Egg</label><label><input type=checkbox>Corn</label>
        </fieldset><fieldset><legend>Size</legend><label><input type=radio>Small</label>
        <label><input type=radio checked>Large</label></fieldset>
        <div>Crust<br><input type=radio>Thin <input type=radio checked>Thick</div>
        <p><label>Name <input value=Ada></label><br><label>City <input></label>
        <p><label><input type=checkbox checked>Disable alerts</label>
        <label><input type=checkbox checked>Do not send me news</label>
        <label><input type=checkbox checked>Send me offers</label>""",
        {
            'The Size is "Small"': False,
            'The Size is "Large"': True,
            'The Size is not "Large"': False,
            'The Crust is "Thin"': None,
            'The Name is "Ada"': True,
            "Alerts is on": None,
            "News is on": None,
            "Offers is on": True,
            '"Ham" is not selected in Toppings': None,
            '"Corn" is not selected in Toppings': True,
            'Toppings contains "Ham"': True,
        },
    ),
    "/chart": (
        '<h1>Sales</h1><p style=height:900px>Up<p><canvas aria-label="Q3 forecast"></canvas>',
        {'"Q3" is not shown': None, '"Q4" is not shown': True},
    ),
    "/blank/dashboard": (
        "<title>Dashboard</title><div id=app></div>",
        {"The Dashboard page is shown": None},
    ),
    "/broken/dashboard": (
        f"{NAV}<p>Something went wrong.",
        {"The Dashboard page is shown": None, "The Cart page is shown": False},
    ),
    "/locked/dashboard": (
        "<h1>Welcome back</h1><input aria-label=User><input type=password><button>Sign in</button>",
        {"The Dashboard page is shown": None},
    ),
    "/login": (
        "<h1>Welcome back</h1><input aria-label=User><input type=password><button>Sign in</button>",
        {"The Login page is shown": True},
    ),
    "/dashboard": (f"{NAV}<p>3 open orders", {"The Dashboard page is shown": True}),
    "/game": ("<canvas width=600 height=400></canvas>", {"The Game page is shown": True}),
    "/figures": (
        """<p>Debt: 5.00-<p>Stock: &lt;5<p>Seats: 10+<p>Previous balance: $10<p>Order total: $7
        <p>Customer: null<p>Agent: Nan-Li<p>Tax: $NaN
        <ul aria-label=Tags><li>Could not load tags</ul>
        <table><tr><th>Item<th>Price<tr><td>Milk<td><s>$5.00</s> $2.00<tr><td>Tea<td>$3.00""",
        {
            "The Debt is greater than 0": None,
            "The Stock is at least 5": None,
            "The Seats is at most 10": None,
            "The Balance is 10": None,
            "The Total is 7": True,
            'Text matching "Customer: {word}" is shown': False,
            'Text matching "Agent: {word}" is shown': True,
            "The Tax is not empty": None,
            "The Agent is not empty": True,
            "The Tags list has at least 1 item": None,
            "The Price column is sorted in ascending order": True,
            "Every value in the Price column is less than 4": True,
        },
    ),
}
CLAIMS = [(path, claim) for path, (_, claims) in PAGES.items() for claim in claims]


@pytest.fixture(scope="module")
def snapshots():
    app, driver, taken = WebApp(), BrowserDriver(Settings()), {}
    app.pages.update({path: page for path, (page, _) in PAGES.items()})
    try:
        screen = driver.open(Settings(), None, more=False)
        for path in PAGES:
            screen.perform(Open(app.url + path))
            while (snapshot := screen.snapshot()).pending or snapshot.half_loaded:
                screen.await_work(0.1)
            taken[path] = snapshot
    finally:
        driver.close()
        app.close()
    return taken


@pytest.mark.parametrize(("path", "claim"), CLAIMS)
def test_a_claim_is_judged_as_a_careful_person_would(snapshots, path, claim):
    (check,) = parse(claim)

    verdict = judge(check, snapshots[path])

    assert verdict.holds is PAGES[path][1][claim], verdict
