"""Turns the actions of a provider's own computer-use tool into a call of the runner's tool."""

import math
from collections.abc import Callable, Iterable

from taskwalk.agent.conversation import ACT, Brief, Call
from taskwalk.agent.providers.connection import Connection
from taskwalk.agent.providers.content import Json, as_text
from taskwalk.language.keys import parse_keys

COMPUTER = "computer"
_OTHER_KEY_NAMES = {"super": "meta", "kp enter": "enter", "prior": "pageup", "next": "pagedown"}


class Untranslatable(Exception):
    """Its text is told to the model."""


def is_wanted(connection: Connection, brief: Brief) -> bool:
    names = {tool.name for tool in brief.tools}
    return connection.settings.computer_use and ACT in names and COMPUTER not in names


def act_call(id: str, translate: Callable[[], list[Json]]) -> Call:
    """All of the actions or none: the rest of a batch counts on the part that is missing."""
    try:
        return Call(id, ACT, {"actions": translate()})
    except Untranslatable as error:
        return Call(id, ACT, problem=str(error))


def unsupported(what: object) -> Untranslatable:
    return Untranslatable(f"{what} is not available here.")


def pointing(do: str, point: object) -> list[Json]:
    x, y = _pixels(point)
    return [{"do": do, "x": x, "y": y}]


def dragging(start: object, end: object) -> list[Json]:
    (x, y), (to_x, to_y) = _pixels(start), _pixels(end)
    return [{"do": "drag", "x": x, "y": y, "to_x": to_x, "to_y": to_y}]


def typing(text: object) -> list[Json]:
    """A line break at the end submits."""
    if not (whole := as_text(text)):
        raise Untranslatable("The text to type is missing.")
    typed = whole.removesuffix("\n")
    actions: list[Json] = [{"do": "type", "text": typed}] if typed else []
    return actions + (pressing(["Enter"]) if typed != whole else [])


def pressing(keys: Iterable[object]) -> list[Json]:
    names = [as_text(key).lower().replace("_", " ") for key in keys]
    written = "+".join(_OTHER_KEY_NAMES.get(name, name) for name in names)
    if (spelled := parse_keys(written)) is None:
        raise unsupported(f'The key "{written}"')
    return [{"do": "press", "text": spelled}]


def scrolling(direction: object) -> list[Json]:
    if direction not in ("up", "down", "left", "right"):
        raise Untranslatable("The direction must be up, down, left or right.")
    return [{"do": "scroll", "text": direction}]


def _pixels(point: object) -> tuple[int, int]:
    match point:
        case [int() | float() as x, int() | float() as y] if abs(x) + abs(y) < math.inf:
            return round(x), round(y)
    raise Untranslatable("The action needs a point, as two numbers.")
