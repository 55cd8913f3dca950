"""A conversation with a stand-in service, for the tests of the providers."""

from PIL import Image

from agent.model_servers import ModelServer, in_turn
from taskwalk.agent.conversation import ACT, Brief, Result, ToolSpec, View
from taskwalk.agent.models import Models
from taskwalk.settings import Settings

SCREEN = Image.new("RGB", (1280, 800), "white")
DONE = [("done", {"account": "Saved it."})]


def tool(name, *properties):
    schema = {"type": "object", "properties": {each: {} for each in properties}}
    return ToolSpec(name, f"The {name} tool.", schema)


ACTING = Brief(
    "You test apps.", [tool(ACT, "actions"), tool("note", "text"), tool("done", "account")], "done"
)
JUDGING = Brief("You judge.", [tool("state_checks", "checks", "account")], "state_checks")


class Talk(ModelServer):
    def __init__(self, provider, *answers, name=None, sees=True, brief=ACTING, **settings):
        super().__init__(provider, in_turn(*answers), images=sees, name=name)
        self.settings = Settings(model=self.model, **settings)
        self.models = Models(self.env)
        self.brief = brief
        self.spent = []
        self.conversation = None
        self.calls = ()

    def begin(self):
        self.conversation = self.models.begin(self.settings, self.brief, self.spent.append)
        self.calls = ()

    def send(self, text="The screen.", results=None):
        """Answers each call of the last reply, unless `results` are given."""
        if self.conversation is None:
            self.begin()
        if results is None:
            results = [
                Result(call, call.problem or f"{call.name} went well", is_error=bool(call.problem))
                for call in self.calls
            ]
        reply = self.conversation.send(View(text, SCREEN), results)
        self.calls = reply.calls
        return reply

    def why_not(self):
        return self.models.why_not(self.settings)
