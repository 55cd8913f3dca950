"""What the page sends to the recorder."""

from typing import Annotated, Literal

from pydantic import BaseModel, Field

from taskwalk.authoring.recorder.controls import ButtonName
from taskwalk.platforms import Platform

_Share = Annotated[float, Field(ge=0, le=1)]
_Amount = Annotated[float, Field(ge=0, le=10**6)]
_Words = Annotated[str, Field(max_length=2000, pattern=r"^[^\x00-\x08]*$")]
_Sentence = Annotated[str, Field(max_length=10_000, pattern=r"\S")]


class Start(BaseModel):
    folder: _Words
    platform: Platform | Literal[""] = ""
    url: _Words = ""
    app: _Words = ""
    device: _Words = ""


class Pointing(BaseModel):
    frame: int
    at: tuple[_Share, _Share]


class Stroke(BaseModel):
    frame: int
    start: tuple[_Share, _Share]
    end: tuple[_Share, _Share]
    mirror: tuple[_Amount, _Amount]
    seconds: _Amount = 0
    clicks: Literal[1, 2] = 1
    is_secondary: bool = False
    hovers: bool = False


class Text(BaseModel):
    text: str = Field(min_length=1, max_length=10_000)
    is_whole: bool = False
    """No more keys follow."""


class Key(BaseModel):
    key: str = Field(min_length=1, max_length=50)


class Wheel(BaseModel):
    across: float = Field(allow_inf_nan=False)
    down: float = Field(allow_inf_nan=False)


class Button(BaseModel):
    name: ButtonName


class Address(BaseModel):
    address: _Sentence


class Tab(BaseModel):
    name: _Sentence


class Answer(BaseModel):
    accept: bool
    text: _Words | None = None


class Sentence(BaseModel):
    sentence: _Sentence


class Pauses(BaseModel):
    keeps: bool


class Step(BaseModel):
    id: int


class Edit(Step, Sentence):
    pass


class Move(Step):
    to: int


class Save(BaseModel):
    title: _Words
    teaches: bool = True
    as_python: bool = False
    overwrite: bool = False
