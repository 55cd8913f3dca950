"""The settings for what a model is shown."""

from collections.abc import Sequence
from typing import Annotated, Literal

from pydantic import AfterValidator, Field

from taskwalk.settings.topic import Topic

FILTERS = ("text", "semantic", "icon")
CONTROL_TYPES = (
    "button", "link", "field", "checkbox", "radio button", "switch", "dropdown", "option", "tab",
    "menu item", "other",
)  # fmt: skip


def _among(known: Sequence[str], typed: Sequence[str]) -> tuple[str, ...]:
    names = tuple(one.strip().lower() for one in typed)
    if unknown := next((one for one in names if one not in known), None):
        raise ValueError(f'has no "{unknown}". Choose from {", ".join(known)}')
    return names


def _colours(typed: dict[str, str]) -> dict[str, str]:
    from PIL import ImageColor

    for colour in typed.values():
        try:
            ImageColor.getrgb(colour)
        except ValueError:
            raise ValueError(
                f'has "{colour}" for a colour. Write a name, or "#c2255c" in quotes'
            ) from None
    return dict(zip(_among(CONTROL_TYPES, list(typed)), typed.values(), strict=True))


class PromptSettings(Topic):
    """Prompts"""

    lite_prompts: bool = False
    """Uses the shorter set of prompts."""
    example_prompts: bool = False
    """Adds worked examples to the acting and judging prompts."""
    step_history: Literal["full", "steps", "none"] = "full"
    """What the model is told of earlier steps: their text and actions, their text, or nothing."""
    previous_screenshot: Literal["off", "alone", "beside"] = "off"
    """Also shows the screen as it was: as a picture of its own, or in one with the present."""
    earlier_screenshots: int = Field(default=0, ge=0, le=10)
    """Also shows the screen as each of this many earlier steps began."""
    mark_colors: Annotated[dict[str, str], AfterValidator(_colours)] = Field(default_factory=dict)
    """The colours of the marks on a screenshot, by type of control: `{button: gold}`."""
    save_conversation: bool = False
    """Saves all that a model was sent, and what it answered."""
    save_tree: bool = False
    """Saves the tree of controls after each step."""


class FilterSettings(Topic):
    """Control filters"""

    control_filter: Annotated[tuple[str, ...], AfterValidator(lambda v: _among(FILTERS, v))] = ()
    """How controls are ranked, so that only the best are listed: `text`, `semantic`, `icon`."""
    control_types: Annotated[
        tuple[str, ...], AfterValidator(lambda v: _among(CONTROL_TYPES, v))
    ] = ()
    """The types of control that get a number. Empty, all do."""
    filter_top: int = Field(default=18, ge=1)
    """How many of the best controls are listed."""
    filter_steps: int = Field(default=1, ge=1, le=4)
    """How many steps the filters look at: this one, and those after it."""
    semantic_model: str = "Xenova/all-MiniLM-L6-v2"
    """The `semantic` filter's model: a name on the Hugging Face hub, or a folder."""
    icon_model: str = "Xenova/clip-vit-base-patch32"
    """The `icon` filter's model: a name on the Hugging Face hub, or a folder."""
