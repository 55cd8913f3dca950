"""Turns what a model asks for, by number, words or point, into actions that have sentences."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any, cast

from taskwalk.agent.body import Body, Refused
from taskwalk.agent.talk import Talk, schema
from taskwalk.agent.view import Stale
from taskwalk.language.grammar import parse
from taskwalk.language.keys import parse_keys
from taskwalk.language.quotes import lex
from taskwalk.language.targets import parse_target
from taskwalk.language.variables import escape, fill
from taskwalk.ui import actions as a
from taskwalk.ui.checks import Check, NumberIn, Size
from taskwalk.ui.finding.candidates import Purpose
from taskwalk.ui.finding.pointing import smallest_at, target_at, target_for
from taskwalk.ui.judging.states import is_on
from taskwalk.ui.snapshot import CONTROLS, Node, Snapshot
from taskwalk.ui.surroundings import difference, surroundings_of
from taskwalk.ui.target import Target

_GESTURES = ("click", "double_click", "right_click", "long_press", "hover")
_OTHERS = (
    "type", "select", "press", "scroll", "drag", "upload", "open", "open_app", "back", "reload",
    "switch_tab", "wait", "remember", "count", "report", "screenshot", "check",
)  # fmt: skip
_PURPOSES: dict[str, Purpose] = {
    **dict.fromkeys(_GESTURES, "press"),
    "type": "type",
    "select": "choose",
    "upload": "upload",
    "count": "hold",
}
_LONGEST_WAIT = 30
_NUMBERED = re.compile(
    r"(?:\bthe )?(?:\b(?:list|table|row|item|field|button|link|checkbox) )?\[(\d{1,6})\]", re.I
)

MOVE = schema(
    ["do"],
    do={"type": "string", "enum": [*_GESTURES, *_OTHERS]},
    control="integer",
    target="string",
    text="string",
    x="number",
    y="number",
    to_control="integer",
    to_x="number",
    to_y="number",
)


@dataclass(frozen=True)
class Move:
    action: a.Action | Check
    ref: str = ""
    """The node that the model meant, where it named one."""


def move_for(asked: Mapping[str, Any], talk: Talk, body: Body) -> Move:
    """Raises `Refused`."""
    do, text = asked["do"], asked.get("text", "")
    text = unnumbered(text, talk, body) if do == "check" else text
    if (action := _without_control(do, text)) is not None:
        return Move(action)
    if do == "remember" and (pattern := asked.get("target", "")).count("{number}") == 1:
        quoted = re.search(r'"(.*\{number\}.*)"', pattern)
        return Move(a.Remember(NumberIn(quoted[1] if quoted else pattern), _variable(text)))
    snapshot = body.look()
    node = _node(asked, "", talk, snapshot)
    if node and node.input_type == "option" and (holder := snapshot.parent(node)):
        return Move(a.Select(escape(node.name), target_of(holder, snapshot, "choose", body)))
    toggles = do == "click" and node is not None and is_on(node) is not None
    purpose = "toggle" if toggles else _PURPOSES.get(do, "see")
    target = _target(asked, "", node, snapshot, purpose, talk, body)
    if do == "type":
        return Move(a.Type(text, target), node.ref if node and "native" not in node.states else "")
    if do == "select":
        return Move(a.Select(text, target))
    if target is None:
        raise Refused(f'"{do}" needs a control, a target, or x and y.')
    ref = node.ref if node and not target.point else ""
    if toggles and node and target.kind != "button":
        return Move(a.Toggle(target, node.role == "radio" or not is_on(node)), ref)
    if do in _GESTURES:
        return Move(a.Click(target, cast("a.Gesture", do.replace("_", "-"))), ref)
    if do == "drag":
        onto = _target(
            asked, "to_", _node(asked, "to_", talk, snapshot), snapshot, "see", talk, body
        )
        if onto is None:
            raise Refused('"drag" needs to_control, or to_x and to_y.')
        return Move(a.Drag(target, onto), ref)
    return Move(_reading(do, text, target) if do != "upload" else a.Upload(text, target))


def _without_control(do: str, text: str) -> a.Action | Check | None:
    match do:
        case "press":
            if keys := parse_keys(text):
                return a.Press(keys)
            raise Refused(f'"{text}" is no key. Write it as Enter, Escape, ArrowDown or Ctrl+A.')
        case "scroll":
            if text in ("up", "down", "left", "right", "top", "bottom"):
                return a.Scroll(cast("a.Direction", text))
            raise Refused("Scroll up, down, left, right, top or bottom.")
        case "wait":
            seconds = float(text) if re.fullmatch(r"\d+(?:\.\d+)?", text) else 1
            return a.Wait(f"{min(seconds, _LONGEST_WAIT):g}")
        case "check":
            meaning = parse(text) or ()
            if len(meaning) == 1 and isinstance(meaning[0], Check):
                return meaning[0]
            raise Refused('That is no literal check. Write it as: The "Basic" row contains "$5"')
    plain: dict[str, a.Action] = {
        "open": a.Open(text if re.match(r"\w+://|[./#$]", text) else f"./{text}"),
        "open_app": a.OpenApp(text),
        "back": a.Navigate("back"),
        "reload": a.Navigate("reload"),
        "switch_tab": a.SwitchTab(text),
        "screenshot": a.TakeScreenshot(),
    }
    return plain.get(do)


def _reading(do: str, text: str, target: Target) -> a.Action:
    if do == "report":
        return a.Report(target)
    return a.Remember(Size(target) if do == "count" else target, _variable(text))


def _variable(text: str) -> str:
    name = text.removeprefix("${").removesuffix("}")
    if not re.fullmatch(r"\w+", name):
        raise Refused("Give the variable's name as the text, in one word.")
    return name


def _node(asked: Mapping[str, Any], end: str, talk: Talk, snapshot: Snapshot) -> Node | None:
    if f"{end}control" in asked:
        try:
            return talk.numbers.node(asked[f"{end}control"], snapshot)
        except Stale as stale:
            raise Refused(str(stale)) from None
    point = _point(asked, end, talk)
    return smallest_at(*point, snapshot) if point and (end or "target" not in asked) else None


def _point(asked: Mapping[str, Any], end: str, talk: Talk) -> tuple[int, int] | None:
    if f"{end}x" not in asked or f"{end}y" not in asked:
        return None
    x, y = asked[f"{end}x"] / talk.scale, asked[f"{end}y"] / talk.scale
    if not (0 <= x < 20_000 and 0 <= y < 20_000):
        raise Refused("That point is outside the screenshot.")
    return round(x), round(y)


def _target(
    asked: Mapping[str, Any],
    end: str,
    node: Node | None,
    snapshot: Snapshot,
    purpose: Purpose,
    talk: Talk,
    body: Body,
) -> Target | None:
    point = _point(asked, end, talk)
    if node and (f"{end}control" in asked or purpose not in ("press", "see")):
        return target_of(node, snapshot, purpose, body)
    if words := "" if end else asked.get("target", "").strip():
        lexed = lex(words)
        target = parse_target(lexed.skeleton, lexed) or Target(words)
        return replace(target, quoted=True)
    if point is None or purpose not in ("press", "see"):
        return None
    target = target_at(point, snapshot, None, purpose, body.knows)
    return _guarded(point, body) if target.point else fill(target, escape)


def _guarded(point: tuple[int, int], body: Body) -> Target:
    """A place that is in motion can't be known again, and gets no guard."""
    first, second = body.picture(), body.picture()
    looks = surroundings_of(point, first) if first else None
    if first and not looks:
        raise Refused("That point is outside the screenshot.")
    is_still = looks and second and not difference(looks, point, second)
    return Target(point=point, surroundings=looks if is_still else None)


def is_blind(action: a.Action | Check) -> bool:
    """Whether it goes to a point whatever is there, and so is not to be replayed."""
    targets = (getattr(action, end, None) for end in ("target", "onto"))
    return any(isinstance(one, Target) and one.point and not one.surroundings for one in targets)


def unnumbered(text: str, talk: Talk, body: Body) -> str:
    """`[7] is checked` with words that will find that control on later runs too."""

    def words(number: str) -> str:
        snapshot = body.look()
        try:
            node = talk.numbers.node(int(number), snapshot)
        except Stale as stale:
            raise Refused(str(stale)) from None
        return str(target_of(node, snapshot, "see", body))

    lexed = lex(text)
    pieces = _NUMBERED.split(lexed.skeleton)
    return "".join(
        words(one) if place % 2 else lexed.rewrite(one) for place, one in enumerate(pieces)
    )


def target_of(node: Node, snapshot: Snapshot, purpose: Purpose, body: Body) -> Target:
    target = target_for(node, snapshot, purpose, body.knows)
    if target:
        return fill(target, escape)
    if (
        purpose == "press"
        and node.role not in CONTROLS
        and node.box
        and "offscreen" not in node.states
    ):
        box = node.box
        return _guarded((round(box.x + box.width / 2), round(box.y + box.height / 2)), body)
    raise Refused(
        "That is not a control for this action, or nothing tells it from others. Use words."
    )
