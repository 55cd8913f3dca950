"""Reads YAML."""

from taskwalk.errors import UnreadableFile
from taskwalk.plan.declared import Value
from taskwalk.plan.files import decode_unfenced
from taskwalk.plan.readers.case import Case, Rules
from taskwalk.plan.readers.reading import Reading
from taskwalk.plan.readers.structured.flows import is_script
from taskwalk.plan.readers.structured.shapes import tree_cases, tree_phrases, tree_rules
from taskwalk.plan.yaml_tree import load_yaml

_CUT = (
    "YAML takes the # and what follows it for a comment. Put quotes around the text, or a space "
    "after the # if it is one."
)


def read_cases(data: bytes, reading: Reading) -> list[Case]:
    loaded = load_yaml(decode_unfenced(data))
    tree = _joined(loaded.documents)
    # The tool that a script was written for cuts the text at the same place.
    if not is_script(tree):
        _refuse_cut(loaded.cut)
    cases = tree_cases(tree, reading)
    cases[0].warnings += [f"line {line}: {_CUT}" for line in loaded.cut]
    return cases


def read_phrases(data: bytes) -> list[Case]:
    return tree_phrases(read_tree(data))


def read_rules(data: bytes) -> Rules:
    loaded = load_yaml(decode_unfenced(data))
    _refuse_cut(loaded.cut)
    parts = [part for one in loaded.documents for part in (one if isinstance(one, list) else [one])]
    return tree_rules(parts)


def read_tree(data: bytes) -> Value:
    loaded = load_yaml(decode_unfenced(data))
    _refuse_cut(loaded.cut)
    return _joined(loaded.documents)


def _refuse_cut(lines: list[int]) -> None:
    if lines:
        raise UnreadableFile(f"line {lines[0]}: {_CUT}")


def _joined(documents: list[Value]) -> Value:
    """Several documents are several cases, or front matter and a list of steps."""
    match documents:
        case []:
            return ""
        case [only]:
            return only
        case [dict() as front, list() as steps] if "steps" not in front:
            return {**front, "steps": steps}
    return documents
