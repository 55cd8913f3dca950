"""Decides how much of the screen one conversation is shown, and when that is too little."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

from PIL import Image

from taskwalk.agent import view
from taskwalk.agent.body import Body
from taskwalk.agent.conversation import ACT, Call, Result
from taskwalk.language.quotes import lex
from taskwalk.settings import Settings
from taskwalk.ui.snapshot import Snapshot

LIST = "list_controls"
LIST_SCHEMA = {"type": "object", "properties": {"about": {"type": "string"}}, "required": []}

_NEEDS_EVERY_ROW = re.compile(
    r"\b(?:all|every|each|most|least|how many"
    r"|(?:cheap|dear|low|high|old|new|lat|earli|larg|small|bigg|long|short)est)\b",
    re.IGNORECASE,
)


def is_filtering(settings: Settings) -> bool:
    return bool(settings.control_filter or settings.control_types)


@dataclass(frozen=True)
class Listing:
    text: str
    total: int = 0
    left_out: int = 0
    """Controls that a filter has kept from the model."""


class Lens:
    def __init__(
        self,
        settings: Settings,
        project: Path,
        body: Body,
        warn: Callable[[str], None],
        about: str,
    ) -> None:
        self._settings, self._body, self._about = settings, body, about
        self._project, self._warn = project, warn
        is_about_some = about and not _NEEDS_EVERY_ROW.search(lex(about).skeleton)
        self._is_open = not (is_about_some and is_filtering(settings))
        self._sought = ""
        """What the model has asked to be shown next."""
        self._is_partial = self._has_acted = False
        self._refs: set[str] = set()
        """Of the controls that were there at the last look."""

    def listing(
        self, snapshot: Snapshot, numbers: view.Numbers, picture: Image.Image | None
    ) -> Listing:
        sought, self._sought = self._sought, ""
        if self._is_open and not sought:
            listing = Listing(view.outline(snapshot, numbers, self._body.veil))
        else:
            listing = self._filtered(snapshot, numbers, picture, sought)
        # Once it has had the whole outline, a search only adds to what it knows.
        self._is_partial = bool(listing.left_out) and not self._is_open
        return listing

    def answer(self, call: Call) -> Result:
        if call.problem:
            return Result(call, call.problem, is_error=True)
        about = call.arguments.get("about", "").strip()
        self._sought = f"{self._sought} {about}".strip()
        self._is_open |= not about
        return Result(call, "The screen follows.")

    def is_too_little_for(self, calls: Sequence[Call]) -> bool:
        """Whether these conclude what only the whole screen can show. It is shown from then on."""
        concludes = any(
            call.name in ("cannot", "ask_person")
            or (call.name == ACT and call.arguments.get("by_data") is True)
            or (call.name == "done" and not self._has_acted and len(calls) == 1)
            for call in calls
        )
        if concludes and self._is_partial:
            self._is_open = True
            return True
        self._has_acted |= any(call.name == ACT and call.arguments.get("actions") for call in calls)
        return False

    def _filtered(
        self, snapshot: Snapshot, numbers: view.Numbers, picture: Image.Image | None, sought: str
    ) -> Listing:
        from taskwalk.agent.filters.choice import Chooser
        from taskwalk.agent.filters.controls import Control, controls_of
        from taskwalk.agent.filters.excerpt import excerpt

        settings, veil = self._settings, self._body.veil
        types = () if sought else settings.control_types
        every = controls_of(snapshot)
        offered = [one for one in every if not types or view.type_of(one.node) in types]
        chosen = list[Control]()
        # A short list is cheaper than the call that would ask for the rest of it.
        if settings.control_filter and len(offered) > 2 * settings.filter_top:
            if "icon" in settings.control_filter:
                picture = picture or self._body.picture()
            step = self._body.plain(sought or self._steps())
            chosen = Chooser(settings, self._project, self._warn).best(
                step, offered, snapshot, picture
            )
        refs, self._refs = self._refs, {one.node.ref for one in every}
        if not chosen:
            text = view.outline(snapshot, numbers, veil, types)
            return Listing(text, len(every), len(every) - len(offered))
        # A menu or a dialog that has just opened is what the step goes on with.
        fresh = [one for one in offered if one.node.ref not in refs]
        chosen += fresh if len(fresh) <= 2 * settings.filter_top else []
        chosen += [one for one in offered if one.node is snapshot.focused]
        chosen = list(dict.fromkeys(chosen))
        text = excerpt(chosen, step, snapshot, numbers, veil)
        return Listing(text, len(every), max(1, len(every) - len(chosen)))

    def _steps(self) -> str:
        later = self._body.facts().later[: self._settings.filter_steps - 1]
        return ". ".join([self._about, *later])
