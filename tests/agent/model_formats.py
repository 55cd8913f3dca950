"""Each service's format: what it rejects in a request, and how it words a reply."""

import base64
import io
import itertools
import json
import re
from dataclasses import dataclass, field

from PIL import Image


@dataclass
class Seen:
    raw: dict
    system: str = ""
    text: str = ""
    """All that was said since the model's last reply, the tools' results included."""
    all_text: str = ""
    """The system prompt and every turn."""
    tools: list[str] = field(default_factory=list)
    sizes: list[tuple[int, int]] = field(default_factory=list)

    @property
    def images(self):
        return len(self.sizes)

    def hear(self, text):
        self.text += text + "\n"
        self.all_text += text + "\n"

    def replied(self, text):
        self.text = ""
        self.all_text += text + "\n"

    def see(self, data):
        raw = base64.b64decode(re.sub(r"^data:image/(png|jpeg);base64,", "", data), validate=True)
        self.sizes.append(Image.open(io.BytesIO(raw)).size)
        need(len(raw) <= 5_000_000 and max(self.sizes[-1]) <= 2000, "The image is too large")


@dataclass
class Fault:
    status: int = 0
    headers: dict = field(default_factory=dict)
    message: str = ""
    code: str = "error"
    details: dict | None = None
    quota: bool = False
    hang: bool = False
    trickle: bool = False
    cut_off: bool = False
    refusal: bool = False
    invalid: str | bool | None = None
    """A 200 with this text, or with HTML."""
    body: dict | list | None = None
    """A 200 with this JSON, or with these events."""


@dataclass
class Computer:
    """One action in the provider's own form. A point is in the pixels of the runner's image."""

    click: tuple[int, int] | None = None
    type: str | None = None
    key: str | None = None
    screen: tuple[int, int] | None = None
    """The size of that image, for the models that are sent a resized one."""


class Rejected(Exception):
    def __init__(self, message, status=400, code="invalid_request_error"):
        super().__init__(message)
        self.status, self.code = status, code


def need(condition, message):
    if not condition:
        raise Rejected(message)


def only(given, allowed):
    need(not (extra := set(given) - set(allowed.split())), f"Extra inputs: {sorted(extra)}")


def offer(seen, name, schema):
    need(re.fullmatch(r"[\w-]{1,64}", name, re.ASCII), f"Bad tool name {name!r}")
    need(name not in seen.tools, "Tool names must be unique")
    need(schema.get("type") == "object", f"The schema of {name} must be of type object")
    need(not {"oneOf", "anyOf", "allOf", "enum", "not"} & set(schema), f"{name}: not at the top")
    seen.tools.append(name)


def arrays_have_items(schema):
    need(all("items" in one for one in walk(schema) if one.get("type") == "array"), "Missing items")


def walk(value):
    if isinstance(value, dict):
        yield value
        value = list(value.values())
    for item in value if isinstance(value, list) else ():
        yield from walk(item)


def as_json(arguments):
    """A text is sent as it is, so that a script can give broken arguments."""
    return arguments if isinstance(arguments, str) else json.dumps(arguments)


class Format:
    key_is_optional = False

    def __init__(self, images):
        self.images = images
        self.ids = itertools.count(1)

    def error(self, code, message):
        return {"error": {"message": message, "type": code, "code": code}}

    def quota(self):
        return 429, self.error("insufficient_quota", "You exceeded your current quota.")


class Messages(Format):
    model, path = "claude-sonnet-4-6", "/v1/messages"
    versions = (
        (r"(haiku|sonnet)-4-5", "computer_20250124", "computer-use-2025-01-24"),
        (r"-4-[5-8]", "computer_20251124", "computer-use-2025-11-24"),
        (r"", "computer_toolset_20260801", ""),
    )

    def __init__(self, images):
        super().__init__(images)
        self.signed = {}

    def error(self, code, message):
        return {"type": "error", "error": {"type": code, "message": message}}

    def quota(self):
        return 400, self.error("invalid_request_error", "Your credit balance is too low.")

    def read(self, body, headers):
        only(body, "model max_tokens system messages tools output_config")
        need(body.get("max_tokens") and headers["anthropic-version"], "Field required")
        need(sum("cache_control" in part for part in walk(body)) <= 4, "Too many breakpoints")
        if "output_config" in body:
            need(not re.search(self.versions[0][0], body["model"]), "effort is not supported")
        seen = Seen(body, "\n".join(block["text"] for block in body.get("system", [])))
        seen.replied(seen.system)
        for tool in body.get("tools", []):
            self._tool(tool, seen, headers)
        messages, asked = body["messages"], {}
        need(messages[0]["role"] == "user", "The first message must be the user's")
        for number, message in enumerate(messages):
            blocks = message["content"]
            need(message["role"] in ("user", "assistant") and blocks, "Bad or empty message")
            for part in walk(blocks if message["role"] == "user" else []):
                need(part.get("type") != "text" or part["text"].strip(), "Empty text block")
            answered = blocks[: len(asked)]
            need(
                {block.get("tool_use_id"): block.get("toolset_name") for block in answered} == asked
                and not any(block["type"] == "tool_result" for block in blocks[len(asked) :]),
                "Each tool_use needs its tool_result, with its toolset_name, right after it",
            )
            asked = {b["id"]: b.get("toolset_name") for b in blocks if b["type"] == "tool_use"}
            if message["role"] == "user":
                self._user(blocks, seen)
                continue
            need(all(b["text"].strip() for b in blocks if b["type"] == "text"), "Empty text block")
            for id in asked.keys() & self.signed.keys():
                need(blocks[0]["type"] == "thinking", "The thinking block must be sent back")
                need(self.signed[id] == self._prefix(messages[:number]), "History was edited")
            seen.replied(json.dumps(blocks, ensure_ascii=False))
        need(not asked, "A tool_use has no tool_result")
        need(seen.images <= 100, "Too many images")
        if int(headers["Content-Length"]) > 32_000_000:
            raise Rejected("The request is too large", 413, "request_too_large")
        return seen

    def _tool(self, tool, seen, headers):
        if "type" not in tool:
            only(tool, "name description input_schema cache_control")
            offer(seen, tool["name"], tool["input_schema"])
            keys = tool["input_schema"].get("properties", {})
            need(all(re.fullmatch(r"[\w.-]{1,64}", key, re.ASCII) for key in keys), "Bad property")
            return
        _, kind, beta = next(row for row in self.versions if re.search(row[0], seen.raw["model"]))
        need(tool["type"] == kind, f"This model does not support {tool['type']}")
        need(beta in headers.get("anthropic-beta", ""), f"{kind} needs its beta header")
        only(tool, "type name display_width_px display_height_px" if beta else "type configs")
        offer(seen, "computer", {"type": "object"})

    def _user(self, blocks, seen):
        for block in blocks:
            if block["type"] == "tool_result":
                kinds = {part["type"] for part in block["content"]}
                need(not block.get("is_error") or kinds == {"text"}, "An error holds only text")
                self._user(block["content"], seen)
            elif block["type"] == "image":
                seen.see(block["source"]["data"])
            else:
                seen.hear(block["text"])

    def _prefix(self, messages):
        if messages[-1]["role"] == "assistant":  # a paused turn that is being carried on
            messages = messages[:-1]
        return json.dumps(messages).replace(', "cache_control": {"type": "ephemeral"}', "")

    def write(self, answer, seen):
        blocks = [{"type": "thinking", "thinking": "Let me see.", "signature": "signed"}]
        if isinstance(answer, str):
            blocks, stop = [*blocks, {"type": "text", "text": answer}], "end_turn"
        elif isinstance(answer, Fault):
            blocks.append(self._use(((seen.tools or ["act"])[0], {}), seen))
            stop = "refusal" if answer.refusal else "max_tokens"
        else:
            blocks, stop = [*blocks, *(self._use(call, seen) for call in answer)], "tool_use"
        usage = {"input_tokens": 300, "cache_read_input_tokens": 600, "output_tokens": 50}
        usage["cache_creation_input_tokens"] = 100
        reply = {"role": "assistant", "content": blocks, "stop_reason": stop, "usage": usage}
        why = {"type": "refusal", "category": "cyber", "explanation": "I can't help with that."}
        return reply | {"stop_details": why if stop == "refusal" else None}

    def _use(self, call, seen):
        block = {"type": "tool_use", "id": f"toolu_{next(self.ids)}"}
        self.signed[block["id"]] = self._prefix(seen.raw["messages"])
        if not isinstance(call, Computer):
            return {**block, "name": call[0], "input": call[1]}
        need("computer" in seen.tools, "The script uses a computer tool that was not offered")
        action = "left_click" if call.click else "key" if call.key else "type"
        given = {"coordinate": call.click} if call.click else {"text": call.key or call.type}
        if any("toolset" in tool.get("type", "") for tool in seen.raw["tools"]):
            return {**block, "name": action, "input": given, "toolset_name": "computer"}
        return {**block, "name": "computer", "input": {"action": action, **given}}


class Responses(Format):
    model, path = "gpt-5.4", "/v1/responses"

    def read(self, body, headers):
        only(body, "model instructions input tools store include reasoning")
        if body["model"].startswith("gpt-4"):
            need(not {"include", "reasoning"} & set(body), "This model does not reason")
        seen = Seen(body, body.get("instructions", ""))
        seen.replied(seen.system)
        for tool in body.get("tools", []):
            if tool != {"type": "computer"}:
                only(tool, "type name description parameters strict")
                need(tool.get("strict") is False, "A strict schema must require every property")
                arrays_have_items(tool["parameters"])
            else:
                need(not re.match(r"o\d|gpt-(4|5(\.[1-3])?(-|$))", body["model"]), "No such tool")
                said = [item for item in body["input"] if item.get("role") == "user"]
                images = sum(part.get("type") == "input_image" for part in walk(said))
                need(images <= 1, "Computer tool cannot use multiple image inputs.")
            offer(seen, tool.get("name", "computer"), tool.get("parameters", {"type": "object"}))
        asked = set()
        for before, item, after in zip(
            [{}, *body["input"]], body["input"], [*body["input"][1:], {}], strict=False
        ):
            kind = item.get("type", "message")
            if kind.endswith("_output"):
                call = (kind.removesuffix("_output"), item["call_id"])
                need(call in asked, "No tool call found for this output")
                need(not item.get("acknowledged_safety_checks"), "Nobody acknowledged these")
                asked.remove(call)
                if kind == "computer_call_output":
                    need(item["output"]["type"] == "computer_screenshot", "Needs a screenshot")
                    seen.see(item["output"]["image_url"])
                else:
                    self._parts(item["output"], seen)
            elif item.get("role") == "user":
                need(not asked, "No tool output found for a call")
                self._parts(item["content"], seen)
            else:
                if kind == "reasoning":
                    need(item.get("encrypted_content"), "Items are not kept when store is false")
                    need(after.get("role") != "user", "Reasoning needs its following item")
                elif kind.endswith("_call"):
                    need(before.get("role") != "user" or "id" not in item, "Needs its reasoning")
                    asked.add((kind, item["call_id"]))
                seen.replied(json.dumps(item, ensure_ascii=False))
        need(not asked, "No tool output found for a call")
        return seen

    def _parts(self, parts, seen):
        for part in [{"type": "input_text", "text": parts}] if isinstance(parts, str) else parts:
            if part["type"] == "input_image":
                seen.see(part["image_url"])
            else:
                need(part["type"] == "input_text", f"Invalid value: {part['type']}")
                seen.hear(part["text"])

    def write(self, answer, seen):
        reply = {"status": "completed", "error": None}
        if isinstance(answer, str):
            items = [self._message({"type": "output_text", "text": answer, "annotations": []})]
        elif isinstance(answer, Fault) and answer.refusal:
            items = [self._message({"type": "refusal", "refusal": "I can't help with that."})]
        elif isinstance(answer, Fault):
            items = [self._call(("act", '{"actions": [{"do": "cl'), seen)]
            reply |= {"status": "incomplete", "incomplete_details": {"reason": "max_output_tokens"}}
        else:
            items = [self._call(call, seen) for call in answer]
        if not seen.raw["model"].startswith("gpt-4"):
            items = [item | {"id": f"item_{next(self.ids)}"} for item in items]
            items.insert(0, {"type": "reasoning", "id": f"rs_{next(self.ids)}", "summary": []})
            if "reasoning.encrypted_content" in seen.raw.get("include", []):
                items[0]["encrypted_content"] = "sealed"
        usage = {"input_tokens": 1000, "input_tokens_details": {"cached_tokens": 600}}
        return {**reply, "output": items, "usage": {**usage, "output_tokens": 50}}

    def _message(self, part):
        return {"type": "message", "role": "assistant", "content": [part]}

    def _call(self, call, seen):
        item = {"call_id": f"call_{next(self.ids)}", "status": "completed"}
        if not isinstance(call, Computer):
            return {**item, "type": "function_call", "name": call[0], "arguments": as_json(call[1])}
        need("computer" in seen.tools, "The script uses a computer tool that was not offered")
        if call.click:
            action = {"type": "click", "button": "left", "x": call.click[0], "y": call.click[1]}
        elif call.key:
            action = {"type": "keypress", "keys": call.key.upper().split("+")}
        else:
            action = {"type": "type", "text": call.type}
        return {**item, "type": "computer_call", "actions": [action], "pending_safety_checks": []}


class Chat(Format):
    model, path, key_is_optional = "local-model", "/v1/chat/completions", True
    fields = "model messages tools reasoning_effort"

    @property
    def usage(self):
        return {"prompt_tokens": 1000, "completion_tokens": 50}

    def read(self, body, headers):
        only(body, self.fields)
        need(body.get("tools") != [], "tools must not be empty")
        seen, asked, last = Seen(body), set(), None
        for tool in body.get("tools", []):
            offer(seen, tool["function"]["name"], tool["function"]["parameters"])
            arrays_have_items(tool)
            patterns = [one["pattern"] for one in walk(tool) if isinstance(one.get("pattern"), str)]
            need(all(re.fullmatch(r"\^.*\$", one) for one in patterns), "Pattern must be anchored")
        for message in body["messages"]:
            role, content = message["role"], message["content"]
            need(role == "tool" or role != last, "Roles must alternate")
            if "mistral" in body["model"].lower():
                need((last, role) != ("tool", "user"), "Unexpected role 'user' after role 'tool'")
            need(role == "tool" or not asked, "Each tool call needs its tool message")
            need(role == "user" or isinstance(content, str), "Only a user message holds images")
            if role == "system":
                need(last is None, "The system message must come first")
                seen.system = content
                seen.replied(content)
            elif role == "assistant":
                calls = message.get("tool_calls", [])
                need(content or calls, "An assistant message needs content or tool_calls")
                asked = {call["id"] for call in calls}
                need(len(asked) == len(calls) and all(asked), "Each call needs its own id")
                arguments = [json.loads(call["function"]["arguments"]) for call in calls]
                seen.replied(content + json.dumps(arguments, ensure_ascii=False))
            elif role == "tool":
                need(message["tool_call_id"] in asked, "No such tool call")
                asked.remove(message["tool_call_id"])
                seen.hear(content)
            else:
                need(role == "user", f"Unknown role {role}")
                self._parts(content, seen)
            last = role
        need(not asked and last in ("user", "tool"), "The last message must be the user's")
        return seen

    def _parts(self, parts, seen):
        for part in [{"type": "text", "text": parts}] if isinstance(parts, str) else parts:
            if part["type"] == "text":
                seen.hear(part["text"])
            elif self.images:
                seen.see(part["image_url"]["url"])
            else:
                raise Rejected("image input is not supported", 500, "server_error")

    def write(self, answer, seen):
        message, finish = {"role": "assistant", "content": None}, "stop"
        if isinstance(answer, str):
            message["content"] = answer
        elif isinstance(answer, Fault) and answer.refusal:
            message["refusal"] = "I can't help with that."
        elif isinstance(answer, Fault):
            message["tool_calls"], finish = [self._call(("act", '{"actions": [{"do'))], "length"
        else:
            message["tool_calls"], finish = list(map(self._call, answer)), "tool_calls"
        return {"choices": [{"message": message, "finish_reason": finish}], "usage": self.usage}

    def _call(self, call):
        if isinstance(call, Computer):  # there is no such tool here, so it is the runner's own
            action = {"do": "press" if call.key else "type", "text": call.key or call.type}
            if call.click:
                action = {"do": "click", "x": call.click[0], "y": call.click[1]}
            call = ("act", {"actions": [action]})
        function = {"name": call[0], "arguments": as_json(call[1])}
        return {"id": f"call_{next(self.ids)}", "type": "function", "function": function}


class Tars(Chat):
    model = "doubao-seed-1-8-251228"
    fields = "model messages stream stream_options reasoning_effort temperature max_tokens"

    def quota(self):
        return 403, self.error("AccountOverdueError", "Your account has an overdue balance.")

    def read(self, body, headers):
        seen = super().read(body, headers)
        need(body.get("stream"), "This stand-in only streams")
        need("reasoning_effort" not in body or "seed" in body["model"], "No reasoning_effort")
        seen.tools = ["act"] * bool(re.search(r"(?m)^click\(", seen.system))
        seen.tools += re.findall(r"(?m)^- ([\w-]+)\(", seen.system)
        return seen

    def write(self, answer, seen):
        text, finish = answer, "stop"
        if isinstance(answer, Fault):
            text = "Thought: I will click.\nAction: click(point='<point>1"
            finish = "content_filter" if answer.refusal else "length"
        elif not isinstance(answer, str):
            calls = "\n\n".join(self._written(call, seen) for call in answer)
            text = f"Thought: Let me see.\nAction: {calls}"
        events = [
            {"choices": [{"delta": {"content": text[start : start + 16]}}]}
            for start in range(0, len(text), 16)
        ]
        events.append({"choices": [{"delta": {}, "finish_reason": finish}]})
        if seen.raw.get("stream_options", {}).get("include_usage"):
            events.append({"choices": [], "usage": self.usage})
        return events

    def _written(self, call, seen):
        if not isinstance(call, Computer):
            name, given = call
            if not isinstance(given, str):
                given = ", ".join(f"{key}={value!r}" for key, value in given.items())
            return f"{name}({given})"
        if call.key:
            return f"hotkey(key={call.key.lower().replace('+', ' ')!r})"
        if not call.click:
            return f"type(content={call.type!r})"
        boxes, sent = "start_box=" in seen.system, seen.sizes[-1]
        scale = zip(call.click, sent if boxes else (1000, 1000), call.screen or sent, strict=True)
        x, y = (round(value * to / of) for value, to, of in scale)
        return (
            f"click(start_box='({x},{y})')" if boxes else f"click(point='<point>{x} {y}</point>')"
        )


FORMATS = {"anthropic": Messages, "openai": Responses, "compatible": Chat, "uitars": Tars}
