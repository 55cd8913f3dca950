"""The Probe app, which each platform builds for the conformance suite.

`on_<platform>.py` has a context manager `rig(folder)` that yields a `Rig`. The app has state, and
only a real touch in the right place changes it. Its first screen fits without scrolling:

| Control | Does |
|---|---|
| text "Probe" | |
| the result, a text | starts as "Ready" |
| field "Name" | |
| masked field "Password" | |
| button "Greet" | result: "Hello, NAME!" |
| button "Log in" | result: "Password has N characters" |
| checkbox or switch "Subscribe", off | result: "Subscribed" or "Unsubscribed" |
| dropdown "Size": Small (chosen), Medium, Large | result: "Chose Large" |
| button "Count: 0" | adds 1 to its own caption |
| disabled button "Archive" | |
| button "Delete" | modal dialog "Delete everything?"; "OK": "Deleted", "Cancel": "Kept" |
| button "Save" | changes nothing for 0.8 s; then result: "Could not save" |
| button "Hold me" | pressed for 0.5 s or more, result: "Held"; otherwise "Tapped" |
| button "Red" | is filled with #ff0000 in a screenshot, where nothing else is |
| button "Rows" | shows the second screen instead |
| button "Crash" | the app crashes; opened again, it is as new |
| button "Reset" | puts all of the above back |

The second screen has a button "Done", which goes back, and a scrolling list of "Row 1" to "Row 60"
with at most 15 in view. A click on a row goes back, with the result "Picked Row 45".
"""

from dataclasses import dataclass, field

QUICK = {"reaction_time": 0.3}
"""Only "Save" takes its time."""


@dataclass(frozen=True)
class Rig:
    settings: dict
    """A rules file's front matter: `platform`, `app` or `url`, `device` and so on."""
    env: dict = field(default_factory=dict)
    """Variables that a run needs."""
    lacks: frozenset = frozenset()
    """What the platform doesn't have, among "dropdown", "long press" and "crash"."""
