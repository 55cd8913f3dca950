"""Hands units out to workers, the longest first, and knows who is inside which shared folder."""

import threading
from collections import Counter
from collections.abc import Collection, Mapping

from taskwalk.running.parallel.units import Share, Unit
from taskwalk.running.runs.lifecycle import Scope


class Backlog:
    """A worker stays in a share until it is empty, so it runs that folder's setup only once."""

    def __init__(self, heirs: Mapping[str, str]) -> None:
        self._heirs = heirs
        self._changed = threading.Condition()
        self._inside: Counter[Share] = Counter()
        self._takers: Counter[Share] = Counter()
        """Those inside that will still ask for a unit."""
        self._preparing: dict[Share, Unit] = {}
        """The `once` setups that are running, each with the unit that it was begun for."""
        self._prepared: dict[Share, Scope] = {}
        self._is_abandoned = False

    def take(self, share: Share, shunned: Collection[Share], worker: int) -> Unit | None:
        """The caller is in `share`, and is counted into the shares from there to the unit."""
        with self._changed:
            while not self._is_abandoned:
                if unit := self._best(share, shunned, worker):
                    units = unit.above[-1].units
                    units.pop(-1 if units[-1] is unit else units.index(unit))
                    self._inside.update(unit.below(share))
                    self._takers.update(unit.below(share))
                    for inner in unit.below(share):
                        if inner.once and inner not in self._prepared:
                            self._preparing[inner] = unit
                    return unit
                left = (unit for unit in share.all_units() if unit.is_for(worker))
                if all(any(one in shunned for one in unit.above) for unit in left):
                    break
                self._changed.wait()  # All that is left waits for another worker's setup.
            self._takers[share] -= 1
            return None

    def _best(self, share: Share, shunned: Collection[Share], worker: int) -> Unit | None:
        if share in shunned or share in self._preparing:
            return None
        if share.once and share not in self._prepared and (heir := self._heir(share)):
            return heir if heir.is_for(worker) else None
        own = next((unit for unit in reversed(share.units) if unit.is_for(worker)), None)
        inner = (self._best(one, shunned, worker) for one in share.inner)
        return max(filter(None, (own, *inner)), key=lambda unit: unit.urgency, default=None)

    def _heir(self, share: Share) -> Unit | None:
        """The chain that goes on from the setup's own screen must be where that screen is."""
        chains = {self._heirs[one.id] for one in share.folder.setups if one.id in self._heirs}
        units = share.all_units() if chains else ()
        return next((u for u in units if any(t.chain in chains for t in u.folder.items())), None)

    def give_back(self, unit: Unit, share: Share) -> bool:
        """Only while another worker in the share is sure to ask for it."""
        with self._changed:
            if self._takers[share] < 2:
                return False
            unit.above[-1].units.append(unit)
            self._takers.subtract((share, *unit.below(share)))
            self._inside.subtract(unit.below(share))
            self._preparing = {key: one for key, one in self._preparing.items() if one is not unit}
            self._changed.notify_all()
            return True

    def prepared(self, share: Share) -> Scope | None:
        """What a `once` setup has left. None for the one worker that is to run it."""
        with self._changed:
            return self._prepared.get(share)

    def hand_on(self, share: Share, scope: Scope) -> None:
        with self._changed:
            self._prepared[share] = scope
            self._preparing.pop(share, None)
            self._changed.notify_all()

    def leave(self, share: Share) -> bool:
        """Whether the caller was the last one in it."""
        with self._changed:
            self._inside[share] -= 1
            return not self._inside[share]

    def abandon(self) -> None:
        with self._changed:
            self._is_abandoned = True
            self._changed.notify_all()
