import pytest

from taskwalk.agent.tools import Toolbox
from taskwalk.errors import StepError

TOOLS = """
from helpers.seeding import Seed

def get_agent_tools():
    return [Seed()]
"""
SEED = """
from taskwalk import Tool

class Seed(Tool):
    def __init__(self):
        properties = {"name": {"type": "string"}, "count": {"type": "integer"}}
        super().__init__("seed", "Seeds.", {"properties": properties, "required": ["name"]})

    def __call__(self, name, count=1):
        if not count:
            raise ValueError("nothing to seed")
        return name * count
"""


@pytest.fixture
def tools(project, monkeypatch):
    monkeypatch.syspath_prepend(project.folder / "unused")  # Restores sys.path afterwards.
    project.write({"/helpers/get_tools.py": TOOLS, "/helpers/seeding.py": SEED})
    (project.folder / "helpers" / "__init__.py").touch()
    return Toolbox(project.folder)


def test_arguments_go_by_name_or_place_and_take_their_declared_type(tools):
    assert tools.use("seed", [("count", "2"), ("name", "07")]) == "0707"
    assert tools.use("seed", [("", "a"), ("", "3")]) == "aaa"


@pytest.mark.parametrize(
    ("name", "arguments", "says"),
    [
        ("sed", [], 'Did you mean "seed"'),
        ("seed", [], "Add: with name"),
        ("seed", [("nome", "a")], 'Did you mean "name"'),
        ("seed", [("name", "a"), ("count", "many")], "type integer"),
        ("seed", [("name", "a"), ("count", "0")], "nothing to seed"),
    ],
)
def test_a_wrong_call_is_an_error_that_says_the_fix(tools, name, arguments, says):
    with pytest.raises(StepError, match=says):
        tools.use(name, arguments)
