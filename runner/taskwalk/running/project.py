"""What a run takes from the place where it was started."""

from dataclasses import dataclass, field
from pathlib import Path

from taskwalk.agent.models import Models
from taskwalk.results.model import Usage
from taskwalk.secrets import Secrets


@dataclass(frozen=True)
class Project:
    folder: Path
    secrets: Secrets
    models: Models
    planning: Usage = field(default_factory=Usage)
    """What reading the tasks has asked of models."""
