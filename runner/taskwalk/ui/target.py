"""A description of a control, as a person would give it."""

from dataclasses import dataclass, field
from typing import Literal

Kind = Literal[
    "",
    "button",
    "link",
    "field",
    "checkbox",
    "radio button",
    "switch",
    "dropdown",
    "option",
    "tab",
    "menu",
    "menu item",
    "icon",
    "image",
    "heading",
    "text",
    "row",
    "item",
    "card",
    "list",
    "table",
    "section",
    "form",
    "dialog",
    "header",
    "footer",
    "sidebar",
    "navigation",
]

CONTAINER_KINDS: frozenset[Kind] = frozenset(
    {"row", "item", "card", "list", "table", "section", "form", "dialog", "menu"}
    | {"header", "footer", "sidebar", "navigation"}
)

LAST = -1


@dataclass(frozen=True)
class Target:
    words: str = ""
    kind: Kind = ""
    within: "Target | None" = None
    beside: "Target | None" = None
    ordinal: int | None = None
    """Among those that fit the rest of the description: 1 is the first, `LAST` the last."""
    test_id: str = ""
    quoted: bool = field(default=True, compare=False)
    """Whether the tester quoted the words. The printer always does."""

    @property
    def bare(self) -> bool:
        """Words with neither quotes nor a kind may be a description instead of a name."""
        return bool(self.words) and not (self.quoted or self.kind)
