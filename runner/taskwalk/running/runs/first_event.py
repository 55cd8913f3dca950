"""The first event of a run, of a shard, or of the rest of a run that is resumed."""

from taskwalk.results.events import Origin, RunStarted
from taskwalk.results.model import RunInfo
from taskwalk.results.tally import Tally
from taskwalk.running.masking import presentable
from taskwalk.running.project import Project
from taskwalk.running.runs import resuming
from taskwalk.running.runs.portions import Portion, fingerprint
from taskwalk.running.runs.preview import preview


def first_event(
    info: RunInfo, origin: Origin, portion: Portion, project: Project, earlier: Tally | None
) -> RunStarted:
    # Folders are named by the whole plan, so that those of its parts never collide.
    whole = {item.id: item for item in preview(portion.whole, project.folder, project.secrets)}
    items = [whole[task.id] for task in portion.plan.items()]
    more: tuple[str, ...] = ()
    if earlier:
        shown = {name: presentable(item, project.secrets) for name, item in whole.items()}
        more = tuple(resuming.changes(earlier, shown, portion))
        info = earlier.start.run.model_copy(
            update={"warnings": info.warnings, "missing_shards": ()}
        )
        origin = origin.model_copy(update={"unique": earlier.start.origin.unique})
        items = [
            item.model_copy(update={"report": earlier.planned.get(item.id, item).report})
            for item in items
        ]
    elif info.shard:
        split = {
            "plan_fingerprint": fingerprint(portion.whole),
            "whole_plan": tuple(whole.values()),
        }
        origin = origin.model_copy(update=split)
        more = () if items else (f"Shard {info.shard} has no task: there are too few to go round.",)
    info = info.model_copy(update={"warnings": info.warnings + more})
    return RunStarted(run=info, items=tuple(items), origin=origin, planning=project.planning)
