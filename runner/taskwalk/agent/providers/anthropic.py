"""Claude, through the Messages API."""

import re
from collections.abc import Sequence
from functools import cache

from anthropic import Anthropic, DefaultHttpxClient
from PIL import Image

from taskwalk.agent.conversation import Brief, Call, Conversation, Reply, Result, View
from taskwalk.agent.providers import Endpoint, computer
from taskwalk.agent.providers.connection import Attempt, Connection
from taskwalk.agent.providers.content import (
    Json,
    as_count,
    as_object,
    as_objects,
    as_text,
    encoded,
    read_call,
    said,
)
from taskwalk.agent.providers.network import http_client
from taskwalk.agent.providers.prices import Tokens
from taskwalk.agent.providers.quirks import quirks_of
from taskwalk.agent.providers.schemas import portable

_MAX_TOKENS = 8192
_PAUSED_TURNS = 3
_MOST_REPEATS = 50
_CACHE = {"cache_control": {"type": "ephemeral"}}
_UNFINISHED = ("max_tokens", "pause_turn", "schema_enforcement_failed")
_POINTING = {
    "left_click": "click",
    "double_click": "double_click",
    "right_click": "right_click",
    "mouse_move": "hover",
}
_UNSUPPORTED = (
    "cursor_position",
    "hold_key",
    "left_mouse_down",
    "left_mouse_up",
    "middle_click",
    "triple_click",
    "zoom",
)


def begin(connection: Connection, brief: Brief) -> Conversation:
    return _Messages(connection, brief)


@cache
def _client(endpoint: Endpoint) -> Anthropic:
    # The SDK adds that path itself, and other tools' settings often hold it.
    address = re.sub(r"/v1(?:/messages)?/*$", "", endpoint.address)
    http = http_client(DefaultHttpxClient, endpoint)
    return Anthropic(api_key=endpoint.key, base_url=address, max_retries=0, http_client=http)


class _Messages:
    """The history only grows: an edit would void its thinking blocks, and the cache."""

    def __init__(self, connection: Connection, brief: Brief) -> None:
        self._connection = connection
        self._brief = brief
        self._quirks = quirks_of(connection.endpoint)
        self._api = _client(connection.endpoint).messages.with_streaming_response
        self._history: list[Json] = []
        self._display: tuple[int, int] | None = None
        """Set where the computer tool is offered."""
        self._computer_calls: dict[str, Json] = {}
        """What the result of each has to echo."""

    def send(self, view: View, results: Sequence[Result] = ()) -> Reply:
        screenshot = view.image if self._connection.account.sees_images() else None
        if screenshot and not self._history and computer.is_wanted(self._connection, self._brief):
            self._display = screenshot.size
        images = [*view.earlier, *filter(None, [view.image])]
        turn = self._turn(
            view.text, images if self._connection.account.sees_images() else [], results
        )
        messages = [*self._history, {"role": "user", "content": turn}]
        blocks, stop = self._complete(messages)
        text = "".join(as_text(block.get("text")) for block in blocks)
        if stop == "model_context_window_exceeded":
            raise self._connection.error("context")
        cut_off = stop in _UNFINISHED
        asked = [] if cut_off else [block for block in blocks if block.get("type") == "tool_use"]
        if not all(as_text(block.get("id")) for block in asked):
            raise self._connection.error("invalid")
        # Half a call or half a thought would be refused when it is sent back.
        kept = [_text(text)] if cut_off or not (asked or text.strip()) else blocks
        self._history = [*messages, {"role": "assistant", "content": kept}]
        return Reply(text, tuple(map(self._call, asked)), cut_off)

    def _complete(self, messages: list[Json]) -> tuple[list[Json], object]:
        """The blocks of the next turn, carried on where the service paused it, and why it ended."""
        *earlier, last = messages
        *start, end = last["content"]
        cached = [*earlier, {**last, "content": [*start, end | _CACHE]}]
        deadline = self._connection.deadline()
        blocks: list[Json] = []
        for _ in range(_PAUSED_TURNS + 1):
            so_far = [{"role": "assistant", "content": blocks}] if blocks else []
            request = {**self._fixed(), "messages": cached + so_far}
            data = self._connection.call(request, self._post, _count, deadline=deadline)
            if data.get("stop_reason") == "refusal":
                why = as_text(as_object(data.get("stop_details")).get("explanation"))
                raise self._connection.error("refused", why)
            if not isinstance(data.get("content"), list):
                raise self._connection.error("invalid")
            blocks = blocks + [
                block
                for block in as_objects(data["content"])
                if block.get("type") != "text" or as_text(block.get("text")).strip()
            ]
            # A paused turn that holds a call of ours goes on once that is answered.
            stop = data.get("stop_reason")
            if stop == "pause_turn" and any(block.get("type") == "tool_use" for block in blocks):
                stop = "tool_use"
            if stop != "pause_turn":
                break
        return blocks, stop

    def _fixed(self) -> Json:
        request: Json = {
            "model": self._connection.endpoint.model,
            "max_tokens": _MAX_TOKENS,
            # Tools come before the system prompt, so this caches both for the next step too.
            "system": [_text(self._brief.system) | _CACHE],
        }
        tools: list[Json] = [
            {
                "name": tool.name,
                "description": tool.description,
                "input_schema": portable(tool.schema),
            }
            for tool in self._brief.tools
        ]
        kind = self._quirks.computer_tool
        if self._display and self._quirks.beta:
            width, height = self._display
            size = {"display_width_px": width, "display_height_px": height}
            tools.append({"type": kind, "name": computer.COMPUTER, **size})
            request["extra_headers"] = {"anthropic-beta": self._quirks.beta}
        elif self._display:
            off = {member: {"enabled": False} for member in _UNSUPPORTED}
            tools.append({"type": kind, "configs": off})
        if tools:
            request["tools"] = tools
        if self._connection.settings.reasoning_effort and self._quirks.reasons:
            request["output_config"] = {"effort": self._connection.settings.reasoning_effort}
        return request

    def _post(self, request: Json, attempt: Attempt) -> Json:
        with self._api.create(**request, timeout=attempt.timeout) as response:
            return attempt.read(response.iter_bytes())

    def _turn(
        self, text: str, images: Sequence[Image.Image], results: Sequence[Result]
    ) -> list[Json]:
        answers: list[Json] = []
        rest = [_text(text)]
        home = rest
        for result in results:
            content = [_text(result.text)]
            # The result of a call that failed may hold only text.
            if self._connection.account.sees_images():
                (rest if result.is_error else content).extend(map(_image, result.images))
            if result.call.id in self._computer_calls and not result.is_error:
                home = content
            answers.append(
                {
                    "type": "tool_result",
                    "tool_use_id": result.call.id,
                    "content": content,
                    "is_error": result.is_error,
                    **self._computer_calls.get(result.call.id, {}),
                }
            )
        home += map(_image, images)
        return answers + rest

    def _call(self, block: Json) -> Call:
        id, name, given = block["id"], block.get("name"), as_object(block.get("input"))
        if block.get("toolset_name"):
            self._computer_calls[id] = {"toolset_name": block["toolset_name"]}
        elif self._display and name == computer.COMPUTER:
            self._computer_calls[id], name = {}, given.get("action")
        else:
            return read_call(id, name, block.get("input"))
        return computer.act_call(id, lambda: _actions(as_text(name), given))


def _actions(name: str, given: Json) -> list[Json]:
    if name == "type":
        return computer.typing(given.get("text"))
    if name == "key":
        if (times := as_count(given.get("repeat")) or 1) > _MOST_REPEATS:
            raise computer.unsupported(f"Repeating a key more than {_MOST_REPEATS} times")
        return computer.pressing(as_text(given.get("text")).split("+")) * times
    if name in ("screenshot", "wait"):
        return [{"do": "wait"}] if name == "wait" else []
    if given.get("text") or given.get("key"):
        raise computer.unsupported(f"{name} with a key held down")
    if name in _POINTING:
        return computer.pointing(_POINTING[name], given.get("coordinate"))
    if name == "left_click_drag":
        return computer.dragging(given.get("start_coordinate"), given.get("coordinate"))
    if name == "scroll":
        return computer.scrolling(given.get("scroll_direction"))
    raise computer.unsupported(f'The action "{name}"')


def _text(text: str) -> Json:
    return {"type": "text", "text": said(text)}


def _image(image: Image.Image) -> Json:
    kind, data = encoded(image)
    return {"type": "image", "source": {"type": "base64", "media_type": kind, "data": data}}


def _count(data: Json) -> Tokens:
    usage = as_object(data.get("usage"))
    read = as_count(usage.get("cache_read_input_tokens"))
    written = as_count(usage.get("cache_creation_input_tokens"))
    fresh = as_count(usage.get("input_tokens"))
    return Tokens(fresh + read + written, as_count(usage.get("output_tokens")), read, written)
