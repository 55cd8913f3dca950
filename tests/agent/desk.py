"""An agent at a screen that a test has drawn, talking to a real server."""

import itertools
from contextlib import contextmanager
from dataclasses import dataclass, field

from PIL import Image

from agent.model_servers import ModelServer, in_turn
from taskwalk.agent import acting
from taskwalk.agent.body import Job, TaskFacts
from taskwalk.agent.conversation import ToolSpec
from taskwalk.agent.models import Models
from taskwalk.agent.prompts import Prompts
from taskwalk.agent.talk import Agent
from taskwalk.agent.tools.toolbox import Output
from taskwalk.settings import Settings
from taskwalk.ui.snapshot import Node, Snapshot

DONE = [("done", {})]
GOODS = [f"Crate {letter}{letter}" for letter in "abcdefghijklmnopqrstuvwxyz"]
_refs = itertools.count()


def node(role, *children, **facts):
    inside = tuple(Node("text", text=one) if isinstance(one, str) else one for one in children)
    return Node(role, ref=f"r{next(_refs)}", children=inside, **facts)


def control(role, name, **facts):
    return node(role, name, name=name, **facts)


def large(*more, goods=GOODS, address="https://shop.test/"):
    """A page with two links in each of many rows."""
    rows = [
        node(
            "row",
            node("cell", name),
            node("cell", control("link", "Edit"), control("link", "Move")),
        )
        for name in goods
    ]
    return Snapshot(node("document", node("table", *rows, name="Goods"), *more), address)


class Tools:
    def __init__(self, *names):
        self.names, self.called = names, []

    def specs(self):
        return [ToolSpec(name, name, {"type": "object", "properties": {}}) for name in self.names]

    def call(self, name, arguments):
        self.called.append(name)
        return Output()

    def is_cacheable(self, name):
        return True


@dataclass
class Drawn:
    snapshot: Snapshot
    task: TaskFacts = field(default_factory=lambda: TaskFacts("A case"))
    tools: Tools = field(default_factory=Tools)
    image: Image.Image = field(default_factory=lambda: Image.new("RGB", (1280, 800), "white"))
    after: Snapshot | None = None
    """What any action leads to."""
    pressed: list = field(default_factory=list)
    general = plain = staticmethod(str)

    def facts(self):
        return self.task

    def look(self):
        return self.snapshot

    def picture(self):
        return self.image

    def fleeting(self):
        return []

    def do(self, action, ref=""):
        self.pressed.append(self.snapshot.by_ref(ref))
        self.snapshot = self.after or self.snapshot

    def veil(self, text):
        return text.replace("hunter2-and-a-long-tail", "${secret:PASSWORD}")

    def knows(self, words):
        return True


@contextmanager
def agent_at(body, project, *answers, provider="compatible", **settings):
    """The agent has the server's `requests`, and its own `warnings`."""
    turn = in_turn(*answers or [DONE])

    def answer(seen):
        given = turn(seen)
        return given(seen) if callable(given) else given

    with ModelServer(provider, answer) as server:
        warnings, chosen = [], Settings(model=server.model, **settings)
        agent = Agent(Models(server.env), Prompts(project), chosen, (), body, warn=warnings.append)
        agent.requests, agent.warnings = server.requests, warnings
        try:
            yield agent
        finally:
            assert server.rejected == []


def carry_out(sentence, body, project, *answers, **settings):
    with agent_at(body, project, *answers, **settings) as agent:
        acting.act(agent, Job(sentence))
    return agent
