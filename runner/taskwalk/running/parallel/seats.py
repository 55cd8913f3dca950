"""Says which worker may use which screen: a phone or a real desktop serves one at a time."""

from collections.abc import Iterator, Sequence
from contextlib import suppress

from taskwalk.errors import StepError
from taskwalk.plan.devices import for_platform
from taskwalk.plan.model import Folder, Plan, Task
from taskwalk.platforms import PHONES
from taskwalk.screens import native_driver


class Seats:
    def __init__(self, plan: Plan, devices: Sequence[str] = ()) -> None:
        self._platforms = {task.settings.platform for task in plan.items()}
        self._devices = list(dict.fromkeys(devices))

    def pool(self, platform: str) -> list[str]:
        """With phones in the run, a plain `--device` is a phone, and no browser imitates it."""
        meant = PHONES if self._platforms & set(PHONES) else ("browser",)
        named = (one for one in self._devices if platform in meant or for_platform(one, "") is None)
        return [name for one in named if (name := for_platform(one, platform))]

    @property
    def wanted(self) -> int:
        """How many workers use every device."""
        return max((len(self.pool(platform)) for platform in self._platforms), default=0)

    def devices_of(self, worker: int) -> dict[str, str]:
        """By platform."""
        pools = {platform: self.pool(platform) for platform in sorted(self._platforms)}
        return {
            platform: pool[worker % len(pool)]
            for platform, pool in pools.items()
            if pool and (platform not in PHONES or worker < len(pool))
        }

    def limit(self, task: Task) -> int | None:
        """Only that many workers, the first ones, may run the task."""
        settings = task.settings
        if settings.platform == "browser" or task.skip or task.problem:
            return None
        with suppress(StepError):  # The task says which extra is missing.
            if native_driver(settings.platform).is_private(settings):
                return None
        return len(self.pool(settings.platform)) or 1

    def limits(self, folder: Folder) -> set[int | None]:
        return {self.limit(task) for task in folder.items() if not (task.skip or task.problem)}

    def hints(self, plan: Plan, workers: int) -> Iterator[str]:
        alone = {task.settings.platform for task in plan.items() if self.limit(task) == 1}
        for platform in sorted(alone) if workers > 1 else ():
            fix = "Name a phone for each worker with --device"
            fix = fix if platform in PHONES else "Only a virtual display is a worker's own"
            yield f"The {platform} tasks stay on one worker, since they share a screen. {fix}."
