"""Saves the tree of controls that a step left, for whoever has to find out what was seen."""

import json
from collections.abc import Callable, Collection
from dataclasses import fields
from pathlib import Path

from taskwalk.running.watching.watch import Watch
from taskwalk.secrets import MASK, Secrets
from taskwalk.ui.snapshot import Node

VERSION = 1
TREE_FILES = ("*.tree.json",)
_FACTS = [one.name for one in fields(Node) if one.name not in ("children", "ref")]


def save_tree(path: Path, watch: Watch, secrets: Secrets) -> None:
    snapshot = watch.latest
    if snapshot is None:
        return
    mask = secrets.mask
    tree = {
        "version": VERSION,
        "address": mask(snapshot.address),
        "title": mask(snapshot.title),
        "root": _written(snapshot.dialog or snapshot.root, mask, watch.secret_fields),
    }
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(json.dumps(tree, ensure_ascii=False, indent=1), "utf-8", "replace")


def _written(
    node: Node, mask: Callable[[str], str], secret_fields: Collection[str]
) -> dict[str, object]:
    facts: dict[str, object] = {}
    for name in _FACTS:
        value = getattr(node, name)
        if name == "box" and value:
            facts[name] = [round(one) for one in value]
        elif isinstance(value, str) and (value or name == "value"):
            facts[name] = mask(value)
        elif value:
            many = isinstance(value, tuple | frozenset)
            facts[name] = sorted(map(mask, value)) if many else value
    # A field may have reshaped the secret that was typed into it.
    if node.value and ("masked" in node.states or node.ref in secret_fields):
        facts |= {name: MASK for name in ("value", "shown") if name in facts}
    elif _splits_a_secret(node, mask):
        facts["text"] = mask(node.caption)
    elif node.children:
        facts["children"] = [_written(child, mask, secret_fields) for child in node.children]
    return facts


def _splits_a_secret(node: Node, mask: Callable[[str], str]) -> bool:
    """Whether one runs across its children, in none of which it would be recognised."""
    if not node.children or mask(node.flow) == node.flow:
        return False
    apart = mask(node.text) + "".join(mask(child.flow) for child in node.children)
    return "".join(apart.split()) != "".join(mask(node.flow).split())
