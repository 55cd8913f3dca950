"""A team's own wording, and the sentences that it stands for."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Phrase:
    wording: str
    """Such as `Log in as {user}`."""
    steps: tuple[tuple[str, str], ...]
    """An action and an expected result each; either may be empty."""
    source: str = ""
    """The defining file's path from the root."""
