"""A description of a control, as a person would give it."""

from dataclasses import dataclass, field
from typing import Literal

from taskwalk.ui.surroundings import Surroundings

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

ROW_KINDS: tuple[Kind, ...] = ("row", "item", "card")
CONTAINER_KINDS: tuple[Kind, ...] = (
    "row", "item", "card", "list", "table", "section", "form", "dialog", "menu", "header",
    "footer", "sidebar", "navigation",
)  # fmt: skip

LAST = -1
ORDINALS = (
    "first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth", "ninth", "tenth",
)  # fmt: skip


def quote(text: str) -> str:
    """A quotation mark inside is doubled, so that backslashes in paths need no escaping."""
    return '"' + text.replace('"', '""') + '"'


def _ordinal(number: int) -> str:
    if number == LAST:
        return "last"
    if number <= len(ORDINALS):
        return ORDINALS[number - 1]
    endings = {} if number % 100 in (11, 12, 13) else {1: "st", 2: "nd", 3: "rd"}
    return f"{number}{endings.get(number % 10, 'th')}"


@dataclass(frozen=True)
class Target:
    words: str = ""
    kind: Kind = ""
    within: "Target | None" = None
    beside: "Target | None" = None
    ordinal: int | None = None
    """Among those that fit the rest of the description: 1 is the first, `LAST` the last."""
    test_id: str = ""
    point: tuple[int, int] | None = None
    """For where there is no control, in the pixels of a screenshot."""
    surroundings: Surroundings | None = None
    """What the point's place must look like."""
    path: str = ""
    """The way to it through the tree, for a control that nothing else tells from others."""
    is_area: bool = False
    """A field with no name, of which it is known that it takes several lines."""
    quoted: bool = field(default=True, compare=False)
    """Whether the tester quoted the words. The printer always does."""
    whole: bool = field(default=False, compare=False)
    """Whether only a whole name will do, because the sentence may mean something else."""

    @property
    def bare(self) -> bool:
        """Words with neither quotes nor a kind may be a description instead of a name."""
        return bool(self.words) and not (self.quoted or self.kind)

    def __str__(self) -> str:
        """The canonical wording, which the grammar reads back as this target."""
        if self.point:
            looks = f' that looks like "{self.surroundings}"' if self.surroundings else ""
            return f"the point {self.point[0]}/{self.point[1]}{looks}"
        parts = [_ordinal(self.ordinal)] if self.ordinal else []
        if self.words:
            parts.append(quote(self.words))
        if self.kind or self.test_id or self.path:
            parts.append("text area" if self.is_area and not self.words else self.kind or "control")
        if self.test_id:
            parts.append(f"with test id {quote(self.test_id)}")
        if self.path:
            parts.append(f"with path {quote(self.path)}")
        if self.ordinal or self.kind or self.test_id or self.path:
            parts.insert(0, "the")
        if self.beside:
            parts.append(f"next to {self.beside}")
        if self.within:
            parts.append(f"in {self.within}")
        return " ".join(parts)
