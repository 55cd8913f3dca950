"""What the agent and a model say to each other, in no provider's format."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Protocol

from PIL import Image

ACT = "act"
"""The tool that touches the screen. A provider gives its own computer-use calls this shape:

    {"actions": [{"do": …}, …]}

    click, double_click, right_click, long_press, hover    x, y
    drag                                                   x, y, to_x, to_y
    type                                                   text
    press                                                  text, such as "Ctrl+S" or "Enter"
    scroll                                                 text: up, down, left or right
    open, open_app                                         text
    back, wait

Points are in the pixels of the last `View.image`. An empty list only looks again.
"""


@dataclass(frozen=True)
class ToolSpec:
    name: str
    description: str
    schema: Mapping[str, Any]


@dataclass(frozen=True)
class View:
    """What the runner says next."""

    text: str
    image: Image.Image | None = None
    """Already scaled to at most 1,568 by 800, and the same size throughout a conversation."""
    earlier: Sequence[Image.Image] = ()
    """Sent before `image`, in order. No point refers to them."""


@dataclass(frozen=True)
class Call:
    id: str
    name: str
    arguments: Mapping[str, Any] = field(default_factory=dict)
    problem: str = ""
    """Why it can't be carried out, such as arguments that are not JSON. The model is told."""


@dataclass(frozen=True)
class Result:
    call: Call
    text: str
    is_error: bool = False
    images: tuple[Image.Image, ...] = ()


@dataclass(frozen=True)
class Reply:
    text: str = ""
    calls: tuple[Call, ...] = ()
    cut_off: bool = False
    """It broke off, so it has no calls: one that is incomplete must not be carried out."""


@dataclass(frozen=True)
class Brief:
    """What stays the same throughout a conversation."""

    system: str
    tools: Sequence[ToolSpec]
    closing: str
    """The tool that ends the conversation well. A model's own "finished" is given as this."""
    fragments: Mapping[str, str] = field(default_factory=dict)
    """The prompt fragments by name, for a provider whose model needs one of its own."""


class Conversation(Protocol):
    def send(self, view: View, results: Sequence[Result] = ()) -> Reply:
        """`results` answer every call of the last reply. Raises `StepError` where it can't."""
