"""A form of sentence: its patterns, what they mean, and examples for the tests and the docs.

A pattern is a regular expression with three shorthands: `(a|b)` doesn't capture, `[words ]` is
optional, and `{slot}` or `{name:slot}` is a gap that `slots.py` reads.
"""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property

from taskwalk.language.slots import ANY, SLOTS, Context, Slot
from taskwalk.ui.actions import Instruction

Meaning = tuple[Instruction, ...]

_GAP = re.compile(r"\{(?:(\w+):)?(\w+)\}")


@dataclass(frozen=True)
class Form:
    kind: str
    patterns: Sequence[str]
    build: Callable[..., Instruction | Meaning | None]
    """Takes the gaps by name. It gives None to decline."""
    examples: Sequence[str]
    slots: Mapping[str, Slot] = field(default_factory=dict)

    def read(self, part: str, context: Context) -> Meaning | None:
        for regex, gaps in self._compiled:
            if (match := regex.fullmatch(part)) is None:
                continue
            values = {
                name: gaps[name].read(text, context)
                for name, text in match.groupdict().items()
                if text is not None
            }
            if None not in values.values() and (meaning := self.build(**values)) is not None:
                return meaning if isinstance(meaning, tuple) else (meaning,)
        return None

    @cached_property
    def _compiled(self) -> list[tuple[re.Pattern[str], dict[str, Slot]]]:
        slots = {**SLOTS, **self.slots}
        compiled = []
        for pattern in self.patterns:
            gaps = {name or kind: slots[kind] for name, kind in _GAP.findall(pattern)}
            plain = pattern.replace("(", "(?:").replace("[", "(?:").replace("]", ")?")
            lazy = _GAP.sub(lambda gap: f"(?P<{gap[1] or gap[2]}>{slots[gap[2]].regex})", plain)
            # In 'Select Peru from the Ship from field', the first "from" may not be the joint.
            for regex in dict.fromkeys([lazy, lazy.replace(f">{ANY})", ">.+)")]):
                compiled.append((re.compile(regex, re.IGNORECASE), gaps))
        return compiled


def read_any(forms: Sequence[Form], part: str, context: Context) -> Meaning | None:
    return next(filter(None, (form.read(part, context) for form in forms)), None)
