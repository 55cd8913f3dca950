"""What a folder hands down to everything in and below it."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path

from taskwalk.language.phrase import Phrase
from taskwalk.plan.declared import printable
from taskwalk.plan.layer import Layer, merge
from taskwalk.plan.model import Opening
from taskwalk.plan.openings import opening
from taskwalk.plan.procedures import Procedures
from taskwalk.plan.readers.reading import Transcribe
from taskwalk.platforms import Platform
from taskwalk.settings import Settings


@dataclass(frozen=True)
class Scope:
    root: Path
    project: Path
    layers: tuple[Layer, ...]
    """taskwalk.toml, then each rules file from the root down."""
    overrides: tuple[Layer, ...]
    rules: tuple[str, ...] = ()
    phrases: tuple[Phrase, ...] = ()
    chain: str | None = None
    procedures: Procedures = field(default_factory=Procedures)
    transcribe: Transcribe | None = None

    def id_of(self, path: Path) -> str:
        return printable("/".join(self.parts_of(path)))

    def parts_of(self, path: Path) -> tuple[str, ...]:
        """For a path below the root. `relative_to` shows in a plan of many small files."""
        return path.parts[len(self.root.parts) :]

    def settings(self, *own: Layer) -> Settings:
        return merge((*self.layers, *own, *self.overrides)) if own else self._settings

    @cached_property
    def _settings(self) -> Settings:
        return merge((*self.layers, *self.overrides))

    def implying(self, platform: Platform | None) -> "Scope":
        """With the platform that a file's format stands for, below every setting."""
        if platform is None:
            return self
        return replace(self, layers=(Layer(self.root, {"platform": platform}), *self.layers))

    def opens(self, *declaring: Layer) -> Opening | None:
        """What these layers open, if any declares `url`; the environment and flags replace it."""
        if not any("url" in layer.values for layer in declaring):
            return None
        return opening((*self.layers, *declaring), self.overrides)

    def overridden(self, data: Mapping[str, str]) -> Mapping[str, str]:
        """A case's test data, under the variables of the environment and the flags."""
        if not data:
            return data
        given = {
            name.casefold(): value
            for layer in self.overrides
            for name, value in layer.values.get("vars", {}).items()
        }
        return {name: given.get(name.casefold(), value) for name, value in data.items()}
