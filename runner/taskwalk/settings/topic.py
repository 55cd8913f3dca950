"""What the groups of settings have in common."""

from typing import Annotated

from pydantic import BaseModel, ConfigDict, Field

Seconds = Annotated[float, Field(gt=0, allow_inf_nan=False)]


class Topic(BaseModel):
    """A group of settings. Its docstring, and the line below each one, make their reference."""

    # Only `Settings` as a whole is validated, and each schema would slow the program's start.
    model_config = ConfigDict(frozen=True, extra="forbid", defer_build=True)
