"""Splits YAML front matter from a document, and loads it without guessing at types."""

import re

import yaml

from taskwalk.plan import limits
from taskwalk.plan.declared import BadSetting, Declared, Value, printable

_OPENING = re.compile(r"\s*+-{3,}[ \t]*\n")
_CLOSING = re.compile(r"^[ \t]*+(?:-{3,}|\.\.\.)[ \t]*$", re.MULTILINE)
_KEY = re.compile(r"^[ \t]*+[\w-]+[ \t]*:", re.MULTILINE)
# YAML keeps @ for itself, but this is how Gherkin's users write tags.
_AT_TAGS = re.compile(r"^(tags:[ \t]++)\[?(@[^'\]#\n]*)\]?", re.MULTILINE | re.IGNORECASE)
_QUOTE_IT = "Indent with spaces, and put quotes around a value that holds : # * & ! { or [."


def split_front_matter(text: str) -> tuple[Declared, str]:
    """The front matter, and the text with blank lines in its place, so line numbers hold."""
    opening = _OPENING.match(text)
    if not opening:
        return Declared(), text
    first_line = opening[0].count("\n") + 1
    closing = _CLOSING.search(text, opening.end())
    if not closing:
        if _KEY.match(text[opening.end() :].lstrip()):
            raise BadSetting(
                f"line {first_line - 1}: the front matter never ends. Close it with a line of ---."
            )
        return Declared(), text
    declared = load_mapping(text[opening.end() : closing.start()], first_line)
    return declared, "\n" * text.count("\n", 0, closing.end()) + text[closing.end() :]


def load_mapping(source: str, first_line: int) -> Declared:
    loader = _Loader(_AT_TAGS.sub(r"\1'\2' ", source), first_line)
    value = loader.load()
    if value and not isinstance(value, dict):
        raise BadSetting(
            f"line {first_line}: front matter holds `key: value` lines, with a space after the "
            "colon. Move anything else below its closing ---."
        )
    return Declared(value if isinstance(value, dict) else {}, loader.places)


def load_inline(source: str) -> Value:
    """A list or a map on one line, as an environment variable or a cell can hold it."""
    return _Loader(source, 1).load() if source.lstrip().startswith(("[", "{")) else source


class _Loader:
    def __init__(self, source: str, first_line: int) -> None:
        self.source = source
        self.first_line = first_line
        self.places: dict[tuple[str, ...], str] = {}
        self.values_left = limits.YAML_VALUES
        self.text_left = limits.FILE_BYTES

    def load(self) -> Value:
        start = f"line {self.first_line}"
        if len(self.source) > limits.FRONT_MATTER_BYTES:
            raise BadSetting(f"{start}: the front matter is over the limit of 1 MB. Shorten it.")
        try:
            node = yaml.compose(self.source, yaml.BaseLoader)
        except yaml.MarkedYAMLError as error:
            # An unclosed bracket or quote is noticed at the end; its opening is the useful place.
            unclosed = error.context and re.search("flow|quoted|simple key", error.context)
            mark = (error.context_mark if unclosed else None) or error.problem_mark
            line = self.first_line + (mark.line if mark else 0)
            raise BadSetting(
                f"line {line}: this is not valid YAML ({error.problem}). {_QUOTE_IT}"
            ) from None
        except (yaml.YAMLError, ValueError, OverflowError):
            raise BadSetting(
                f"{start}: the YAML holds a character or an escape that is not allowed. Remove it."
            ) from None
        except RecursionError:
            raise BadSetting(f"{start}: the YAML is nested too deeply. Flatten it.") from None
        return "" if node is None else self._value(node, (), 0)

    def _place(self, node: yaml.Node) -> str:
        return f"line {self.first_line + node.start_mark.line}"

    def _value(self, node: yaml.Node, keys: tuple[str, ...], depth: int) -> Value:
        self.values_left -= 1
        if self.values_left < 0 or self.text_left < 0 or depth > limits.NESTING:
            raise BadSetting(
                f"{self._place(node)}: with its aliases expanded, the YAML is past the limit of "
                f"{limits.YAML_VALUES:,} values, 20 MB or {limits.NESTING} levels. Simplify it."
            )
        if isinstance(node, yaml.SequenceNode):
            return [self._value(item, keys, depth + 1) for item in node.value]
        if isinstance(node, yaml.MappingNode):
            return self._mapping(node, keys, depth)
        # YAML takes `!secret` for a tag and `#fff` for a comment, and leaves empty text.
        after = self.source[node.end_mark.index : node.end_mark.index + 3]
        if node.tag.startswith("!") or (not node.value and re.match(r" #\w", after)):
            raise BadSetting(f"{self._place(node)}: put quotes around a value that starts ! or #.")
        self.text_left -= len(node.value)
        return printable(node.value)

    def _mapping(self, node: yaml.MappingNode, keys: tuple[str, ...], depth: int) -> Value:
        merged: dict[str, Value] = {}
        own: dict[str, Value] = {}
        for key_node, value_node in node.value:
            place = self._place(key_node)
            key = self._value(key_node, keys, depth + 1)
            if not isinstance(key, str):
                raise BadSetting(f"{place}: a key must be plain text. {_QUOTE_IT}")
            if key in own:
                raise BadSetting(f'{place}: "{key}" is given twice. Keep one of them.')
            self.places[*keys, key] = place
            value = self._value(value_node, (*keys, key), depth + 1)
            if key == "<<" and isinstance(value, dict):
                merged |= value
            else:
                own[key] = value
        return merged | own
