"""Holds one platform's screen, and does sentences on it by the runner's own means."""

import io
import os

from PIL import Image

from conformance.rig import Rig
from projects import Project, rules
from taskwalk.language.grammar import parse
from taskwalk.plan.build import build_plan
from taskwalk.running.acting.script import Performer
from taskwalk.running.items.jobs import Start
from taskwalk.running.items.sites import Sites
from taskwalk.running.items.stages import Stages, go_to_start
from taskwalk.running.values import Values
from taskwalk.running.watching.watch import Clock
from taskwalk.screens import Drivers
from taskwalk.secrets import Secrets


class Driven:
    def __init__(self, rig: Rig, folder):
        Project(folder).write({"rules.md": rules(**rig.settings), "a.txt": "Take a screenshot"})
        plan = build_plan([], project=folder, environ=os.environ)
        (self._task,) = plan.items()
        assert not self._task.problem, self._task.problem
        self._start = Start().entering(plan.roots[0].opens)
        drivers = Drivers(os.environ)
        self._stages = Stages(drivers, Sites(), folder, Secrets({}), {}, None, Clock(), print)

    def open(self):
        stage = self._stages.clean(self._task, self._start, False)
        self.actor = self._stages.actor(self._task, self._start, stage)
        go_to_start(self.actor, self._start, stage)
        self._performer = Performer(self.actor, None, Values(self._task, Secrets({}), {}, {}), [])

    def do(self, *sentences):
        for sentence in sentences:
            self._performer.perform(parse(sentence))

    def look(self):
        """Once the screen has come to rest."""
        watch, patience = self.actor.watch, self.actor.patience
        watch.settle(patience)
        for _ in range(20):
            earlier = [(node.text, node.box) for node in watch.latest.nodes]
            if earlier == [(node.text, node.box) for node in watch.look_again().nodes]:
                break
        return watch.latest

    def picture(self):
        return Image.open(io.BytesIO(self.actor.watch.screen.screenshot())).convert("RGB")

    def close(self):
        self._stages.close(at_once=False)
