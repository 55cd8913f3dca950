"""Reads the calls that UI-TARS writes as text. They are parsed, and never run as code."""

import ast
import json
import re
from dataclasses import dataclass

from taskwalk.agent.conversation import ACT, Brief, Call, Reply
from taskwalk.agent.providers import computer
from taskwalk.agent.providers.content import Json, as_text

_POINTING = {
    "click": "click",
    "left_single": "click",
    "double_click": "double_click",
    "left_double": "double_click",
    "right_click": "right_click",
    "right_single": "right_click",
    "long_press": "long_press",
    "hover": "hover",
}
_PLAIN: dict[str, Json] = {
    "press_home": {"do": "press", "text": "Home"},
    "press_back": {"do": "back"},
    "wait": {"do": "wait"},
}
_OPENING = {"open_app": ("open_app", "app_name"), "open_url": ("open", "url")}
_OTHERS = ("drag", "scroll", "type", "hotkey")
_JSON_WORDS = {"true": "True", "false": "False", "null": "None"}
_ESCAPES = {"n": "\n", "t": "\t", "'": "'", '"': '"', "\\": "\\"}
_STRING = r"""'(?:[^'\\]|\\.)*+'|"(?:[^"\\]|\\.)*+\""""
_TOKEN = re.compile(rf"{_STRING}|\w+|.", re.S)
_START = re.compile(r"[\s;]*+(?:Action:\s*+)?([\w-]++)\(")


@dataclass(frozen=True)
class Frame:
    image: tuple[int, int]
    """The size of the runner's screenshot."""
    boxes: tuple[int, int]
    """That size in the units of a `start_box`. A `<point>` is always in thousandths."""


def read_reply(text: str, id: str, brief: Brief, frame: Frame | None) -> Reply:
    text = re.sub(r"(?s)\A\s*<think>.*?</think>", "", text)
    # Only at the start of a line, where there is one: a thought may quote the word.
    mark = re.search(r"(?m)^[ \t]*Action:", text) or re.search(r"Action:(?=\s*[\w-]+\()", text)
    thought = (text[: mark.start()] if mark else text).strip().removeprefix("Thought:").strip()
    if not mark:
        return Reply(thought)
    source = re.sub(r"\A`+(?:\w+\n)?|`+\Z", "", text[mark.end() :].strip()).strip()
    written = _calls(source) or _loose_call(source)
    if not written:
        problem = "The Action can't be read. Write name(argument='text'), with plain values."
        return Reply(thought, (Call(id, ACT, problem=problem),))
    if len(written) == 1 and (exact := _verbatim_object(source)) is not None:
        return Reply(thought, (Call(id, brief.closing, exact),))
    calls = (
        _call(f"{id}_{number}", name, given, brief, frame)
        for number, (name, given) in enumerate(written)
    )
    return Reply(thought, tuple(calls))


def _calls(source: str) -> list[tuple[str, Json]] | None:
    """Every call, or None unless the whole text is calls with literal, named arguments."""
    calls, at = [], 0
    while source[at:].strip("; \n"):
        if not (start := _START.match(source, at)):
            return None
        depth, tokens = 1, []
        for token in _TOKEN.finditer(source, start.end()):
            depth += {"(": 1, ")": -1}.get(token[0], 0)
            if not depth:
                at = token.end()
                break
            tokens.append(_as_python(token[0]))
        if depth or (given := _arguments("".join(tokens))) is None:
            return None
        calls.append((start[1], given))
    return calls


def _as_python(token: str) -> str:
    """Models break lines within a text, and write JSON's true and false."""
    is_text = len(token) > 1 and token[0] in "'\""
    return repr(_unescaped(token[1:-1])) if is_text else _JSON_WORDS.get(token, token)


def _unescaped(text: str) -> str:
    def plain(escape: re.Match[str]) -> str:
        return chr(int(escape[1], 16)) if escape[1] else _ESCAPES.get(escape[2], escape[0])

    return re.sub(r"\\(?:u([0-9a-fA-F]{4})|(.))", plain, text)


def _arguments(source: str) -> Json | None:
    try:
        match ast.parse(f"call({source})", mode="eval").body:
            case ast.Call(args=[], keywords=named) if all(each.arg for each in named):
                given = {each.arg: ast.literal_eval(each.value) for each in named}
                # Tools get JSON values from every provider: no tuples, sets or bytes.
                plain: Json = json.loads(json.dumps(given))
                return plain
    except (SyntaxError, ValueError, TypeError, RecursionError, MemoryError):
        pass
    return None


def _loose_call(source: str) -> list[tuple[str, Json]] | None:
    """The models often leave an apostrophe in `content` unescaped."""
    found = re.fullmatch(r"(type|finished)\(content='(.*)'\)", source, re.S)
    if not found or re.search(r"'\)[\s;]*(Action:\s*)?[\w-]+\(", found[2]):
        return None
    return [(found[1], {"content": _unescaped(found[2])})]


def _verbatim_object(source: str) -> Json | None:
    """JSON in `finished` is mostly written as it is, and unescaping it would break it."""
    found = re.fullmatch(r"finished\(content='(.*)'\)", source, re.S)
    return _json_object(found[1]) if found else None


def _json_object(text: str) -> Json | None:
    try:
        value = json.loads(text, strict=False)
    except (ValueError, RecursionError):
        return None
    return value if isinstance(value, dict) else None


def _call(id: str, name: str, given: Json, brief: Brief, frame: Frame | None) -> Call:
    offered = {tool.name: tool for tool in brief.tools}
    if name == "finished":
        closing = offered.get(brief.closing)
        takes_checks = closing is not None and "checks" in closing.schema.get("properties", {})
        return Call(id, brief.closing, _closing(given.get("content"), takes_checks))
    if name in offered or name not in (*_POINTING, *_PLAIN, *_OPENING, *_OTHERS):
        return Call(id, name, given)
    if ACT not in offered:
        return Call(id, ACT, problem=f"{name} is not available: the screen can't be touched now.")
    return computer.act_call(id, lambda: _actions(name, given, frame))


def _closing(content: object, takes_checks: bool) -> Json:
    if isinstance(content, dict):
        return content
    text = "\n".join(map(str, content)) if isinstance(content, list) else as_text(content)
    if (whole := _json_object(text)) is not None:
        return whole
    if not takes_checks:
        return {"account": text}
    lines = (re.sub(r"^\s*(?:[-*]|\d+[.)])\s+", "", line).strip() for line in text.splitlines())
    return {"checks": [line for line in lines if line], "account": ""}


def _actions(name: str, given: Json, frame: Frame | None) -> list[Json]:
    if name in _POINTING:
        return computer.pointing(_POINTING[name], _point(given, "start", frame))
    if name == "drag":
        return computer.dragging(_point(given, "start", frame), _point(given, "end", frame))
    if name == "scroll":
        return computer.scrolling(given.get("direction"))
    if name == "type":
        return computer.typing(given.get("content"))
    if name == "hotkey":
        return computer.pressing(re.split(r"[ +]+", as_text(given.get("key")).strip()))
    if name in _OPENING:
        do, argument = _OPENING[name]
        if not as_text(given.get(argument)):
            raise computer.Untranslatable(f"{name} needs {argument}.")
        return [{"do": do, "text": given[argument]}]
    return [dict(_PLAIN[name])]


def _point(given: Json, end: str, frame: Frame | None) -> tuple[float, float]:
    """In the screenshot's pixels. A box of four numbers stands for its middle."""
    if frame is None:
        raise computer.Untranslatable("There is no screenshot to point at.")
    names = [f"{end}_box", f"{end}_point", *(["point"] if end == "start" else [])]
    name = next((name for name in names if name in given), "")
    written = str(given.get(name))
    numbers = [float(number) for number in re.findall(r"-?\d+(?:\.\d+)?", written)]
    if len(numbers) not in (2, 4):
        raise computer.Untranslatable("The action needs a point, as two numbers.")
    width, height = frame.boxes if name.endswith("box") and "<point>" not in written else (1e3, 1e3)
    x, y = (numbers[0] + numbers[-2]) / 2 / width, (numbers[1] + numbers[-1]) / 2 / height
    if not (0 <= x <= 1 and 0 <= y <= 1):
        raise computer.Untranslatable("The point is outside the screenshot.")
    width, height = frame.image
    return min(x * width, width - 1), min(y * height, height - 1)
