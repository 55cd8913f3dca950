"""Cuts a plan into the units that a worker takes whole: a task, a chain, or a folder."""

from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace

from taskwalk.plan.model import Folder, Opening, Plan, Task
from taskwalk.running.parallel.seats import Seats
from taskwalk.running.runs.portions import sharing

_SECONDS_A_STEP = 0.5


@dataclass(eq=False)
class Share:
    """A folder whose tasks several workers share, though it has a setup or a teardown."""

    folder: Folder
    once: bool = False
    units: list["Unit"] = field(default_factory=list)
    """The most urgent last."""
    inner: list["Share"] = field(default_factory=list)

    def all_units(self) -> Iterator["Unit"]:
        yield from self.units
        for share in self.inner:
            yield from share.all_units()


@dataclass(eq=False)
class Unit:
    folder: Folder
    above: tuple[Share, ...]
    """From the top down."""
    seconds: float
    limit: int | None = None
    """Only that many workers, the first ones, may take it."""
    place: int | None = None
    """On a desktop or a phone, where tasks keep their order: its place in the plan."""

    @property
    def urgency(self) -> tuple[bool, float]:
        return (False, self.seconds) if self.place is None else (True, -self.place)

    def is_for(self, worker: int) -> bool:
        return self.limit is None or worker < self.limit

    def below(self, share: Share) -> tuple[Share, ...]:
        """The shares on the way from that one to this unit."""
        return self.above[self.above.index(share) + 1 :]


def cut(plan: Plan, timings: Mapping[str, float], seats: Seats | None = None) -> Share:
    """`timings` are those of earlier runs, by id."""
    top, seats = Share(Folder("")), seats or Seats(plan)
    for root in plan.roots:
        _add(root, None, (top,), timings, seats)
    native = (task for task in plan.items() if task.settings.platform != "browser")
    places = {task.id: place for place, task in enumerate(native)}
    shared = {share: seats.limits(share.folder) for share in top.inner}
    for unit in top.all_units() if places else ():
        share = unit.above[1] if len(unit.above) > 1 else None
        limits = shared[share] if share else seats.limits(unit.folder)
        unit.limit = min(filter(None, limits), default=None)
        unit.place = next((places[one.id] for one in unit.folder.items() if one.id in places), None)
    _sort(top)
    return top


def _add(
    folder: Folder,
    opens: Opening | None,
    above: tuple[Share, ...],
    timings: Mapping[str, float],
    seats: Seats,
) -> None:
    """`opens` is the last `url` since the nearest share."""
    folder = replace(folder, opens=folder.opens or opens)
    if _is_chained(folder) or (_has_fixtures(folder) and not _may_be_shared(folder, seats)):
        above[-1].units.append(Unit(folder, above, _seconds(folder, timings)))
        return
    opens = folder.opens
    if _has_fixtures(folder):
        share = Share(folder, once=sharing(folder) == "once")
        above[-1].inner.append(share)
        above, opens = (*above, share), None
    # A folder that is resumed for its teardown alone is entered for a unit that holds nothing.
    for tasks in _groups(folder.tasks) or ([] if folder.folders else [[]]):
        part = Folder(folder.id, opens, tasks=tuple(tasks))
        above[-1].units.append(Unit(part, above, _seconds(part, timings)))
    for inner in folder.folders:
        _add(inner, opens, above, timings, seats)


def _may_be_shared(folder: Folder, seats: Seats) -> bool:
    """Whoever enters it must be able to run all of it, or it might be torn down too early."""
    return sharing(folder) in ("each", "once") and len(seats.limits(folder)) < 2


def _groups(tasks: tuple[Task, ...]) -> list[list[Task]]:
    groups: dict[object, list[Task]] = {}
    for task in tasks:
        groups.setdefault(task.chain or (task.id,), []).append(task)
    return list(groups.values())


def _has_fixtures(folder: Folder) -> bool:
    return bool(folder.setups or folder.teardowns)


def _is_chained(folder: Folder) -> bool:
    """Whether a chain runs from one of its parts into another."""
    parts = (folder.setups, folder.tasks, *(inner.items() for inner in folder.folders))
    chains = Counter(chain for part in parts for chain in {task.chain for task in part} if chain)
    return any(count > 1 for count in chains.values())


def _seconds(folder: Folder, timings: Mapping[str, float]) -> float:
    runnable = (task for task in folder.items() if not (task.skip or task.problem))
    return sum(timings.get(task.id, _SECONDS_A_STEP * (len(task.steps) + 1)) for task in runnable)


def _sort(share: Share) -> None:
    # Of two that are as long, the one that comes first in the plan is taken first.
    share.units.sort(key=lambda unit: unit.urgency, reverse=True)
    share.units.reverse()
    for inner in share.inner:
        _sort(inner)


def hints(top: Share) -> Iterator[str]:
    """For each folder that keeps several tasks on one worker without having been told to."""
    limits = {unit.folder.id: unit.limit for unit in top.all_units()}
    for folder in sorted((unit.folder for unit in top.all_units()), key=lambda one: one.id):
        tasks = tuple(task for task in folder.items() if task.kind == "task")
        first = next(iter((*folder.setups, *folder.teardowns)), None)
        if (
            first
            and not first.problem
            and limits[folder.id] != 1
            and not sharing(folder)
            and len(_groups(tasks)) > 1
        ):
            yield (
                f"{first.id}: The {len(tasks)} tasks below this {first.kind} stay on one worker, "
                'since it may reset shared data. To spread them, put "parallel: each" (every '
                'worker runs it) or "parallel: once" (it runs a single time) in the rules there.'
            )
