"""The sentences that drag, scroll, answer a dialog, wait, remember, report or use a tool."""

from decimal import Decimal

from taskwalk.language.check_forms.rows import QUANTITY
from taskwalk.language.forms import Form
from taskwalk.language.slots import one_of
from taskwalk.ui import actions as a
from taskwalk.ui.target import Target

_DIALOG = (
    "[the ][browser |native |javascript |js ][confirmation |confirm ]"
    "((dialog|alert)[ box]|prompt|confirmation|modal[ dialog| window])"
)
_UNTIL = "(scroll[ the (page|list|screen)]|swipe)[ up| down] (until|till)"
_READ = "[the (value|text) of ]"
_DIRECTION = one_of({way: way for way in ("up", "down", "left", "right")})
_UNIT = one_of({"ms|milliseconds?": "0.001", "s|secs?|seconds?": "1", "mins?|minutes?": "60"})


def _wait(count: str, unit: str) -> a.Wait | None:
    if "$" in count:
        return a.Wait(count) if unit == "1" else None
    return a.Wait(f"{(Decimal(count) * Decimal(unit)).normalize():f}")


def _swipe(direction: a.Direction, target: Target | None = None) -> a.Swipe | None:
    # In "Swipe down and up" and "Swipe the screen left", nothing is named.
    is_vague = target and target.bare and not target.words[0].isupper()
    return None if is_vague else a.Swipe(direction, target)


def _locate(target: Target) -> a.ScrollTo | None:
    # 'Find "Milk"' and 'Find the "Milk" item' may ask for a search.
    is_control = target.kind in ("button", "link", "field", "checkbox", "dropdown", "section")
    return a.ScrollTo(target) if is_control and target.words else None


FORMS = (
    Form(
        "other",
        [
            "drag {target} and drop[ it] (onto|on|into|in|to) {onto:target}",
            *(
                f"drag[( and | & |-and-)drop] {{target}} {joint} {{onto:target}}"
                for joint in ("onto", "(to|into)")
            ),
        ],
        a.Drag,
        ['Drag "Task A" to "Done"', 'Drag the "Task A" card and drop it on the "Done" column'],
    ),
    Form(
        "other",
        [
            "scroll[ the page][ up| down] to [the ]{direction:end}[ of [the ](page|screen)]",
            "scroll [the page ]{direction}[ the page]",
        ],
        a.Scroll,
        ["Scroll down", "Scroll to the bottom"],
        {"direction": _DIRECTION, "end": one_of({"top": "top", "bottom|end": "bottom"})},
    ),
    Form(
        "other",
        [
            "scroll[ the page][ up| down] to {target}",
            "scroll {target} into view",
            f"{_UNTIL} {{target}} (is (visible|shown|displayed|in view)|appears)",
            f"{_UNTIL} (you|i) [can ]see {{target}}",
        ],
        a.ScrollTo,
        ['Scroll to "Footer"', 'Scroll down until "Row 45" is visible'],
    ),
    Form("other", ["(locate|find) {target}"], _locate, ['Locate the "Help" link']),
    Form(
        "other",
        [
            "swipe [to the ]{direction}[ on the screen]",
            "swipe [to the ]{direction} on {target}",
            "swipe [on ]{target} [to the ]{direction}",
        ],
        _swipe,
        ["Swipe left", 'Swipe left on the "Milk" row'],
        {"direction": _DIRECTION},
    ),
    Form(
        "other",
        ["(swipe|drag) from {target} to {onto:target}"],
        # "From left to right" names no control.
        lambda target, onto: None if target.bare or onto.bare else a.Drag(target, onto),
        ["Swipe from the point 540/1600 to the point 540/400"],
    ),
    Form(
        "other",
        [f"{{accept}} {_DIALOG}"],
        a.Answer,
        ["Accept the dialog", "Dismiss the dialog"],
        {"accept": one_of({"accept|confirm": True, "dismiss|cancel|close": False})},
    ),
    Form(
        "other",
        ["(wait|pause|sleep)[ for] {count}[ ]{unit}"],
        _wait,
        ["Wait 2 seconds", "Wait for 500 ms"],
        {"unit": _UNIT},
    ),
    Form(
        "other",
        [
            "wait for [the ]page to [fully ](load|finish loading)[ fully| completely]",
            "wait (until|till) [the ]page ((is|has) [fully |completely ]loaded|loads)",
        ],
        a.WaitForPage,
        ["Wait for the page to load"],
    ),
    Form(
        "other",
        ["(take|capture|save|include|attach) [a ]screenshot[ of the [current ](page|screen)]"],
        a.TakeScreenshot,
        ["Take a screenshot"],
    ),
    Form(
        "other",
        [f"(remember|note|store|save) {_READ}{{target:quantity}} (as|in) {{variable}}"],
        a.Remember,
        ["Remember the Total as ${total}", "Remember the number of items in the Cart list as ${n}"],
        {"quantity": QUANTITY},
    ),
    Form(
        "other",
        [f"[read and ]report {_READ}{{target}}[ in (the|your) [task ](summary|report)]"],
        a.Report,
        ["Report the Total"],
    ),
    Form(
        "other",
        ["(use|call|run) the {name:tool} tool[ with {arguments}]"],
        a.UseTool,
        ['Use the greeting tool with name "Ada"'],
    ),
)
