"""Finds what a file that can't be run asks to hide, since its problem may quote from it."""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from pathlib import Path

from taskwalk.errors import UnreadableFile
from taskwalk.plan.declared import BadSetting, Declared, Value, as_text, as_value, setting_key
from taskwalk.plan.files import decode, read_bytes
from taskwalk.plan.layer import Layer
from taskwalk.plan.readers import reader_for
from taskwalk.plan.tree import as_list
from taskwalk.plan.yaml_tree import load_yaml

_KEY = re.compile(r"""(?<![^\s{,])(["']?)(mask|vars)\1[ \t]*+:[ \t]*+""", re.IGNORECASE)
_FRONT_MATTER = re.compile(r"\s*+---")
_ITEM = re.compile(r""""([^"\n]*+)"?|'([^'\n]*+)'?|(?:- )?([^\s,\[\]][^,\]\n]*+)""")
_MOST_KEYS = 200
_LONGEST_VALUE = 5_000


def masks_of_refused(file: Path, front_matter: Declared) -> Layer:
    """`front_matter` is what its reader found before it gave up."""
    declared: Value = dict(front_matter.values)
    with suppress(UnreadableFile):
        declared = declared or _declared_in(file)
    masks = [as_text(item) for value in _under("mask", declared) for item in as_list(value)]
    names = {
        name: as_text(item)
        for value in _under("vars", declared)
        if isinstance(value, dict)
        for name, item in value.items()
    }
    return Layer(file.parent, {"mask": tuple(filter(None, masks)), "vars": names})


def _declared_in(file: Path) -> Value:
    data, read_tree = read_bytes(file), reader_for(file).read_tree
    text = decode(data)
    if "mask" not in text.lower() or not (read_tree or _FRONT_MATTER.match(text)):
        return ""
    with suppress(Exception):  # whatever it was that the reader failed on
        if read_tree:
            return read_tree(data)
    return [{key[2]: _value_after(key)} for key in islice(_KEY.finditer(text), _MOST_KEYS)]


def _value_after(key: re.Match[str]) -> Value:
    """Read on its own, as the text around it may be broken. So may the value itself."""
    text = key.string[key.end() : key.end() + _LONGEST_VALUE]
    if text.lstrip().startswith(("[", "{", '"')):
        with suppress(ValueError, RecursionError, BadSetting):
            return as_value(json.JSONDecoder(parse_float=str).raw_decode(text.lstrip())[0])
    indent = key.start() - key.string.rfind("\n", 0, key.start()) - 1
    own = re.split(rf"\n(?![ \t]{{{indent + 1}}}|[ \t]{{{indent}}}- |\n)", text, maxsplit=1)[0]
    with suppress(BadSetting):
        if documents := load_yaml(own, nulls=()).documents:
            return documents[0]
    return ["".join(parts).strip() for parts in _ITEM.findall(own)]


def _under(wanted: str, value: Value) -> Iterator[Value]:
    if isinstance(value, dict):
        for key, item in value.items():
            yield from [item] if setting_key(key) == wanted else _under(wanted, item)
    elif isinstance(value, list):
        for item in value:
            yield from _under(wanted, item)
