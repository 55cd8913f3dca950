"""The settings for what a model is shown."""

from pydantic import BaseModel


class PromptSettings(BaseModel):
    pass
