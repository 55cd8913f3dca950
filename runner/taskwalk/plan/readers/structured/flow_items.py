"""Makes a step of one item of a UI-Zero or Midscene flow."""

import re
from collections.abc import Callable
from decimal import Decimal

from taskwalk.errors import UnreadableFile, did_you_mean
from taskwalk.language.printer import sentence
from taskwalk.plan.declared import Value, as_text
from taskwalk.plan.model import Step
from taskwalk.plan.readers.structured.commands import (
    COMMANDS,
    described,
    launching,
    pressing,
    typing,
    value_of,
)
from taskwalk.plan.tree import as_list, place_of
from taskwalk.ui import actions as a
from taskwalk.ui.target import quote

_SCRIPTS = ("javascript", "evaluateJavaScript", "runAdbShell", "runWdaRequest", "runHdcShell")
_EDGES = {"bottom": "bottom", "top": "top", "left": "far left", "right": "far right"}


class Item:
    """A verb's text and its options. What is read is taken out, so that the rest can be told."""

    def __init__(self, fields: dict[str, Value], place: str) -> None:
        self.place = place
        verbs = [key for key in fields if key.casefold() in _VERBS]
        if script := next((key for key in fields if key in _SCRIPTS), None):
            raise self.error(
                f'"{script}" runs code, which taskwalk does not do. Write it as a step, make it a '
                "tool, or remove it."
            )
        if len(verbs) > 1:
            raise self.error(f'"{verbs[0]}" and "{verbs[1]}" are one item. Start each with a dash.')
        if not verbs:
            key = next(iter(fields), "")
            hint = did_you_mean(key, [*ACTIONS, *CLAIMS]) or " Write it in words, after ai:."
            raise self.error(f'the item "{key}" is not supported.{hint}')
        self.verb = verbs[0]
        self.options = {key: value for key, value in fields.items() if key != self.verb}
        self.text = self._prompt(fields[self.verb])
        self.locate = self._prompt(self.options.pop("locate", ""))

    def error(self, message: str) -> UnreadableFile:
        return UnreadableFile(f"{self.place}: {message}")

    def _prompt(self, value: Value) -> str:
        if isinstance(value, list):
            raise self.error(f'"{self.verb}" takes a text, not a list. Put quotes around it.')
        if isinstance(value, str):
            return value
        self.options |= {key: item for key, item in value.items() if key != "prompt"}
        return self._prompt(value.get("prompt", ""))

    def take(self, key: str, default: str = "") -> str:
        return as_text(self.options.pop(key, "")) or default

    def words(self) -> str:
        words = (self.text or self.locate or self._prompt(self.options.pop("prompt", ""))).strip()
        if not words:
            raise self.error(f'"{self.verb}" has no text. Describe what is meant in words.')
        return words

    def value_and_target(self, key: str) -> tuple[str, str]:
        """Newer scripts give the target first and the value by name, older ones the reverse."""
        if key in self.options:
            return self.take(key), (self.text or self.locate).strip()
        return self.text, self.locate.strip()

    def step(self) -> Step:
        name = _VERBS[self.verb.casefold()]
        if name in CLAIMS:
            return Step(expected=CLAIMS[name] + self.words(), place=self.place)
        return Step(ACTIONS[name](self), place=self.place)


def seconds(milliseconds: Value, key: str) -> str:
    text = as_text(milliseconds).strip().replace("_", "")
    if not re.fullmatch(r"[0-9]{1,9}(?:\.[0-9]{1,9})?", text):
        raise UnreadableFile(
            f'{place_of(milliseconds) or "line 1"}: "{key}" takes milliseconds, such as 1000. '
            "Write a number."
        )
    return f"{(Decimal(text) / 1000).normalize():f}"


def _pointing(verb: str) -> Callable[[Item], str]:
    return lambda item: COMMANDS[verb](item.words(), "")


def _tap(item: Item) -> str:
    target, files = item.words(), as_list(item.options.pop("fileChooserAccept", []))
    if not files:
        return COMMANDS["click"](target, "")
    return f"Upload {' and '.join(quote(as_text(file)) for file in files)} to {described(target)}"


def _input(item: Item) -> str:
    (text, target), mode = item.value_and_target("value"), item.take("mode", "replace")
    if not target and ("xpath" in item.options or not text or mode == "clear"):
        raise item.error(f'"{item.verb}" names no field. Describe it in words, as "locate".')
    if mode in ("replace", "clear"):
        return typing("" if mode == "clear" else text, target)
    where = described(target) if target else "the focused field"
    return f"Add {value_of(text)} to what {where} already holds"


def _press(item: Item) -> str:
    key, target = item.value_and_target("keyName")
    return pressing(key.strip() or item.words(), target)


def _scroll(item: Item) -> str:
    target = (item.text or item.locate).strip()
    way, distance = item.take("direction", "down"), item.take("distance")
    kind = re.sub("^(?:scrollto|until)", "", item.take("scrollType", "once").lower())
    if kind not in (*_EDGES, "once", "singleaction") or way not in ("up", "down", "left", "right"):
        raise item.error('this "scrollType" or "direction" is not known. Check its spelling.')
    how = f"to the {_EDGES[kind]}" if kind in _EDGES else way
    how += f" by {distance} pixels" if distance and kind not in _EDGES else ""
    return f"Scroll {how}" + (f", moving only {described(target)}" if target else "")


def _query(item: Item) -> str:
    """Asked on every run: a recorded answer would be that of another night."""
    words, name = " ".join(item.words().split()), item.take("name")
    named = f" as {quote(name)}" if name else ""
    return sentence(
        a.AskModel(f"Read this off the screen and put it in the report{named}: {words}")
    )


def _wait(item: Item) -> str:
    return sentence(a.Wait(seconds(item.text, item.verb)))


def _drag(item: Item) -> str:
    ends = [item.options.pop(key, "") for key in ("from", "to")]
    start, end = (
        as_text(each.get("prompt", "") if isinstance(each, dict) else each) for each in ends
    )
    if not (start and end):
        raise item.error(f'"{item.verb}" takes "from" and "to". Describe both in words.')
    return f"Drag {described(start)} onto {described(end)}"


ACTIONS: dict[str, Callable[[Item], str]] = {
    **dict.fromkeys(("ai", "aiAct", "aiAction"), Item.words),
    "aiTap": _tap,
    "aiDoubleClick": _pointing("doubleclick"),
    "aiRightClick": _pointing("rightclick"),
    "aiLongPress": _pointing("longpress"),
    "aiHover": _pointing("hover"),
    "aiClearInput": _pointing("clear"),
    "aiInput": _input,
    "aiKeyboardPress": _press,
    "aiScroll": _scroll,
    "aiDragAndDrop": _drag,
    **dict.fromkeys(("aiQuery", "aiNumber", "aiString", "aiBoolean", "aiAsk", "aiLocate"), _query),
    **dict.fromkeys(("sleep", "wait"), _wait),
    **dict.fromkeys(("logScreenshot", "recordToReport"), lambda _: sentence(a.TakeScreenshot())),
    "launch": lambda item: launching(item.take("uri") or item.words()),
    "terminate": lambda item: sentence(a.CloseApp(item.take("uri") or item.words())),
    "AndroidBackButton": lambda _: sentence(a.Navigate("back")),
    "AndroidRecentAppsButton": lambda _: sentence(a.Press("Recents")),
    **dict.fromkeys(("AndroidHomeButton", "IOSHomeButton"), lambda _: sentence(a.Press("Home"))),
}
CLAIMS = {"aiAssert": "", "aiWaitFor": "Wait until "}
_VERBS = {name.casefold(): name for name in (*ACTIONS, *CLAIMS)}


def is_verb(key: str) -> bool:
    return key.casefold() in _VERBS
