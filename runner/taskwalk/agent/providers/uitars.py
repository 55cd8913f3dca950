"""UI-TARS and Doubao: streamed Chat Completions, where a call is written in the reply's text."""

import json
import math
import re
from collections.abc import Sequence

from taskwalk.agent.conversation import ACT, Brief, Conversation, Reply, Result, View
from taskwalk.agent.providers import chat
from taskwalk.agent.providers.connection import Attempt, Connection
from taskwalk.agent.providers.content import (
    Json,
    as_object,
    as_objects,
    as_text,
    result_text,
    said,
)
from taskwalk.agent.providers.failures import Failure
from taskwalk.agent.providers.quirks import quirks_of
from taskwalk.agent.providers.uitars_calls import Frame, read_reply
from taskwalk.bundled import bundled_folder

_PATCH = 28
_FEWEST_PIXELS = 100 * _PATCH * _PATCH


def begin(connection: Connection, brief: Brief) -> Conversation:
    return _Tars(connection, brief)


class _Tars:
    def __init__(self, connection: Connection, brief: Brief) -> None:
        self._connection = connection
        self._brief = brief
        self._quirks = quirks_of(connection.endpoint)
        self._api = chat.client(connection.endpoint).chat.completions
        system = _system(brief, self._quirks.action_form)
        self._history: list[Json] = [{"role": "system", "content": said(system)}]
        self._frame: Frame | None = None
        self._fixed: Json = {
            "model": connection.endpoint.model,
            "stream_options": {"include_usage": True},
            "temperature": 0,
        }
        if connection.settings.reasoning_effort and self._quirks.reasons:
            self._fixed["reasoning_effort"] = connection.settings.reasoning_effort

    def send(self, view: View, results: Sequence[Result] = ()) -> Reply:
        # The screenshot comes last, since points are taken to be in the last image.
        images = [image for result in results for image in result.images]
        images += view.earlier
        if view.image:
            size = view.image.size
            sent = _in_patches(size) if self._quirks.boxes_in_pixels else size
            self._frame = Frame(size, sent if self._quirks.boxes_in_pixels else (1000, 1000))
            images.append(view.image.resize(sent))
        told = [f"{result.call.name}: {result_text(result)}" for result in results]
        messages = [*self._history, chat.user_message("\n\n".join([*told, view.text]), images)]
        data = self._connection.call({**self._fixed, "messages": messages}, self._post, chat.count)
        text = data["text"]
        if data["refusal"] or data["finish"] == "content_filter":
            raise self._connection.error("refused", data["refusal"])
        self._history = [*chat.text_only(messages), {"role": "assistant", "content": said(text)}]
        # A stream that ends without a reason has broken off.
        if data["finish"] in ("length", ""):
            return Reply(text, cut_off=True)
        return read_reply(text, f"call_{len(messages)}", self._brief, self._frame)

    def _post(self, request: Json, attempt: Attempt) -> Json:
        whole: Json = {"text": "", "refusal": "", "finish": "", "usage": None}
        began = False
        stream = self._api.create(**request, stream=True, timeout=attempt.timeout)
        with stream:
            for chunk in attempt.until_abandoned(stream):
                event = chunk.to_dict(warnings=False) if hasattr(chunk, "to_dict") else {}
                whole["usage"] = event.get("usage") or whole["usage"]
                for choice in as_objects(event.get("choices")):
                    began, delta = True, as_object(choice.get("delta"))
                    whole["text"] += as_text(delta.get("content"))
                    whole["refusal"] += as_text(delta.get("refusal"))
                    whole["finish"] = as_text(choice.get("finish_reason")) or whole["finish"]
        if not began:
            raise Failure("invalid")
        return whole


def _system(brief: Brief, action_form: str) -> str:
    """The fragment with one of its action spaces or none, and then the brief's other tools."""
    fragment = brief.fragments.get("uitars")
    if fragment is None:
        fragment = (bundled_folder() / "prompts" / "uitars.md").read_text("utf-8")
    wanted = action_form if any(tool.name == ACT for tool in brief.tools) else None
    sections = [
        section
        for section in re.split(r"(?m)^(?=## )", fragment)
        if not (form := re.match(r"## Actions with (points|boxes)\b", section)) or form[1] == wanted
    ]
    tools = []
    for tool in brief.tools:
        if tool.name != ACT:
            arguments = ", ".join(f"{name}=…" for name in tool.schema.get("properties", {}))
            schema = json.dumps(dict(tool.schema), ensure_ascii=False)
            tools.append(f"- {tool.name}({arguments}): {tool.description} {schema}")
    return "\n\n".join([brief.system, "".join(sections).strip(), "\n".join(tools)])


def _in_patches(size: tuple[int, int]) -> tuple[int, int]:
    """The size that a Qwen2.5-VL server leaves as it is, so that its pixels are known."""
    width, height = (max(1, round(side / _PATCH)) * _PATCH for side in size)
    if width * height < _FEWEST_PIXELS:
        growth = math.sqrt(_FEWEST_PIXELS / (size[0] * size[1]))
        width, height = (math.ceil(side * growth / _PATCH) * _PATCH for side in size)
    return width, height
