"""Makes tags of a case's priority, suite and the like."""

import re

from taskwalk.plan.readers.prose.wording import is_placeholder

TAGGING = ("priority", "suite", "section", "module", "folder", "component", "feature", "category")
_PATH = re.compile(r"\s>\s|\\|^/|(?<=\S)/(?=\S)")
_LONGEST = 200


def is_tag(meaning: str) -> bool:
    return meaning in TAGGING


def tags_of(meaning: str, text: str) -> list[str]:
    """`meaning` is the English label that a column, a key or a label stands for."""
    if not is_tag(meaning) or len(text) > _LONGEST or is_placeholder(text):
        return []
    if meaning == "priority":
        return [] if text.lower() == "undefined" else [f"P{text}" if text.isdigit() else text]
    parts = _PATH.split(re.sub(r"\(#\d+\)$", "", text))
    return [tag for part in parts if (tag := " ".join(part.split()))]
