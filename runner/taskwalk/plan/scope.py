"""What a folder hands down to everything in and below it."""

from dataclasses import dataclass
from pathlib import Path

from taskwalk.language.phrase import Phrase
from taskwalk.plan.declared import printable
from taskwalk.plan.layer import Layer, merge, opening
from taskwalk.plan.model import Opening
from taskwalk.settings import Settings


@dataclass(frozen=True)
class Scope:
    root: Path
    layers: tuple[Layer, ...]
    """taskwalk.toml, then each rules file from the root down."""
    overrides: tuple[Layer, ...]
    rules: tuple[str, ...] = ()
    phrases: tuple[Phrase, ...] = ()
    chain: str | None = None

    def id_of(self, path: Path) -> str:
        return printable("/".join(path.relative_to(self.root).parts))

    def settings(self, *own: Layer) -> Settings:
        return merge((*self.layers, *own, *self.overrides))

    def opens(self, *declaring: Layer) -> Opening | None:
        """What these layers open, if any declares `url`; the environment and flags replace it."""
        declared = opening(declaring)
        return declared and (opening(self.overrides) or declared)
