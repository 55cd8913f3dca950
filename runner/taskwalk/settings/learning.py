"""The settings of experience, questions and the evaluator."""

from pydantic import BaseModel


class LearningSettings(BaseModel):
    pass
