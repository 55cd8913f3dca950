"""The sentences that do something. The first form that reads a sentence wins."""

import re
from dataclasses import replace
from decimal import Decimal

from taskwalk.language.forms import Form
from taskwalk.language.row_forms import QUANTITY
from taskwalk.language.slots import one_of
from taskwalk.ui import actions as a
from taskwalk.ui.target import Target

_GO = "(open|go to|navigate to|visit|browse to|load)"
_SITE = "(url|address|site|website|page|link)"
_APP = "(app|application)"
_TYPE = "(type|enter|input|write)"
_INTO = "(into|in|in to|as|for|on)"
_CHOOSE = "(select|choose|pick)"
_DIALOG = "[the ][browser |native ][confirmation |confirm ](dialog|alert|prompt|confirmation)"
_READ = "[the (value|text) of ]"

_DIRECTION = one_of({way: way for way in ("up", "down", "left", "right")})
_HOVER = "hover(?: (?:the|your) (?:mouse|cursor))?|mouse ?over|move the (?:mouse|cursor)"
_GESTURE = one_of(
    {
        "double[- ]?(?:click|tap)": "double-click",
        "right[- ]?click": "right-click",
        "long[- ]?(?:press|tap|click)|(?:press|tap) and hold": "long-press",
        _HOVER: "hover",
        "(?:left[- ])?click|tap|push|press|hit": "click",
    }
)
_UNIT = one_of({"ms|milliseconds?": "0.001", "s|secs?|seconds?": "1", "mins?|minutes?": "60"})

# Words that only say what sort of value follows. Any other may change the value: "uppercase".
_SORTS = re.compile(
    r"user|(?:user|nick)?name|first|last|full|password|e-?mail|address|phone|number|text|value|code"
    r"|amount|date|search|term|keyword|query|word|string|id|url|title|comment|message|quantity"
)
_QUALIFIES = re.compile(
    r"\b(?:than|with|like|missing|containing|including|excluding|(?:upper|lower) ?case)\b"
    r"|\b(?:of|from|to|in|by|over|under)$",
    re.IGNORECASE,
)
_NO_NAME = re.compile(
    r"(?:over|one|two|three)\b|(?i:enter|return|tab|esc|escape|space)(?: key)? (?:for|to)\b"
)


def _click(target: Target, gesture: a.Gesture) -> a.Click | None:
    return None if not target.quoted and _NO_NAME.match(target.words) else a.Click(target, gesture)


def _clear(field: Target, article: str = "") -> a.Type | None:
    # "Clear completed" is more likely a button's name than an order to empty a field.
    return None if field.bare and field.words.islower() and not article else a.Type("", field)


def _tick(target: Target, on: bool = True, check: bool = False) -> a.Toggle:
    # 'Check "Saved"' may ask for a look, so only a box of that very name is ticked.
    return a.Toggle(replace(target, whole=check and not target.kind), on)


def _wait(count: str, unit: str) -> a.Wait | None:
    if "$" in count:
        return a.Wait(count) if unit == "1" else None
    return a.Wait(f"{(Decimal(count) * Decimal(unit)).normalize():f}")


def _select(target: Target) -> a.Select | a.Toggle | a.Click | None:
    if target.kind in ("checkbox", "radio button"):
        return a.Toggle(target, on=True)
    if target.kind in ("tab", "menu item", "row", "link", "button"):
        return a.Click(target)
    if target == Target(target.words, target.kind) and target.kind in ("", "option"):
        return a.Select(target.words) if target.quoted or target.words[:1].isupper() else None
    return None


def _press_in(keys: str, field: Target) -> tuple[a.Click, a.Press] | None:
    return (a.Click(field), a.Press(keys)) if field.kind == "field" else None


def _type_datum(datum: tuple[Target, str], field: Target | None = None) -> a.Type:
    return a.Type(datum[1], field or datum[0])


def _type_named(text: str, noun: Target, field: Target | None = None) -> a.Type | None:
    if not noun.quoted and _QUALIFIES.search(noun.words):
        return None
    if field:
        extra = set(noun.words.lower().split()) - set(field.words.lower().split())
        if noun.within or noun.beside or not all(map(_SORTS.fullmatch, extra)):
            return None
    return a.Type(text, field or noun) if noun.kind in ("", "field") and noun.words else None


ACTION_FORMS = (
    Form(
        "open",
        [f"{_GO} [the ][{_SITE}[:] ]{{address}}[ in [the |a ]browser]"],
        a.Open,
        ["Open https://shop.test", "Go to /cart", 'Navigate to the URL "shop.test/help"'],
    ),
    Form(
        "open",
        [
            "(go|navigate) {way}[ to the previous page][ in the browser]",
            "(click|press) the browser['s] {way} button",
        ],
        a.Navigate,
        ["Go back", "Go forward", "Click the browser's Back button"],
        {"way": one_of({"back": "back", "forward": "forward"})},
    ),
    Form(
        "open",
        ["(reload|refresh)[ [the ][current ](page|browser)]"],
        lambda: a.Navigate("reload"),
        ["Reload the page"],
    ),
    Form(
        "open",
        [
            f"(open|launch|start) [the ]({_APP}|site|website|[web ]browser)",
            f"(open|launch|start) [the ]{{name}} {_APP}",
        ],
        a.OpenApp,
        ["Open the app", "Open the Calculator app"],
    ),
    Form(
        "open",
        [f"(close|quit|exit) [the ]({_APP}|browser)", f"(close|quit|exit) [the ]{{name}} {_APP}"],
        a.CloseApp,
        ["Close the app", "Close the Calculator app"],
    ),
    Form(
        "other",
        [
            "(press|hit) [the ]{keys}[ on the keyboard]",
            "(press|hit) [the ]{keys:key} key[s][ on the keyboard]",
            "(press|hit) [the ]key {keys:key}",
        ],
        a.Press,
        ["Press Enter", "Press Ctrl+S", 'Press the "Delete" key'],
    ),
    Form(
        "other",
        ["(press|hit) [the ]{keys}[ key] in {field}"],
        _press_in,
        ["Press Enter in the Search field"],
    ),
    Form(
        "click",
        ["{gesture} on {target}", "{gesture:hover} over {target}", "{gesture} {target}"],
        _click,
        [
            'Click "Save"',
            "Tap on the Save button",
            'Push the button "Log in"',
            "click checkout",
            'Double-click "Buy milk"',
            'Right-click the "Report" row',
            'Long-press "Inbox"',
            "Hover over the Account menu",
            'Click "Edit" in the "Invoice 7" row',
            'Click the Delete button next to "Milk"',
            'Click "Change" in the Billing section',
            'Click "OK" in the dialog',
            'Click the second "Edit" link',
            'Click the button with test id "save-draft"',
        ],
        {"gesture": _GESTURE, "hover": one_of({_HOVER: "hover"})},
    ),
    Form(
        "type",
        [
            f"{_TYPE}[ in] [the ][(text|value)[:] ]{{text}} {_INTO} {{target:field}}",
            "fill[ in| out] {target:field} with {text}",
            "set {target:field} to {text}",
            f"{_TYPE}[ in] [the ][(text|value|exactly)[:] ]{{text}}",
            f"(fill[ in| out]|{_TYPE}[ in[to]]) {{target:field}}: {{text:rest}}",
        ],
        a.Type,
        [
            'Type "Ada" into the Name field',
            'Enter "Ada" as Name',
            'Fill in Name with "Ada"',
            'Set Name to "Ada"',
            "Fill in the title field: Spring sale",
            'Type "5"',
        ],
    ),
    Form(
        "type",
        [f"{_TYPE} {{noun}}[:| as] {{text:quoted}}[ {_INTO} {{field}}]"],
        _type_named,
        ["Enter valid username 'ada'"],
    ),
    Form(
        "type",
        [f"({_TYPE}|fill in) {{datum}}", f"{_TYPE} {{datum}} {_INTO} {{field}}"],
        _type_datum,
        ["Enter the username", "Type the username into the Login field"],
    ),
    Form(
        "type",
        [f"({_TYPE}|fill in) {{first:datum}} and {{second:datum}}"],
        lambda first, second: (_type_datum(first), _type_datum(second)),
        ["Enter the username and password"],
    ),
    Form(
        "type",
        ["(clear|empty) {article} {field}", "(clear|empty) {field}"],
        _clear,
        ["Clear Name"],
        {"article": one_of({"the": "the"})},
    ),
    Form(
        "type",
        ["(leave|keep) {field} (blank|empty)"],
        lambda field: a.Type("", field),
        ["Leave Zip blank"],
    ),
    Form(
        "choose",
        [f"{_CHOOSE} [the ][(option|value) ]{{option:value}}[ option] (from|in|as|for) {{target}}"],
        a.Select,
        ['Select "Peru" from the Country dropdown'],
    ),
    Form(
        "choose",
        [f"{_CHOOSE} {{target}}"],
        _select,
        ['Select "Price (low to high)"', 'Choose the "Express" radio button'],
    ),
    Form(
        "choose",
        [
            "{check} {target:toggle}",
            "{on:tick} {target:toggle}",
            "(turn|switch|toggle) {target:toggle} {on}",
        ],
        _tick,
        [
            'Tick the "Terms" checkbox',
            'Untick "Newsletter"',
            'Check the "Terms" checkbox',
            "Turn on Wi-Fi",
            "Switch Dark mode off",
        ],
        {
            "tick": one_of(
                {
                    "tick|(?:turn|switch|toggle) on": True,
                    "untick|uncheck|deselect|(?:turn|switch|toggle) off": False,
                }
            ),
            "check": one_of({"check": True}),
            "on": one_of({"on": True, "off": False}),
        },
    ),
    Form(
        "other",
        ["(upload|attach) [the ][file ]{path:file}[ (to|into|in|as|using|with) {target}]"],
        a.Upload,
        ['Upload "_data/a.png" to Photo'],
    ),
    Form(
        "other",
        [f"drag[ and drop] {{target}} {joint} {{onto:target}}" for joint in ("onto", "(to|into)")],
        a.Drag,
        ['Drag "Task A" to "Done"'],
    ),
    Form(
        "other",
        [
            "scroll[ up| down] to the {direction:end}[ of the (page|screen)]",
            "scroll [the page ]{direction}[ the page]",
        ],
        a.Scroll,
        ["Scroll down", "Scroll to the bottom"],
        {"direction": _DIRECTION, "end": one_of({"top": "top", "bottom|end": "bottom"})},
    ),
    Form("other", ["scroll[ up| down] to {target}"], a.ScrollTo, ['Scroll to "Footer"']),
    Form("other", ["swipe {direction}"], a.Swipe, ["Swipe left"], {"direction": _DIRECTION}),
    Form(
        "other",
        [f"{{accept}} {_DIALOG}"],
        a.Answer,
        ["Accept the dialog", "Dismiss the dialog"],
        {"accept": one_of({"accept|confirm": True, "dismiss|cancel|close": False})},
    ),
    Form(
        "other",
        [
            "switch to [the ](new|newest|newly opened) [browser ](tab|window)",
            "switch[ back] to [the ]{name} [browser ](tab|window)",
        ],
        a.SwitchTab,
        ['Switch to the "Help" tab', "Switch to the new tab"],
    ),
    Form("other", ["close (the|this) [current ][browser ]tab"], a.CloseTab, ["Close the tab"]),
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
            "wait for the page to [fully ](load|finish loading)",
            "wait until the page (is|has) loaded",
        ],
        a.WaitForPage,
        ["Wait for the page to load"],
    ),
    Form(
        "other",
        ["(take|capture|save|include|attach) a screenshot[ of the (page|screen)]"],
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
