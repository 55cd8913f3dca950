"""Keeps a task's earlier screenshots, and adds those that the settings ask for to a message."""

from contextlib import suppress
from dataclasses import replace

from PIL import Image

from taskwalk.agent import view
from taskwalk.agent.body import Body
from taskwalk.agent.conversation import View
from taskwalk.agent.prompts import Prompts
from taskwalk.errors import StepError
from taskwalk.settings import Settings

_WIDEST = 1568
"""A service would scale a wider picture down, and so move its points."""
_GAP = 16


class Album:
    def __init__(self) -> None:
        self._starts: list[Image.Image | None] = []
        """The screen as each step began. The last is this step's."""

    def new_step(self, body: Body, kept: int) -> None:
        picture = None
        # A screen that has broken says so through the step.
        with suppress(StepError):
            picture = body.picture()
        self._starts = [*self._starts[-max(kept, 1) :], picture and view.scaled(picture)]

    def added_to(
        self,
        said: View,
        shown: Image.Image | None,
        settings: Settings,
        prompts: Prompts,
        *,
        acts: bool,
    ) -> View:
        """`shown` is this conversation's last screenshot. A call that `acts` has yet to do so."""
        assert said.image
        mode, is_first = settings.previous_screenshot, shown is None
        # By how many steps ago each began. None stands for the last turn.
        starts = {ago: one for ago, one in enumerate(reversed(self._starts)) if one}
        ago = int(acts) if is_first else None
        previous = None if mode == "off" else shown if ago is None else starts.get(ago)
        kept = range(settings.earlier_screenshots if is_first else 0, 0, -1)
        earlier: dict[int | None, Image.Image] = {
            one: starts[one] for one in kept if one in starts and not (previous and one == ago)
        }
        if previous and mode == "alone":
            earlier[ago] = previous
        if not earlier and mode != "beside":
            return said
        caption = prompts.message(
            "screenshots",
            earlier=list(earlier),
            beside=[ago] if previous and mode == "beside" else [],
            width=said.image.width if mode == "beside" else 0,
        )
        image = _side_by_side(said.image, previous) if mode == "beside" else said.image
        text = f"{said.text}\n\n{caption}"
        return replace(said, text=text, image=image, earlier=tuple(earlier.values()))


def _side_by_side(now: Image.Image, before: Image.Image | None) -> Image.Image:
    """The present is at left and at full size, so that its points stay as they are."""
    room = min(now.width, _WIDEST - _GAP - now.width)
    both = Image.new("RGB", (now.width + _GAP + room, now.height), "#555555")
    both.paste(now)
    if before:
        before = before.copy()
        before.thumbnail((room, now.height), Image.Resampling.LANCZOS)
        both.paste(before, (now.width + _GAP, 0))
    return both
