"""Reads a rules file: settings for a folder, and prose for the model."""

import re
from dataclasses import dataclass
from pathlib import Path

from taskwalk.errors import UsageError
from taskwalk.plan.declared import BadSetting, setting_key
from taskwalk.plan.files import naming, read_bytes
from taskwalk.plan.layer import KEYS, Layer, make_layer
from taskwalk.plan.readers import reader_for
from taskwalk.plan.readers.prose.wording import excerpt

_GUARDS = ("never", "allow", "mask")
_LIKE_A_SETTING = re.compile(r"^[ \t]*+([\w-]++)[ \t]*+[:=][ \t]*(.*)", re.MULTILINE)


@dataclass(frozen=True)
class FolderRules:
    layer: Layer
    prose: str
    warnings: tuple[str, ...]


def folder_rules(file: Path, id: str) -> FolderRules:
    """Raises `UnreadableFile` if the file can't be read, and `UsageError` for a wrong setting."""
    try:
        rules = reader_for(file).read_rules(read_bytes(file))
        layer = make_layer(rules.declared, file.parent)
        return FolderRules(layer, rules.prose.strip(), tuple(_stray_settings(rules.prose)))
    except BadSetting as error:
        raise UsageError(naming(id, error)) from None


def _stray_settings(prose: str) -> list[str]:
    """A `never` that slipped into the prose would guard nothing, while its author trusts it."""
    warnings = []
    for line in _LIKE_A_SETTING.finditer(prose):
        key = setting_key(line[1])
        if key not in KEYS:
            continue
        quoted = f"{line[1]}: …" if key in ("mask", "vars") else excerpt(line[0])
        message = (
            f'"{quoted}" looks like a setting, but stands in the prose, where it has no effect. '
            "Put settings between two lines of --- at the very top (in JSON as keys, in CSV as "
            "rows of name and value), or reword the line."
        )
        if key in _GUARDS and (line[1].islower() or line[2].startswith("[")):
            raise BadSetting(message)
        warnings.append(message)
    return warnings
