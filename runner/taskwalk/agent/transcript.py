"""Writes a task's conversations with a model into a file that a person can read."""

import json
import re
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import Any

from PIL import Image

from taskwalk.agent.conversation import Brief, Conversation, Reply, Result, View
from taskwalk.errors import StepError

_FILE, _PICTURES = TALK_FILES = "conversation.md", "conversation-*.png"


class Transcript:
    """A conversation that is written down turn by turn, so that a crash loses none of it."""

    def __init__(
        self,
        conversation: Conversation,
        folder: Path,
        role: str,
        brief: Brief,
        veil: Callable[[str], str],
    ) -> None:
        self._conversation, self._folder, self._veil = conversation, folder, veil
        tools = (f"{one.name}: {one.description} {self._json(one.schema)}" for one in brief.tools)
        self._write(f"# {role.capitalize()}\n\n## System", brief.system)
        self._write("## Tools", "\n".join(tools))

    def send(self, view: View, results: Sequence[Result] = ()) -> Reply:
        for result in results:
            self._write(
                "## Refusal" if result.is_error else "## Result", result.text, result.images
            )
        self._write("## Runner", view.text, filter(None, [*view.earlier, view.image]))
        try:
            reply = self._conversation.send(view, results)
        except StepError as error:
            self._write("## No reply", str(error))
            raise
        calls = (f"{one.name} {one.problem or self._json(one.arguments)}" for one in reply.calls)
        heading = "## Model (cut off)" if reply.cut_off else "## Model"
        self._write(heading, "\n".join(filter(None, [reply.text, *calls])))
        return reply

    def _json(self, value: Any) -> str:
        return json.dumps(self._veiled(dict(value)), ensure_ascii=False)

    def _veiled(self, value: Any) -> Any:
        """Before it is written as JSON, whose escapes would disguise a secret."""
        if isinstance(value, dict):
            return {key: self._veiled(one) for key, one in value.items()}
        if isinstance(value, list):
            return list(map(self._veiled, value))
        return self._veil(value) if isinstance(value, str) else value

    def _write(self, heading: str, text: str, images: Iterable[Image.Image] = ()) -> None:
        text = self._veil(text)
        # A page's text stays text in whatever shows this file.
        fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", text))])
        self._folder.mkdir(parents=True, exist_ok=True)
        links = "".join(f"![]({self._saved(image)})\n\n" for image in images)
        with (self._folder / _FILE).open("a", encoding="utf-8", errors="replace") as file:
            file.write(f"{heading}\n\n{fence}\n{text}\n{fence}\n\n{links}")

    def _saved(self, image: Image.Image) -> str:
        name = _PICTURES.replace("*", str(len(list(self._folder.glob(_PICTURES))) + 1))
        image.save(self._folder / name, compress_level=3)
        return name
