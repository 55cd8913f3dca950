"""Where one provider's models differ from each other."""

import re
from dataclasses import dataclass
from typing import Literal

from taskwalk.agent.providers import Endpoint


@dataclass(frozen=True)
class Quirks:
    reasons: bool = True
    """It takes a reasoning effort."""
    computer_tool: str = ""
    beta: str = ""
    """The header that its computer tool needs."""
    action_form: Literal["points", "boxes"] = "points"
    """Which of the UI-TARS prompt's action spaces it was trained on."""
    boxes_in_pixels: bool = False
    """Its `start_box` is in pixels, not in thousandths of the image."""
    answers_after_tools: bool = False
    """Its template refuses a user's message straight after a tool's."""


# The first match wins. A name that nobody knows is taken for a newer model.
_QUIRKS: dict[str, Quirks] = {
    r"anthropic:.*(claude-3|haiku-4|sonnet-4-5|(sonnet|opus)-4(-[01]\b|-20|@|$))": Quirks(
        reasons=False, computer_tool="computer_20250124", beta="computer-use-2025-01-24"
    ),
    r"anthropic:.*(sonnet|opus)-4-": Quirks(
        computer_tool="computer_20251124", beta="computer-use-2025-11-24"
    ),
    r"anthropic:": Quirks(computer_tool="computer_toolset_20260801"),
    r"openai:(gpt-[34]|chatgpt|.*-chat)": Quirks(reasons=False),
    r"openai:(o\d|gpt-5(\.[1-3])?(-|$))": Quirks(),
    r"openai:": Quirks(computer_tool="computer"),
    r"compatible:.*(mi[sx]|minis|magis|devs|codes|pix)tral": Quirks(answers_after_tools=True),
    r"uitars:doubao.*ui-tars": Quirks(reasons=False),
    r"uitars:(doubao|ep-)": Quirks(),
    r"uitars:.*tars-(2|7|72)b": Quirks(reasons=False, action_form="boxes"),
    r"uitars:.*tars": Quirks(reasons=False, action_form="boxes", boxes_in_pixels=True),
    r"": Quirks(boxes_in_pixels=True),
}


def quirks_of(endpoint: Endpoint) -> Quirks:
    return next(found for name, found in _QUIRKS.items() if re.match(name, str(endpoint), re.I))
