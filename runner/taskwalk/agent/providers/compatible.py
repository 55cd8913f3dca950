"""Any server that speaks Chat Completions, with tool calls."""

import json
from collections.abc import Sequence

from taskwalk.agent.conversation import Brief, Call, Conversation, Reply, Result, View
from taskwalk.agent.providers import chat
from taskwalk.agent.providers.connection import Attempt, Connection
from taskwalk.agent.providers.content import (
    NOTHING,
    Json,
    as_object,
    as_objects,
    as_text,
    read_call,
    result_text,
    said,
)
from taskwalk.agent.providers.quirks import quirks_of
from taskwalk.agent.providers.schemas import NOT_IN_A_GRAMMAR, portable

_BETWEEN: Json = {"role": "assistant", "content": NOTHING}


def begin(connection: Connection, brief: Brief) -> Conversation:
    return _Chat(connection, brief)


class _Chat:
    def __init__(self, connection: Connection, brief: Brief) -> None:
        self._connection = connection
        self._api = chat.client(connection.endpoint).chat.completions.with_streaming_response
        self._history: list[Json] = [{"role": "system", "content": said(brief.system)}]
        self._quirks = quirks_of(connection.endpoint)
        self._ids: set[str] = set()
        self._fixed: Json = {"model": connection.endpoint.model}
        if brief.tools:
            self._fixed["tools"] = [
                {
                    "type": "function",
                    "function": {
                        "name": tool.name,
                        "description": tool.description,
                        "parameters": portable(tool.schema, NOT_IN_A_GRAMMAR),
                    },
                }
                for tool in brief.tools
            ]
        if connection.settings.reasoning_effort:
            self._fixed["reasoning_effort"] = connection.settings.reasoning_effort

    def send(self, view: View, results: Sequence[Result] = ()) -> Reply:
        # A tool message holds only text, so a tool's images go with the screenshot.
        images = [image for result in results for image in result.images]
        images += [*view.earlier, *filter(None, [view.image])]
        images = images if self._connection.account.sees_images() else []
        messages = [
            *self._history,
            *(
                {"role": "tool", "tool_call_id": result.call.id, "content": result_text(result)}
                for result in results
            ),
            *([_BETWEEN] if results and self._quirks.answers_after_tools else []),
            chat.user_message(view.text, images),
        ]
        plain = chat.text_only(messages)
        data = self._connection.call(
            {**self._fixed, "messages": messages},
            self._post,
            chat.count,
            without_images={**self._fixed, "messages": plain} if images else None,
        )
        reply, message = self._read(data)
        # Only the newest screenshot is sent: many servers take one image, in a small context.
        self._history = [*plain, message]
        return reply

    def _post(self, request: Json, attempt: Attempt) -> Json:
        with self._api.create(**request, timeout=attempt.timeout) as response:
            return attempt.read(response.iter_bytes())

    def _read(self, data: Json) -> tuple[Reply, Json]:
        """The reply, and the message that stands for it in the history."""
        choice = next(iter(as_objects(data.get("choices"))), {})
        message = as_object(choice.get("message"))
        if message.get("refusal") or choice.get("finish_reason") == "content_filter":
            raise self._connection.error("refused", as_text(message.get("refusal")))
        if not message:
            raise self._connection.error("invalid")
        content = message.get("content")
        text = as_text(content) or "".join(as_text(p.get("text")) for p in as_objects(content))
        cut_off = choice.get("finish_reason") == "length"
        asked = [] if cut_off else as_objects(message.get("tool_calls"))
        calls = tuple(map(self._call, asked))
        kept: Json = {"role": "assistant", "content": text if calls and not text else said(text)}
        if calls:
            kept["tool_calls"] = list(map(_echo, asked, calls))
            # Some servers refuse a call that comes back without the reasoning that led to it.
            thoughts = ("reasoning_content", "reasoning_details")
            kept |= {key: message[key] for key in thoughts if message.get(key)}
        return Reply(text, calls, cut_off), kept

    def _call(self, asked: Json) -> Call:
        id = as_text(asked.get("id"))
        if not id or id in self._ids:
            id = f"call{len(self._ids):05}"  # Mistral's templates take nine letters and digits
        self._ids.add(id)
        function = as_object(asked.get("function"))
        return read_call(id, function.get("name"), function.get("arguments"))


def _echo(asked: Json, call: Call) -> Json:
    """Servers parse the calls in the history, so broken arguments are not sent back."""
    function = {"name": call.name or "unnamed", "arguments": json.dumps(call.arguments)}
    signed = {key: asked[key] for key in ("extra_content",) if key in asked}
    return {"id": call.id, "type": "function", "function": function, **signed}
