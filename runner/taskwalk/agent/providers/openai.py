"""OpenAI's own service, through the Responses API."""

from collections.abc import Iterable, Sequence

from PIL import Image

from taskwalk.agent.conversation import Brief, Call, Conversation, Reply, Result, View
from taskwalk.agent.providers import computer
from taskwalk.agent.providers.chat import client
from taskwalk.agent.providers.connection import Attempt, Connection
from taskwalk.agent.providers.content import (
    Json,
    as_count,
    as_object,
    as_objects,
    as_text,
    data_url,
    read_call,
    result_text,
    said,
)
from taskwalk.agent.providers.failures import quoted
from taskwalk.agent.providers.prices import Tokens
from taskwalk.agent.providers.quirks import quirks_of
from taskwalk.agent.providers.schemas import portable
from taskwalk.errors import StepError


def begin(connection: Connection, brief: Brief) -> Conversation:
    return _Responses(connection, brief)


class _Responses:
    def __init__(self, connection: Connection, brief: Brief) -> None:
        self._connection = connection
        self._brief = brief
        self._quirks = quirks_of(connection.endpoint)
        self._api = client(connection.endpoint).responses.with_streaming_response
        self._history: list[Json] = []
        self._has_computer = False
        self._computer_calls: set[str] = set()
        self._screenshot: Image.Image | None = None

    def send(self, view: View, results: Sequence[Result] = ()) -> Reply:
        screenshot = view.image if self._connection.account.sees_images() else None
        self._screenshot = screenshot or self._screenshot
        if screenshot and not self._history and self._quirks.computer_tool:
            # With its computer tool, the service refuses a second image in the messages.
            settings = self._connection.settings
            shows_more = settings.earlier_screenshots or settings.previous_screenshot == "alone"
            self._has_computer = (
                computer.is_wanted(self._connection, self._brief) and not shows_more
            )
        # A computer call's output is a screenshot and nothing else, so its text goes here.
        told = [result_text(r) for r in results if r.call.id in self._computer_calls]
        text = "\n\n".join([*told, view.text])
        earlier = [*self._history, *map(self._output, results)]
        images = [*view.earlier, None if told else screenshot]
        sees = self._connection.account.sees_images()
        turn = {"role": "user", "content": _parts(text, images if sees else [])}
        data = self._connection.call(
            {**self._fixed(), "input": [*earlier, turn]}, self._post, _count
        )
        reply, items = self._read(data)
        # Later turns have a newer screenshot, and go without this one.
        self._history = [*earlier, {"role": "user", "content": _parts(text, [])}, *items]
        return reply

    def _fixed(self) -> Json:
        # Screens of the app under test are not left with the service.
        request: Json = {
            "model": self._connection.endpoint.model,
            "instructions": said(self._brief.system),
            "store": False,
        }
        tools: list[Json] = [
            {
                "type": "function",
                "name": tool.name,
                "description": tool.description,
                "parameters": portable(tool.schema),
                "strict": False,
            }
            for tool in self._brief.tools
        ]
        if self._has_computer:
            tools.append({"type": self._quirks.computer_tool})
        if tools:
            request["tools"] = tools
        if self._quirks.reasons:
            request["include"] = ["reasoning.encrypted_content"]
            if self._connection.settings.reasoning_effort:
                request["reasoning"] = {"effort": self._connection.settings.reasoning_effort}
        return request

    def _post(self, request: Json, attempt: Attempt) -> Json:
        with self._api.create(**request, timeout=attempt.timeout) as response:
            return attempt.read(response.iter_bytes())

    def _output(self, result: Result) -> Json:
        if result.call.id in self._computer_calls and self._screenshot:
            shown = {"type": "computer_screenshot", "image_url": data_url(self._screenshot)}
            return {"type": "computer_call_output", "call_id": result.call.id, "output": shown}
        text = result_text(result)
        shows = result.images and self._connection.account.sees_images()
        output = _parts(text, result.images) if shows else text
        return {"type": "function_call_output", "call_id": result.call.id, "output": output}

    def _read(self, data: Json) -> tuple[Reply, list[Json]]:
        """The reply, and the items that stand for it in the history."""
        if not isinstance(data.get("output"), list):
            raise self._connection.error("invalid")
        items = as_objects(data["output"])
        parts = [
            part
            for item in items
            if item.get("type") == "message"
            for part in as_objects(item.get("content"))
        ]
        refused = "".join(as_text(part.get("refusal")) for part in parts)
        if refused or as_object(data.get("incomplete_details")).get("reason") == "content_filter":
            raise self._connection.error("refused", refused)
        text = "".join(as_text(part.get("text")) for part in parts)
        cut_off = data.get("status") not in ("completed", None)
        asked = [item for item in items if item.get("type") in ("function_call", "computer_call")]
        if cut_off or not (asked or text):
            # Reasoning is refused without the item that it led to, and a call without its output.
            return Reply(text, cut_off=cut_off), [{"role": "assistant", "content": said(text)}]
        return Reply(text, tuple(map(self._call, asked))), items

    def _call(self, item: Json) -> Call:
        id = as_text(item.get("call_id"))
        if not id:
            raise self._connection.error("invalid")
        if item["type"] == "function_call":
            return read_call(id, item.get("name"), item.get("arguments"))
        if checks := as_objects(item.get("pending_safety_checks")):
            words = " ".join(as_text(check.get("message") or check.get("code")) for check in checks)
            raise StepError(
                "OpenAI wants a person to confirm the model's next action, which taskwalk never "
                "does for you. Look at the screen, and write this step as literal sentences. "
                f"({quoted(words, self._connection.endpoint)})"
            )
        if not self._has_computer:
            raise self._connection.error("invalid")
        self._computer_calls.add(id)
        given = as_objects(item.get("actions")) or [as_object(item.get("action"))]
        return computer.act_call(id, lambda: [done for one in given for done in _actions(one)])


def _actions(given: Json) -> list[Json]:
    name, point = given.get("type"), (given.get("x"), given.get("y"))
    match given:
        case {"type": "keypress", "keys": list(keys)}:
            return computer.pressing(keys)
        case {"keys": [_, *_]}:
            raise computer.unsupported(f"{name} with a key held down")
        case {"type": "click", "button": "back"}:
            return [{"do": "back"}]
        case {"type": "click", "button": "right"}:
            return computer.pointing("right_click", point)
        case {"type": "click", "button": str(button)} if button != "left":
            raise computer.unsupported(f"The {button} button")
        case {"type": "click" | "double_click" | "move"}:
            return computer.pointing("hover" if name == "move" else str(name), point)
        case {"type": "drag", "path": [dict(start), *_, dict(end)]}:
            return computer.dragging((start.get("x"), start.get("y")), (end.get("x"), end.get("y")))
        case {"type": "scroll", "scroll_x": int(right), "scroll_y": int(down)} if right or down:
            if abs(right) > abs(down):
                return computer.scrolling("right" if right > 0 else "left")
            return computer.scrolling("down" if down > 0 else "up")
        case {"type": "type"}:
            return computer.typing(given.get("text"))
        case {"type": "wait"}:
            return [{"do": "wait"}]
        case {"type": "screenshot"}:
            return []
    raise computer.unsupported(f'The action "{name}" in this form')


def _parts(text: str, images: Iterable[Image.Image | None]) -> list[Json]:
    shown = [
        {"type": "input_image", "image_url": data_url(image), "detail": "auto"}
        for image in images
        if image
    ]
    return [{"type": "input_text", "text": said(text)}, *shown]


def _count(data: Json) -> Tokens:
    usage = as_object(data.get("usage"))
    details = as_object(usage.get("input_tokens_details"))
    return Tokens(
        as_count(usage.get("input_tokens")),
        as_count(usage.get("output_tokens")),
        as_count(details.get("cached_tokens")),
        as_count(details.get("cache_write_tokens")),
    )
