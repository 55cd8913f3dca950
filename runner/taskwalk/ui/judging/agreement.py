"""Makes one verdict of those on each thing that fits a target."""

from taskwalk.ui.finding.describe import list_some
from taskwalk.ui.snapshot import Snapshot
from taskwalk.ui.target import Target
from taskwalk.ui.verdict import Verdict


def agree(target: Target, verdicts: list[Verdict], snapshot: Snapshot) -> Verdict:
    """Where several things fit a target, they must all tell the same story."""
    if len({verdict.holds for verdict in verdicts}) == 1:
        return verdicts[0]
    nodes = tuple(node for verdict in verdicts for node in verdict.nodes)
    observed = " / ".join(dict.fromkeys(verdict.observed for verdict in verdicts[:4]))
    why = (
        f"{len(verdicts)} things fit {target}, and they differ: {list_some(nodes, snapshot)}. "
        "Say which one, by its row, its section or its place"
    )
    return Verdict(None, observed, why, nodes[:4])
