"""Reads JSON."""

from taskwalk.plan.declared import Value
from taskwalk.plan.files import decode_unfenced
from taskwalk.plan.json_tree import load_json
from taskwalk.plan.readers.case import Case, Rules
from taskwalk.plan.readers.reading import Reading
from taskwalk.plan.readers.structured.shapes import tree_cases, tree_phrases, tree_rules


def read_cases(data: bytes, reading: Reading) -> list[Case]:
    return tree_cases(read_tree(data), reading)


def read_phrases(data: bytes) -> list[Case]:
    return tree_phrases(read_tree(data))


def read_rules(data: bytes) -> Rules:
    return tree_rules(read_tree(data))


def read_tree(data: bytes) -> Value:
    return load_json(decode_unfenced(data))
