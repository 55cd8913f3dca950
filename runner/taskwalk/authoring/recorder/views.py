"""The recorder as the page is told of it. Nothing leaves here with a secret in it."""

import base64
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

from taskwalk.authoring.recorder.frames import Frame
from taskwalk.authoring.recorder.keyboard import Draft
from taskwalk.authoring.recorder.meanings import Meaning, meaning_of
from taskwalk.authoring.recorder.offers import checks_of
from taskwalk.authoring.recorder.recorder import Recorder
from taskwalk.authoring.recorder.steps import written
from taskwalk.authoring.recorder.strokes import Place, Stroke, point_on
from taskwalk.authoring.recorder.take import Take
from taskwalk.errors import TaskwalkError
from taskwalk.language.printer import sentence
from taskwalk.secrets import Secrets
from taskwalk.ui.actions import Instruction
from taskwalk.ui.finding.names import name_of
from taskwalk.ui.snapshot import FIELDS, Box, Node, Snapshot

View = dict[str, Any]

_LONGEST = 200
_STATES = frozenset(
    {"checked", "mixed", "selected", "disabled", "readonly", "required", "focused", "masked"}
    | {"expanded", "collapsed"}
)


def state_of(recorder: Recorder, shown: Callable[[Path], str]) -> View:
    """`shown` writes a path as people know it."""
    state: View = {"version": recorder.version, "doing": recorder.doing, "open": False}
    take, opening, frame = recorder.take, recorder.opening, recorder.mirror.latest
    if not (take and opening):
        return state | {"trouble": recorder.trouble}
    steps, played, saved = take.steps.all, recorder.played, recorder.saved
    sentences = [step.sentence for step in steps]
    verdict = played[1] if played and played[0] == sentences else None
    return state | {
        "open": True,
        "platform": take.live.task.settings.platform,
        "folder": shown(opening.folder),
        "frame": frame and frame.number,
        "trouble": recorder.trouble or take.mishap,
        "steps": [
            {"id": s.id, "sentence": s.sentence, "outcome": s.outcome, "reason": s.reason}
            | {"checks": take.is_check(s.sentence)}
            for s in steps
        ],
        "running": take.running,
        "draft": _draft(take.draft, take),
        "can_restore": take.steps.can_restore,
        "keeps_pauses": take.keeps_pauses,
        "unset_secrets": take.passwords.unset(sentences),
        "played": verdict and {"outcome": verdict.outcome, "reason": verdict.reason},
        "saved": list(map(shown, saved[1].files)) if saved and saved[0] == sentences else None,
        "title": saved[1].title if saved else "",
    }


def _draft(draft: Draft | None, take: Take) -> View | None:
    if draft is None or not (draft.is_due or draft.is_selected):
        return None
    secrets, box = take.live.project.secrets, draft.field and draft.field.box
    return {
        "text": "•" * len(draft.text) if draft.is_secret else secrets.mask(draft.text),
        "is_selected": draft.is_selected,
        "box": list(box) if box and draft.target else None,
    }


def reply_to(meaning: Meaning, take: Take) -> View:
    return {
        "choices": _choices(meaning.choices, take),
        "outline": meaning.outline and take.safe(written(meaning.outline)),
    }


def preview_at(place: Place, frame: Frame, take: Take) -> View:
    """The sentence that a click there would be."""
    with suppress(TaskwalkError):
        if action := meaning_of(Stroke(place, place, (0, 0)), frame, frame.snapshot).action:
            return {"sentence": take.safe(written(action))}
    return {"sentence": ""}


def checks_at(place: Place, frame: Frame, take: Take) -> View:
    node = frame.node_at(point_on(place, frame.size))
    checks = checks_of(node, frame.snapshot) if node else []
    if not (choices := _choices([("", check) for check in checks], take)):
        raise TaskwalkError("There is nothing there to check. Point at a text or a control.")
    return {"choices": choices}


def _choices(offered: Sequence[tuple[str, Instruction]], take: Take) -> list[View]:
    choices = []
    for label, instruction in offered:
        with suppress(TaskwalkError):
            text = take.safe(written(instruction))
            label = take.live.project.secrets.mask(label) or take.safe(sentence(instruction))
            choices.append({"label": label, "sentence": text})
    return choices


def view_of(frame: Frame, take: Take) -> View:
    secrets = take.live.project.secrets
    snapshot, focused = frame.snapshot, frame.snapshot.focused
    picture = f"data:image/jpeg;base64,{base64.b64encode(frame.data).decode()}"
    return {
        "number": frame.number,
        "size": frame.size,
        "picture": picture if frame.data else None,
        "address": secrets.mask(snapshot.address),
        "tabs": [secrets.mask(tab.title or tab.address) for tab in snapshot.tabs],
        "dialog": snapshot.dialog and _dialog(snapshot.dialog, secrets),
        "focus": list(focused.box) if focused and focused.box and focused.role in FIELDS else None,
        "parts": [_part(box, node, snapshot, secrets) for box, node in frame.parts],
    }


def _dialog(dialog: Node, secrets: Secrets) -> View:
    field = next((one for one in dialog.walk() if one.value is not None), None)
    return {
        "message": secrets.mask("\n".join(dialog.lines)),
        "answer": field and secrets.mask(field.value or ""),
        "has_choice": sum(one.role == "button" for one in dialog.walk()) > 1,
    }


def _part(box: Box, node: Node, snapshot: Snapshot, secrets: Secrets) -> View:
    texts = {
        "name": name_of(node, snapshot),
        "value": "" if "masked" in node.states else node.value or "",
        "id": node.test_id,
    }
    return {
        "box": list(box),
        "role": node.role,
        "states": sorted(node.states & _STATES),
        **{key: secrets.mask(text)[:_LONGEST] for key, text in texts.items()},
    }
