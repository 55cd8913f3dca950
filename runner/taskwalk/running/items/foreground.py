"""Has the app under test in front when a task starts, and notices a crash when it ends."""

import logging
import time
from contextlib import suppress

from taskwalk.errors import StepError
from taskwalk.language.understand import lines_of
from taskwalk.plan.model import Task
from taskwalk.running.acting.act import Actor
from taskwalk.running.failures import Crashed, refuse_crashed
from taskwalk.running.items.jobs import Start
from taskwalk.running.sentences import script_of
from taskwalk.running.watching.native_watch import NativeWatch
from taskwalk.ui import actions as a

log = logging.getLogger(__name__)


def open_app(actor: Actor, start: Start, watch: NativeWatch, *, goes_on: bool) -> None:
    """A task that `goes_on` from another takes the screen as it finds it."""
    settings, app = actor.task.settings, actor.app
    if start.app and start.app[1:] == (settings.platform, settings.app):
        app = start.app[0]
    if goes_on or _sees_to_it(actor.task):
        return
    if watch.look().crash:
        log.info("%s: the app had crashed, and is opened again", actor.task.id)
        app = app or watch.screen.last_opened or ""
    elif not (app and _is_away(app, watch)):
        return
    actor.act(a.OpenApp(app))
    with suppress(Crashed):  # The first step says so.
        watch.settle(actor.patience)
    watch.forget()


def _is_away(app: str, watch: NativeWatch) -> bool:
    assert watch.latest
    screen = watch.screen
    return screen.last_opened != app or bool(watch.latest.astray) or not screen.is_running(app)


def _sees_to_it(task: Task) -> bool:
    """Whether it begins by opening or closing an app, or has yet to install one."""
    try:
        lines = [line for step in task.steps for line in lines_of(script_of(step, task))]
    except StepError:  # The step says so.
        return False
    firsts = [line.meaning[0] if line.meaning else None for line in lines]
    if task.kind == "setup" and any(isinstance(one, a.InstallApp) for one in firsts):
        return True
    return not task.preconditions and any(isinstance(one, a.AppAction) for one in firsts[:1])


def late_crash(watch: NativeWatch, reaction: float) -> str:
    """What the task's last action has come to, where no check has waited for that."""
    if watch.before is None:
        return ""
    time.sleep(watch.unwatched(reaction))
    try:
        refuse_crashed(watch.look())
    except Crashed as crash:
        return f"After the last step, {crash}."
    except StepError:  # The next task says that the device is gone.
        return ""
    return ""
