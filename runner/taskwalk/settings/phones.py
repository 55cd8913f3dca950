"""The settings of Android and iOS."""

from pydantic import BaseModel


class PhoneSettings(BaseModel):
    pass
