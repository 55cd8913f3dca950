"""Tells a job's actions, pictures and model replies in the words of UI-Zero's messages."""

import base64
import io
import re
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from taskwalk.agent.conversation import Brief, Conversation, Reply, Result, View
from taskwalk.agent.models import Models
from taskwalk.errors import StepError
from taskwalk.language.printer import sentence
from taskwalk.platforms import PHONES
from taskwalk.results.events import Event, ItemFinished, StepFinished, StepStarted
from taskwalk.results.model import Usage
from taskwalk.running.acting.act import Actor
from taskwalk.running.items.stages import Stage
from taskwalk.running.masking import presentable
from taskwalk.running.watching.capture import capture
from taskwalk.server.feed import EVENT
from taskwalk.server.posted_limits import refuse_beyond
from taskwalk.settings import Settings
from taskwalk.ui import actions as a
from taskwalk.ui.checks import Running
from taskwalk.ui.snapshot import Node

Send = Callable[[str, Mapping[str, Any]], None]

_LARGEST_PICTURE = (1280, 1280)
_RANGE = 1000
_CONTENT = ("text", "name", "address", "option", "keys", "direction", "orientation", "way")


class Narrator:
    """A run's listener and its overseer."""

    def __init__(self, send: Send, *, is_posted: bool) -> None:
        self._send, self._is_posted = send, is_posted
        self._actor: Actor | None = None
        self._prompt = self._thought = ""
        self._turns = 0
        self._size = (0, 0)
        self._is_pictured = False
        self._told: dict[str, Any] = {}

    def __call__(self, event: Event) -> None:
        if isinstance(event, StepFinished) and self._actor and self._prompt:
            self._picture()
            if event.step.outcome == "passed":
                self._tell("finished", event.step.model_comment, event.step.observed)
                self.after()
                self._is_pictured = True
            self._prompt = ""
        self._send(EVENT, event.model_dump(mode="json"))
        if isinstance(event, StepStarted) and self._actor:
            step = self._actor.task.steps[event.number - 1]
            self._prompt, self._thought, self._turns = step.action or step.expected, "", 0
        elif isinstance(event, ItemFinished):
            self._actor, self._prompt = None, ""

    def begin(self, actor: Actor, stage: Stage) -> None:
        self._actor, self._is_pictured = actor, False
        if self._is_posted and actor.task.settings.platform in PHONES:
            stage.is_new = False  # It goes on from whatever the last request left on the phone.

    def permit(self, action: a.ScreenAction | Running) -> None:
        if self._is_posted:
            assert self._actor
            # Before the first step, it is the project's own address or app that is opened.
            if self._prompt or not isinstance(action, a.Open):
                refuse_beyond(action, self._actor.task, self._actor.app)

    def before(self, action: a.ScreenAction, nodes: tuple[Node, ...]) -> None:
        self._told = {}
        if not self._prompt:
            return
        if not self._is_pictured:
            self._picture()
        points = [self._point(node) for node in nodes]
        content = next((getattr(action, slot) for slot in _CONTENT if hasattr(action, slot)), None)
        self._tell(_name(action), self._thought or sentence(action), content, points)

    def after(self) -> None:
        assert self._actor
        self._is_pictured = False
        if self._told:
            left = max(0, self._actor.task.settings.step_turns - self._turns)
            self._send("postaction", {**self._told, "left_iterations": left})

    def heard(self, reply: Reply) -> None:
        self._turns += 1
        accounts = (call.arguments.get("account") for call in reply.calls)
        said = [reply.text, *(one for one in accounts if isinstance(one, str))]
        self._thought = " ".join(dict.fromkeys(filter(None, map(str.strip, said))))
        self._say(self._thought)

    def _say(self, text: str) -> None:
        """Whole, since a secret that was cut across two pieces could not be masked."""
        if text:
            self._send("stream_response", {"content": self._masked(text), "is_finish": False})
            self._send("stream_response", {"content": "", "is_finish": True})

    def _tell(
        self, name: str, thought: str, content: str | None, points: Sequence[list[int] | None] = ()
    ) -> None:
        if not self._turns:
            self._say(thought or content or self._prompt)
        is_drag = name == "drag" and len(points) > 1
        output = {
            "thought": self._masked(thought),
            "action": name,
            "point": points[0] if points and not is_drag else None,
            "start_point": points[0] if is_drag else None,
            "end_point": points[-1] if is_drag else None,
            "content": content and self._masked(content),
        }
        self._told = {"prompt": self._masked(self._prompt), "action_output": output}
        self._send("preaction", self._told)

    def _masked(self, text: str) -> str:
        return presentable(text, self._actor.secrets) if self._actor else ""

    def _point(self, node: Node) -> list[int] | None:
        if not (node.box and all(self._size)):
            return None
        middle = (node.box.x + node.box.right) / 2, (node.box.y + node.box.bottom) / 2
        shares = (place / whole for place, whole in zip(middle, self._size, strict=True))
        point = [round(share * _RANGE) for share in shares]
        return point if all(0 <= one <= _RANGE for one in point) else None

    def _picture(self) -> None:
        assert self._actor
        # A screen that has broken says so through its step.
        with suppress(StepError, OSError):
            if image := capture(self._actor.watch, self._actor.secrets):
                self._size, self._is_pictured, data = image.size, True, io.BytesIO()
                image.thumbnail(_LARGEST_PICTURE)
                image.save(data, "JPEG", quality=70)
                encoded = base64.b64encode(data.getvalue()).decode()
                self._send("screenshot", {"image": f"data:image/jpeg;base64,{encoded}"})


def _name(action: a.ScreenAction) -> str:
    match action:
        case a.Click(gesture=gesture):
            return gesture.replace("-", "_")
        case a.Toggle():
            return "click"
        case a.Press("Home" | "Back" as key):
            return f"press_{key.lower()}"
        case a.Swipe() | a.ScrollTo():
            return "scroll"
    return re.sub("(?<=.)(?=[A-Z])", "_", type(action).__name__).lower()


class Overheard(Models):
    """Passes on each reply."""

    def __init__(self, environ: Mapping[str, str], heard: Callable[[Reply], None]) -> None:
        super().__init__(environ)
        self._heard = heard

    def begin(
        self, settings: Settings, brief: Brief, spent: Callable[[Usage], None]
    ) -> Conversation:
        return _Overheard(super().begin(settings, brief, spent), self._heard)


@dataclass(frozen=True)
class _Overheard:
    conversation: Conversation
    heard: Callable[[Reply], None]

    def send(self, view: View, results: Sequence[Result] = ()) -> Reply:
        reply = self.conversation.send(view, results)
        self.heard(reply)
        return reply
