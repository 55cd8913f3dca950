"""What a snapshot says of a check."""

from dataclasses import dataclass

from taskwalk.ui.snapshot import Node
from taskwalk.ui.target import Target


@dataclass(frozen=True)
class Verdict:
    """Its texts are never cut short here: a secret must be masked while it is still whole."""

    holds: bool | None
    """None where this snapshot can't tell."""
    observed: str = ""
    why: str = ""
    """Where it doesn't hold: what was expected and what was there, or why that is unclear."""
    nodes: tuple[Node, ...] = ()
    """The evidence, to be outlined in the picture."""
    unnamed: bool = False
    """Bare words named nothing, so they may be a description that needs a model."""
    missing: Target | None = None
    """The control or container that is not there, where that is the reason."""


BLANK = Verdict(None, "The screen is blank.", "the screen is blank, which proves nothing")


class Unsettled(Exception):
    """The values can't be had, for the reason that the verdict gives."""

    def __init__(self, verdict: Verdict) -> None:
        self.verdict = verdict


def as_sentence(clause: str) -> str:
    return f"{clause[0].upper()}{clause[1:]}."


def unclear(why: str) -> Unsettled:
    return Unsettled(Verdict(None, why=why))


def not_there(missing: Target) -> Verdict:
    if missing.bare:
        return Verdict(None, why=f"nothing on the screen is called {missing}", unnamed=True)
    why = f"{missing} is not on the screen"
    return Verdict(False, f"There is no sign of {missing}.", why, missing=missing)
