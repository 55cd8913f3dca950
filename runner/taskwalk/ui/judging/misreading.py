"""Weighs a verdict that rests on OCR, which may misread text, miss it, and knows no controls."""

import re
from dataclasses import replace

from rapidfuzz import fuzz

from taskwalk.ui import checks
from taskwalk.ui.finding.contents import Reading
from taskwalk.ui.judging.evidence import showing
from taskwalk.ui.pictured import (
    advice,
    is_only_pictured,
    is_pictured,
    is_reading,
    phrases_in,
    unsure_words,
)
from taskwalk.ui.snapshot import Box, Node, Snapshot
from taskwalk.ui.target import Target
from taskwalk.ui.text import contains, letters, matches, plain
from taskwalk.ui.verdict import Unsettled, Verdict

BY_OCR = " (read by OCR)"
_ALIKE = str.maketrans("oil|", "0111")
_NEAR = 75
_LINES_APART = 3
_UNPROVED = (
    "OCR may miss text, so it can't prove that something is not there. Check what is shown instead"
)
_OF_TEXT = checks.Shown | checks.Present | checks.Value | checks.Before | checks.Amount


def weigh(check: checks.Check, verdict: Verdict, snapshot: Snapshot) -> Verdict:
    is_sought = isinstance(check, checks.Shown | checks.Present) or verdict.missing is not None
    if not any(map(is_reading, snapshot.nodes)):
        is_unseen = (is_sought or verdict.unnamed) and not (verdict.holds or verdict.nodes)
        return replace(verdict, why=verdict.why + advice(snapshot)) if is_unseen else verdict
    phrases = [one for node in verdict.nodes for one in phrases_in(node, snapshot)]
    if isinstance(check, checks.Amount):  # Its verdict names only one of the amounts.
        phrases = [n for n in phrases_in(snapshot.root, snapshot) if re.search(r"\d", n.caption)]
    if is_sought and not verdict.nodes:
        return _unseen(check, verdict, snapshot)
    holds_surface = any(is_only_pictured(one) for node in verdict.nodes for one in node.walk())
    if not (phrases or holds_surface) or _is_in_the_tree(check, verdict, snapshot):
        return verdict
    observed = verdict.observed + BY_OCR
    if verdict.holds is not None and (why := _doubt(check, verdict, phrases, snapshot)):
        return Verdict(None, observed, why, verdict.nodes)
    return replace(verdict, observed=observed, why=verdict.why and verdict.why + BY_OCR)


def weigh_reading(reading: Reading, label: str, snapshot: Snapshot) -> Reading:
    """For a value that is to be remembered or reported. Raises `Unsettled`."""
    if not (phrases := phrases_in(reading.node, snapshot)):
        return reading
    is_labelled = label and len(phrases) == 1 and is_pictured(reading.node)
    if why := _unsure(phrases) or (is_labelled and _doubt_of_value(label, phrases[0], snapshot)):
        raise Unsettled(Verdict(None, reading.observed + BY_OCR, why, (reading.node,)))
    return replace(reading, observed=reading.observed + BY_OCR)


def may_be_there(target: Target, snapshot: Snapshot) -> Verdict | None:
    """Why a target that was not found may be in a picture all the same."""
    if not target.words:
        return None
    for phrase in phrases_in(snapshot.root, snapshot):
        if target.kind not in ("", "text") and contains(phrase.caption, target.words):
            how = 'Click it, and then write: Type "…"' if target.kind == "field" else ""
            why = (
                f'OCR reads "{phrase.caption}", and can\'t tell whether that is {target}. '
                f"{how or 'Name it by its text alone'}"
            )
            # A model can see where a label's field is.
            return Verdict(None, phrase.caption + BY_OCR, why, (phrase,), unnamed=bool(how))
    return _misread(target.words, snapshot)


def _unseen(check: checks.Check, verdict: Verdict, snapshot: Snapshot) -> Verdict:
    target = verdict.missing or getattr(check, "target", None)
    if verdict.unnamed:  # A model may make sense of the words.
        return verdict
    if getattr(check, "negated", False) and any(map(is_only_pictured, snapshot.nodes)):
        return Verdict(None, verdict.observed, _UNPROVED)
    if isinstance(check, checks.Shown):
        target = Target(check.text)
    if isinstance(target, Target) and (unclear := may_be_there(target, snapshot)):
        return unclear
    if (
        isinstance(check, checks.State)
        and target
        and showing(target.words, snapshot.root, snapshot)
    ):
        return Verdict(
            None, why=f"OCR reads text, and can't tell whether {target} is {check.state}"
        )
    return verdict if verdict.holds else replace(verdict, why=verdict.why + advice(snapshot))


def _misread(text: str, snapshot: Snapshot) -> Verdict | None:
    for phrase in phrases_in(snapshot.root, snapshot):
        read = phrase.caption
        is_near = len(read) >= len(text) - 2 and (
            fuzz.partial_ratio(text, read, processor=plain) >= _NEAR
        )
        if (unsure_words(phrase) and is_near) or _look_alike(read, text):
            why = f'OCR reads "{read}", which may be a misreading of "{text}"'
            return Verdict(None, read + BY_OCR, why, (phrase,))
    if len(text.strip()) == 1 and any(map(is_only_pictured, snapshot.nodes)):
        return Verdict(None, why=f'OCR doesn\'t see "{text}", but it often misses a lone sign')
    return None


def _look_alike(read: str, text: str) -> bool:
    """Whether only spaces, accents, or signs that many fonts draw alike part the two."""

    def shape(words: str) -> str:
        kept = (c if c in "-.," else letters(c) for c in plain(words).translate(_ALIKE))
        return "".join(kept).translate(_ALIKE)

    words, wanted = read.split(), shape(text)
    runs = ("".join(words[a:b]) for a in range(len(words)) for b in range(a + 1, len(words) + 1))
    return bool(wanted) and not contains(read, text) and wanted in map(shape, runs)


def _is_in_the_tree(check: checks.Check, verdict: Verdict, snapshot: Snapshot) -> bool:
    """Whether a text is shown whatever OCR made of the picture."""
    if not isinstance(check, checks.Shown) or check.message or verdict.holds is None:
        return False
    holders = showing(
        check.text, snapshot.root, snapshot, matches if check.is_pattern else contains
    )
    return any(not any(map(is_pictured, node.walk())) for node in holders)


def _doubt(check: checks.Check, verdict: Verdict, phrases: list[Node], snapshot: Snapshot) -> str:
    if isinstance(check, checks.Shown):
        return _doubt_of_text(check, phrases, snapshot)
    if not isinstance(check, _OF_TEXT):
        return "OCR reads text, and can't tell this of it"
    if isinstance(check, checks.Value):
        is_whole = len(phrases) == 1 and is_pictured(verdict.nodes[0])
        if checks.claims_absence(check) and not is_whole:
            return _UNPROVED
        if not is_whole and check.relation == "contains" and verdict.holds:
            return _doubt_of_text(checks.Shown(check.value), phrases, snapshot)
        label = "" if check.target.kind == "text" else check.target.words
        if is_whole and label and (why := _doubt_of_value(label, phrases[0], snapshot)):
            return why
        if not verdict.holds and any(_look_alike(one.caption, check.value) for one in phrases):
            return f'what OCR reads may be a misreading of "{check.value}"'
    return _unsure(phrases)


def _doubt_of_text(check: checks.Shown, phrases: list[Node], snapshot: Snapshot) -> str:
    has = matches if check.is_pattern else contains
    holders = showing(check.text, snapshot.root, snapshot, has)
    places = [phrases, *(phrases_in(node, snapshot) for node in holders)]
    if not any(has(" ".join(map(_sure_part, place)), check.text) for place in places):
        return _unsure(phrases)
    if check.negated:
        return ""
    if any(contains(typed, check.text) for typed in snapshot.typed):
        return (
            f"\"{check.text}\" was typed, and OCR can't tell a field from the app's own text. "
            "Give the words around it too"
        )
    if re.fullmatch(r"\d", check.text) and all(one.caption == check.text for one in holders):
        return f'"{check.text}" may be only the caption of a button. Give the words around it too'
    return ""


def _sure_part(phrase: Node) -> str:
    unsure = unsure_words(phrase)
    return " ".join("\ufffd" if word in unsure else word for word in phrase.caption.split())


def _unsure(phrases: list[Node]) -> str:
    for phrase in phrases:
        if words := unsure_words(phrase):
            # The whole phrase, since a part of a secret would not be masked.
            part = "it" if len(words) == len(phrase.caption.split()) else "all of it"
            return f'OCR reads "{phrase.caption}", and is not sure of {part}'
    return ""


def _doubt_of_value(label: str, value: Node, snapshot: Snapshot) -> str:
    """Where OCR has missed a label's value, the next text would be taken for it."""
    if contains(value.caption, label):
        is_bare = letters(value.caption) == letters(label)
        return f'OCR reads "{value.caption}", and no value with it' if is_bare else ""
    labels = [n.box for n in snapshot.nodes if n.box and n.text and contains(n.text, label)]
    if value.box and any(_go_together(box, value.box) for box in labels):
        return ""
    return f'OCR reads no value beside or under "{label}"'


def _go_together(label: Box, value: Box) -> bool:
    in_column = value.x < label.right and label.x < value.right
    apart = max(value.y - label.bottom, label.y - value.bottom)
    return label.level_with(value) or (in_column and apart < _LINES_APART * label.height)
