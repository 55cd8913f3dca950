"""The language in which people read the console, the page and the reports."""

from typing import Annotated

from pydantic import AfterValidator, BaseModel

from taskwalk.translation import LANGUAGES, known


def _language(text: str) -> str:
    if (name := known(text)) is None:
        raise ValueError(" or ".join(LANGUAGES))
    return name


class ReadingSettings(BaseModel):
    lang: Annotated[str, AfterValidator(_language)] | None = None
    """For the whole project. Unset, the system's locale decides."""
