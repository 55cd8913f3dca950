"""Reads a desktop's or a phone's lists a page at a time: their trees hold only what is in view."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

from taskwalk.running.watching.watch import Patience, Watch
from taskwalk.ui import actions as a
from taskwalk.ui.judging.unread import can_be_paged
from taskwalk.ui.screen import NotReady
from taskwalk.ui.snapshot import Node, Snapshot

_TIMEOUTS_TO_PAGE = 6


class NotAllSeen(Exception):
    """The text says why."""


def paged_lists(snapshot: Snapshot) -> list[Node]:
    return [node for node in snapshot.nodes if can_be_paged(node, snapshot)]


@dataclass
class Pager:
    """It goes past `Actor`: like a person's look down a list, it is no action of the task's."""

    watch: Watch
    patience: Patience
    _deadline: float = 0
    is_stuck: bool = False
    """A list says that it holds more, and would not scroll."""

    def find(self, is_wanted: Callable[[Snapshot], bool]) -> bool:
        """Stays on the page that is wanted. Where there is none, it scrolls back."""
        self._deadline = self.watch.clock.now() + _TIMEOUTS_TO_PAGE * self.patience.timeout
        swept: set[str] = set()
        # One may come into view as another is scrolled.
        while area := next((n for n in paged_lists(self._seen) if n.ref not in swept), None):
            swept.add(area.ref)
            if self._sweep(area, is_wanted):
                return True
            self._restore(area)
        return False

    def _sweep(self, area: Node, is_wanted: Callable[[Snapshot], bool]) -> bool:
        page = self._scroll("top", area)
        has_moved = _place(page) != _place(area)
        while not is_wanted(self._seen):
            if self.watch.clock.now() >= self._deadline:
                raise NotAllSeen(
                    "there was no time to scroll through all of a long list. Filter the list "
                    'first, or raise "timeout"'
                )
            earlier, page = page, self._scroll("down", area)
            if _place(page) == _place(earlier):
                # The end of a list may be about to load more.
                self.watch.clock.sleep(self.patience.settle)
                self.watch.look()
                self.watch.settle(self.patience)
                if _place(page := self._now(area)) == _place(earlier):
                    self.is_stuck |= not has_moved and "partial" in page.states
                    return is_wanted(self._seen)
            elif _may_have_skipped(earlier, page) and not is_wanted(self._seen):
                raise NotAllSeen("a list scrolled so far at once that rows may have been missed")
            has_moved = True
        return True

    def _restore(self, area: Node) -> None:
        page = self._now(area)
        if page.lines == area.lines:
            return
        earlier, page = page, self._scroll("top", area)
        while not set(area.lines[:1]) <= set(page.lines) and _place(page) != _place(earlier):
            earlier, page = page, self._scroll("down", area)

    def _scroll(self, way: Literal["top", "down"], area: Node) -> Node:
        try:
            self.watch.screen.perform(a.Scroll(way), (self._now(area),))
        except NotReady as problem:
            raise NotAllSeen(f"a list {problem}, and could not be scrolled through") from None
        self.watch.look()
        return self._now(area)

    @property
    def _seen(self) -> Snapshot:
        assert self.watch.latest
        return self.watch.latest

    def _now(self, area: Node) -> Node:
        if now := self._seen.by_ref(area.ref):
            return now
        raise NotAllSeen("a list went away while it was being scrolled through")


def _may_have_skipped(earlier: Node, page: Node) -> bool:
    return len(earlier.lines) > 3 and not set(page.lines) & set(earlier.lines)


def _place(area: Node) -> object:
    return area.lines, [node.box for node in area.walk()]
