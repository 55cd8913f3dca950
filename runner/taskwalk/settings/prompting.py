"""The settings for what a model is shown."""

from collections.abc import Sequence
from typing import Annotated, Literal

from pydantic import AfterValidator, BaseModel, Field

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


class PromptSettings(BaseModel):
    control_filter: Annotated[tuple[str, ...], AfterValidator(lambda v: _among(FILTERS, v))] = ()
    control_types: Annotated[
        tuple[str, ...], AfterValidator(lambda v: _among(CONTROL_TYPES, v))
    ] = ()
    """The kinds of control that get a number. Empty, all do."""
    filter_top: int = Field(default=18, ge=1)
    filter_steps: int = Field(default=1, ge=1, le=4)
    """How many steps the filters look at: this one, and those after it."""
    semantic_model: str = "Xenova/all-MiniLM-L6-v2"
    icon_model: str = "Xenova/clip-vit-base-patch32"
    """Each is a folder, from the project, or a name on the Hugging Face hub."""
    mark_colors: Annotated[dict[str, str], AfterValidator(_colours)] = {}
    step_history: Literal["full", "steps", "none"] = "full"
    previous_screenshot: Literal["off", "alone", "beside"] = "off"
    kept_screenshots: int = Field(default=0, ge=0, le=10)
    """Of how many earlier steps the model is shown the screen."""
    lite_prompts: bool = False
    example_prompts: bool = False
    confirm_sensitive: bool = True
    step_pause: float = Field(default=0, ge=0, allow_inf_nan=False)
    """Seconds between one step and the next."""
    save_tree: bool = False
    save_conversation: bool = False
