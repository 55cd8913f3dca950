"""What a model may not do, beyond what nobody may."""

import re
from collections.abc import Callable, Iterable, Sequence

from taskwalk.errors import StepError
from taskwalk.running.acting.guards import pressed_by
from taskwalk.running.addresses import rewritten, site_guard
from taskwalk.running.learning import sensitive
from taskwalk.settings import Settings
from taskwalk.ui import actions as a
from taskwalk.ui.finding.describe import describe
from taskwalk.ui.finding.names import name_of
from taskwalk.ui.pictured import is_pictured
from taskwalk.ui.snapshot import PRESSABLE, Node, Snapshot
from taskwalk.ui.text import contains

Confirm = Callable[[str], bool]


def refuse_unasked(
    action: a.ScreenAction,
    nodes: Sequence[Node],
    snapshot: Snapshot,
    step: str,
    confirm: Confirm | None,
) -> None:
    asked = sensitive.without_prohibitions(step)
    for node in pressed_by(action, nodes, snapshot):
        name = name_of(node, snapshot)
        is_control = node.role in (*PRESSABLE, "img") or "clickable" in node.states
        if (
            not (is_control or is_pictured(node))
            or len(name) > 60
            or (name and contains(asked, name))
        ):
            continue
        if sensitive.is_unasked(" ".join([name, *node.hints]), asked):
            seen = describe(node, snapshot)
            wish = f"The model wants to press {seen}, which the step doesn't ask for"
            if not (confirm and confirm(f"{wish}. Allow it?")):
                raise StepError(f"{wish}. Nobody confirmed that, so nothing was pressed.")
            return


def model_sites(settings: Settings, base: str, texts: Iterable[str]) -> Callable[[str], bool]:
    """Without `allow`, a model gets the sites that the settings and the steps name."""
    named = (one for text in texts for one in re.findall(r"https?://[^\s\"'<>]+", text))
    sites = [rewritten(one.rstrip(".,;)"), settings.rewrite_urls) for one in named]
    allows = site_guard(sites if settings.allow is None else settings.allow, base)
    assert allows
    return allows


def site_of(nodes: Sequence[Node], snapshot: Snapshot) -> str:
    """The address of the frame that keys would go to."""
    around = snapshot.ancestors(nodes[0]) if nodes else ()
    frames = (one.hints[0] for one in around if one.role == "document" and one.hints)
    return next((one for one in frames if not one.startswith("about:")), snapshot.address)
