"""Shows a reason or an error, which was made and stored in English, in the reader's language."""

from taskwalk.translation import tr


def retold(text: str) -> str:
    return tr(text)
