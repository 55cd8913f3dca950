"""Which texts come nearest to one that is not there. For messages only: it picks no control."""

from rapidfuzz import fuzz, process

from taskwalk.ui.text import plain


def nearest_few(wanted: str, texts: list[str]) -> list[str]:
    best = process.extract(wanted, texts, scorer=fuzz.ratio, processor=plain, limit=4)
    return [text for text, _, _ in best]


def nearest(wanted: str, texts: list[str]) -> str:
    best = process.extractOne(wanted, texts, scorer=fuzz.ratio, processor=plain, score_cutoff=55)
    return best[0] if best else ""
