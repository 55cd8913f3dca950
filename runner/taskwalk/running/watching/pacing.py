"""The pause between two steps."""

from contextlib import suppress

from taskwalk.errors import StepError
from taskwalk.running.watching.watch import Watch


def pause(watch: Watch, seconds: float) -> None:
    """It goes on looking, so that what comes and goes meanwhile is evidence for the next step."""
    deadline = watch.clock.now() + seconds
    # A screen that has broken says so through that step.
    with suppress(StepError):
        while watch.clock.now() < deadline:
            watch.look_again()
