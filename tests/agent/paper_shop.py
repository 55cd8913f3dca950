"""A shop with no browser, run in this process, and a model that knows answers by sentence."""

import io
import re
from collections import Counter
from itertools import count
from pathlib import Path
from urllib.parse import urlsplit

from PIL import Image

from agent.model_servers import ModelServer
from agent.scripted import APPROVES
from projects import rules
from taskwalk import api
from taskwalk.screens import Drivers
from taskwalk.ui import actions as a
from taskwalk.ui.screen import Exchange
from taskwalk.ui.snapshot import Box, Node, Snapshot

PORTABLE = {**APPROVES, "portable_actions": True, "portable_checks": True}
SIGNS = {
    "You review": "review",
    "You give a second opinion": "evaluator",
    "A test step names": "healing",
    "You can't act": "judging",
    "Carry out the one": "acting",
}


class Brain:
    """`answers` are by the sentence to carry out or to judge. A list is given in turn."""

    def __init__(self, answers, review=PORTABLE, evaluator=None):
        self.answers, self.review, self.evaluator = answers, review, evaluator
        self.asked = []
        self._turns = Counter()

    def heard(self, role):
        return [seen for one, seen in self.asked if one == role]

    def __call__(self, seen):
        role = next(role for sign, role in SIGNS.items() if sign in seen.system)
        self.asked.append((role, seen))
        if role == "review":
            return [("answer", self.review)]
        if role == "acting" or role == "judging":
            asked = re.search(r"(?m)^(?:Carry out|Make this true.*?|Claim): (.*)", seen.all_text)[1]
            answer = self.answers[asked]
            if isinstance(answer, tuple):
                self._turns[asked] = 0 if asked in seen.text else self._turns[asked] + 1
                answer = answer[self._turns[asked]]
        else:
            answer = self.answers[role] if role == "healing" else self.evaluator
        return answer(seen) if callable(answer) else answer


class Shop:
    """Runs a project against itself. Its attributes are the app's wording and its faults."""

    def __init__(self, project, monkeypatch):
        self.project, self._monkeypatch = project, monkeypatch
        self.button, self.message, self.step, self.has_coupon = "Add", "Added to your cart", 1, True
        self.more = lambda address, node: []
        """Gives further nodes for the page."""
        self.done = []
        """What reached the screen in the last run."""
        monkeypatch.chdir(project.folder)
        monkeypatch.setattr(Drivers, "of", lambda *_: self)
        self.rules()

    def rules(self, prose="", **settings):
        usual = {"url": "http://shop.test/", "timeout": 0.1, "settle": 0, "screenshots": "failures"}
        self.project.write({"rules.md": rules(**usual | settings) + prose})

    def run(self, brain=None, *names, confirm=None, shard=None, **settings):
        """Gives the items by their names."""
        self.done = []
        with ModelServer("compatible", brain) as server, self._monkeypatch.context() as patch:
            for name, value in server.env.items() if brain else ():
                patch.setenv(name, value)
            settings = {"model": server.model if brain else None, **settings}
            request = api.Request([Path("tasks", name) for name in names], settings=settings)
            self.said = []
            options = api.RunOptions(confirm=confirm, shard=shard)
            self.result, self.folder = api.run_request(request, Path("runs"), options, [self._hear])
        assert server.rejected == []
        assert "Traceback" not in (log := (self.folder / "run.log").read_text("utf-8")), log
        return {item.id.rpartition(".")[0]: item for item in self.result.items}

    def _hear(self, event):
        self.said += [event.text] if event.event == "said" else []

    @property
    def lessons(self):
        return sorted((self.project.folder / "recordings/_experience").rglob("*.yaml"))

    def open(self, settings, kept, *, more):
        return _Screen(self)

    def warm(self):
        pass


class _Screen:
    def __init__(self, shop):
        self._shop, self._address, self._fields, self._cart, self._said = shop, "", {}, [], ""
        self._shots = count()

    def snapshot(self):
        rows = count()

        def node(role, name="", text="", children=(), **facts):
            children = (Node("text", text=text),) if text else tuple(children)
            box = Box(10, 30 * next(rows), 200, 20)
            return Node(role, name, children=children, box=box, ref=f"{role} {name}", **facts)

        def field(name):
            return node("textbox", name, value=self._fields.get(name, ""))

        def button(name):
            return node("button", name, name)

        heading = "Wish list" if "wishes" in self._address else "Shop"
        rows_of_cart = [node("listitem", str(n), item) for n, item in enumerate(self._cart)]
        page = [
            node("heading", heading, heading, level=1),
            field("Item"),
            field("Voucher"),
            button(self._shop.button),
            node("list", "Cart", children=rows_of_cart),
            node("paragraph", "count", f"Items: {len(self._cart) * self._shop.step}"),
            node("status", "said", self._said),
            *self._shop.more(self._address, node),
        ]
        if self._cart and self._shop.has_coupon:
            page.append(node("listitem", "offer", children=[button("Gift wrap")]))
        elif self._cart:
            page.append(node("listitem", "offer", children=[button("Wrap it")]))
        return Snapshot(Node("document", children=tuple(page)), self._address, "Paper")

    def perform(self, action, nodes=()):
        if isinstance(action, a.Open):
            self._address = action.address
            self._cart = ["Fork"] * urlsplit(action.address).fragment.count("=")
            return
        name = nodes[0].name
        self._shop.done.append(f"{name}={action.text}" if isinstance(action, a.Type) else name)
        if isinstance(action, a.Type):
            self._fields[name] = action.text
        elif name == self._shop.button:
            self._cart.append(self._fields.pop("Item", ""))
            self._said = self._shop.message
        else:
            self._said = "Wrapped"

    def screenshot(self):
        data = io.BytesIO()
        Image.new("RGB", (320, 240), (40 * len(self._cart), 0, 0)).save(data, "PNG")
        return data.getvalue()

    def exchange(self):
        return Exchange.NOTHING

    def still_for(self):
        return 60

    def troubles(self):
        return []

    def log(self):
        return ""

    def keep(self):
        return None

    def await_work(self, seconds):
        pass

    def close(self):
        pass
