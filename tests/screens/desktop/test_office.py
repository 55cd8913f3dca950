"""Windows, tabs, tables, settings and failures, in one run against a real GTK app."""

from pathlib import Path

import pytest

from conformance.on_desktop import DESKTOP, gtk_app, require
from projects import Project, rules

pytestmark = pytest.mark.slow

OFFICE = gtk_app(Path(__file__).with_name("office.py"))
PASSING = {
    "context_menu": 'Right-click "Letter"\nClick "Stamp"\nExpected: "Stamped" is shown',
    "click_beside_a_menu": 'Right-click "Letter"\nClick "Keys"\nExpected: "Keys: 0" is shown',
    "drag": 'Drag "Parcel" to "Tray"\nExpected: "Filed parcel" is shown',
    "table": """
        Click the Invoices tab
        Expected: The "Invoice 3" row contains "Paid"
        Double-click "Invoice 24"
        Expected: "Opened Invoice 24" is shown
        """,
    "long_table": 'Click the Archive tab\nDouble-click "Invoice 30"\n'
    'Expected: "Opened Invoice 30" is shown',
    "scrolled_away": 'Click the Drawers tab\nClick "Drawer 27"\nExpected: "Drew 27" is shown',
    "second_window": """
        Click "Annex"
        Expected: "Only in the annex" is shown
        Switch to the "Office" window
        Expected: "Only in the annex" is not shown
        Use the focus_window tool with title "Annex"
        Expected: The title is "Annex"
        Close the window
        Expected: The title is "Office"
        """,
    "by_value": rules(type_by="value", click_by="action", enter_after_typing=True)
    + 'Type "Zoë" into the Customer field\nExpected: "Searched for Zoë" is shown\n'
    'Click "Letter"\nExpected: "Letter clicked" is shown',
    "outlined": rules(outline_controls=True) + 'Click "Keys"\nExpected: "Keys: 0" is shown',
}
OTHERS = {
    "page_of_another_tab": rules(timeout=0.5) + 'Verify that "Drawer 1" is shown',
    "rest_of_a_long_table": rules(timeout=0.5)
    + 'Click the Archive tab\nExpected: "Invoice 2900" is not shown',
    "x_crash": 'Click "Fail"\nExpected: "Error" is not shown',
    "y_hang": rules(load_timeout=5) + 'Click "Freeze"\nExpected: "Error" is not shown',
    "z_after": 'Click "Letter"\nExpected: "Letter clicked" is shown',
    "zz_unknown_app": 'Open the "touch made" app',
}


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    require()
    project = Project(tmp_path_factory.mktemp("office"))
    quick = {"reaction_time": 0.3, "timeout": 10, "screenshots": "failures"}
    project.write({"rules.md": rules(**DESKTOP, **quick, app="Office", apps={"Office": OFFICE})})
    for name, steps in (PASSING | OTHERS).items():
        project.write({f"{name}/setup.txt": "Click the Tools tab", f"{name}/a.txt": steps})
    return project.run(env={"ANTHROPIC_API_KEY": "", "OPENAI_API_KEY": "sk-not-for-apps"})


@pytest.mark.parametrize("name", [*PASSING, "z_after"])
def test_it_passes(run, name):
    item = run[f"{name}/a.txt"]

    assert (item["outcome"], item["verified"]) == ("passed", True), item["reason"]


@pytest.mark.parametrize(
    ("name", "outcome", "words"),
    [
        ("page_of_another_tab", "failed", "Drawer 1"),
        ("rest_of_a_long_table", "error", ""),
        ("x_crash", "failed", 'ended with status 3, after printing "Out of paper"'),
        ("y_hang", "error", "may be hanging"),
        ("zz_unknown_app", "error", 'No app called "touch made"'),
    ],
)
def test_it_does_not_pass(run, name, outcome, words):
    item = run[f"{name}/a.txt"]

    assert item["outcome"] == outcome, item["reason"]
    assert words in item["reason"]
