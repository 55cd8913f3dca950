"""Unpacks the steps that a tool keeps in one field: as XML, as JSON or as a wiki table."""

import re
from html import unescape

from taskwalk.errors import UnreadableFile
from taskwalk.plan.declared import Value, as_text, at
from taskwalk.plan.json_tree import load_json
from taskwalk.plan.readers.prose.labels import Role, field_role

UNFOLD = (
    "calls shared steps or another case, which the file does not hold. Export with them written "
    "out, or make them a phrase."
)
_AZURE_STEP = re.compile(r"<(step|compref)\b[^<>]*+>")
_AZURE_TEXT = re.compile(r"<parameterizedString\b[^<>]*?(?:/>|>([^<]*+))")
_PACKED = re.compile(r'\s*(?:<steps[\s>]|\[\s*[{\]]|\{\s*"steps"\s*:|\|\|)')
_WIKI_BAR = re.compile(r"(?<!\\)\|(?![^\[\]|]{0,2000}\])")
_PARTS = (Role.STEPS, Role.EXPECTED, Role.DATA)


def is_packed(text: str) -> bool:
    return bool(_PACKED.match(text))


def unpacked(text: str, place: str) -> list[dict[Role, str]]:
    """Each step's action, expected result and data, with their markup still on."""
    if text.lstrip().startswith("<"):
        return _azure_steps(text, place)
    if text.lstrip().startswith("||"):
        return _wiki_steps(text, place)
    try:
        tree = load_json(text)
    except UnreadableFile:
        message = "the steps are JSON that is cut short or damaged. Export them again."
        raise UnreadableFile(at(place, message)) from None
    steps = tree["steps"] if isinstance(tree, dict) else tree
    return [_xray_step(step, place) for step in (steps if isinstance(steps, list) else [steps])]


def _azure_steps(xml: str, place: str) -> list[dict[Role, str]]:
    parts = _AZURE_STEP.split(xml)
    if "compref" in parts[1::2]:
        raise UnreadableFile(at(place, f"the case {UNFOLD}"))
    if not xml.rstrip().endswith(("</steps>", "/>") if len(parts) == 1 else "</steps>"):
        raise UnreadableFile(at(place, "the steps are XML that is cut short. Export them again."))
    texts = (map(unescape, _AZURE_TEXT.findall(body)) for body in parts[2::2])
    return [dict(zip(_PARTS[:2], each, strict=False)) for each in texts]


def _wiki_steps(table: str, place: str) -> list[dict[Role, str]]:
    header, *rows = re.split(r"(?<=\|)\s*\n\s*(?=\|)", table.strip())
    roles = [field_role(name.strip(" *")) for name in header.strip("|").split("||")]
    steps = []
    for row in rows:
        cells = _WIKI_BAR.split(row.removeprefix("|").removesuffix("|"))
        if Role.STEPS not in roles or None in roles or len(cells) > len(roles):
            raise UnreadableFile(
                at(place, "the table within the cell can't be read. Write it as ||Step||Expected||")
            )
        step: dict[Role, str] = {}
        for role, cell in zip(roles, map(str.strip, cells), strict=False):
            if role and role in _PARTS and not (role is Role.STEPS and cell.isdigit()):
                step[role] = f"{step.get(role, '')}\n{cell}".strip()
        steps.append(step)
    return steps


def _xray_step(step: Value, place: str) -> dict[Role, str]:
    fields = step.get("fields", step) if isinstance(step, dict) else {"action": step}
    found: dict[Role, str] = {}
    for key, value in fields.items() if isinstance(fields, dict) else ():
        if (role := field_role(key)) and role in _PARTS:
            text = as_text(value.get("raw", value) if isinstance(value, dict) else value)
            found[role] = f"{found.get(role, '')}\n{text}".strip()
    if Role.STEPS not in found:
        raise UnreadableFile(at(place, f'a step has no "Action", or {UNFOLD}'))
    return found
