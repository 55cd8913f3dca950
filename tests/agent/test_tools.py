import asyncio
import inspect
import os
import sys
import textwrap
from pathlib import Path

import pytest
from PIL import Image

from taskwalk import Tool
from taskwalk.agent.tools import project as project_tools
from taskwalk.agent.tools.toolbox import Desk, Output, ProjectTools, Toolbox
from taskwalk.errors import StepError

SEED = """
from taskwalk import Tool

class Seed(Tool):
    def __init__(self):
        properties = {"name": {"type": "string"}, "count": {"type": "integer"}}
        super().__init__("seed", "Seeds.", {"properties": properties, "required": ["name"]})

    def __call__(self, name, count=1):
        if not count:
            raise ValueError(f"nothing to seed for {name}")
        return name * count
"""
BOOK = '''
from datetime import date
from enum import Enum

class Size(Enum):
    small = "S"

async def book(day: date, /, size: Size, json: str | None = None, nights: int | None = 1):
    """Books a room.

    Args:
        day: The first night.
    """
    return f"{day:%A} {size.name} {json!r} {nights!r}"

book.is_cacheable = True
'''


@pytest.fixture
def heard():
    return []


@pytest.fixture
def desk(project, heard):
    project.write({"data/users.csv": "ada,hunter2", ".env": "KEY=1", "/outside.txt": "private"})
    return Desk(
        task_folder=project.folder / "tasks",
        out_folder=project.folder / "run" / "task",
        screenshot=lambda: Image.new("RGB", (40, 30)),
        mask=lambda text: text.replace("hunter2", "•••"),
        say=heard.append,
        note=lambda *finding: heard.append(finding),
        files=[],
    )


@pytest.fixture
def builtins(project, desk):
    return Toolbox(ProjectTools(project.folder), desk)


@pytest.fixture
def toolbox(project, desk):
    def make(listed, code=""):
        source = f"from helpers.seeding import Seed\n{textwrap.dedent(code)}\n"
        project.write(
            {
                "/helpers/__init__.py": "",
                "/helpers/seeding.py": SEED,
                "/helpers/get_tools.py": f"{source}def get_agent_tools():\n    return {listed}\n",
            }
        )
        return Toolbox(ProjectTools(project.folder), desk)

    return make


def test_arguments_go_by_name_or_place_and_take_their_declared_type(toolbox):
    tools = toolbox("[Seed()]")
    assert tools.use("seed", [("count", "2"), ("name", "07")]) == Output("0707")
    assert tools.use("seed", [("", "a"), ("", "3")]) == Output("aaa")


@pytest.mark.parametrize(
    ("name", "arguments", "says"),
    [
        ("sed", [], 'Did you mean "seed"'),
        ("seed", [], "Add: with name"),
        ("seed", [("nome", "a")], 'Did you mean "name"'),
        ("seed", [("name", "a"), ("name", "b")], "given twice"),
        ("seed", [("name", "a"), ("count", "many")], "type integer"),
        ("seed", [("name", "a"), ("count", "2.5")], "not of type 'integer'"),
        ("seed", [("name", "hunter2"), ("count", "0")], "nothing to seed for •••"),
    ],
)
def test_a_wrong_call_is_an_error_that_says_the_fix(toolbox, name, arguments, says):
    with pytest.raises(StepError, match=says):
        toolbox("[Seed()]").use(name, arguments)


@pytest.mark.parametrize(
    ("name", "arguments", "says"),
    [
        ("launch", {}, "The tools are read_file"),
        ("seed", {}, "'name' is a required"),
        ("seed", {"name": "a", "count": "2"}, "In count: '2' is not of type 'integer'"),
        ("print", {"text": "a", "loud": True}, "'loud' was unexpected"),
    ],
)
def test_a_models_call_is_checked_against_the_schema(toolbox, name, arguments, says):
    with pytest.raises(StepError, match=says):
        toolbox("[Seed()]").call(name, arguments)


def test_a_function_is_described_by_its_signature_and_docstring(toolbox):
    tools = toolbox("[book, Seed()]", BOOK)
    book, seed = tools.specs()[-2:]
    assert (book.name, book.description) == ("book", "Books a room.")
    assert book.schema["required"] == ["day", "size"]
    day = {"type": "string", "format": "date", "description": "The first night."}
    assert book.schema["properties"]["day"] == day
    assert seed.schema["type"] == "object"
    cacheable = [spec.name for spec in tools.specs() if tools.is_cacheable(spec.name)]
    assert cacheable == ["save_screenshot", "book"]


def test_a_function_gets_the_types_that_it_declares(toolbox):
    tools = toolbox("[book]", BOOK)
    assert tools.call("book", {"day": "2026-12-25", "size": "S"}).text == "Friday small None 1"
    given = [("", "2026-12-25"), ("", "S"), ("json", "07"), ("nights", "2")]
    assert tools.use("book", given).text == "Friday small '07' 2"
    with pytest.raises(StepError, match="day: Input should be a valid date"):
        tools.call("book", {"day": "soon", "size": "S"})


def test_an_async_tool_works_where_a_loop_is_running_already(toolbox):
    async def embedded():
        return toolbox("[book]", BOOK).call("book", {"day": "2026-12-25", "size": "S"})

    assert asyncio.run(embedded()).text.startswith("Friday")


def test_any_object_of_the_shape_is_a_tool_and_may_replace_a_built_in(toolbox, heard):
    code = """
        from PIL import Image

        class Mine:
            name, description, input_schema = "print", "Mine.", {}

            def __call__(self):
                return ["a hunter2", None, Image.new("CMYK", (2560, 100)), "b"]
    """
    tools = toolbox("[Mine()]", code)
    assert [spec.description for spec in tools.specs() if spec.name == "print"] == ["Mine."]
    output = tools.call("print", {})
    assert (output.text, heard) == ("a •••\nb", [])
    assert [(image.mode, image.size) for image in output.images] == [("RGB", (1280, 50))]


@pytest.mark.parametrize(
    ("listed", "says"),
    [
        ("[Seed(), Seed()]", 'two tools called "seed"'),
        ("[Tool('my tool', '')]", "1 to 64"),
        ("[Tool('x' * 65, '')]", "1 to 64"),
        ("[lambda: 1]", "1 to 64"),
        ("[Tool('done', '')]", "taskwalk keeps act, done"),
        ("[Tool('a', '', {'properties': {'b': {'type': 'str'}}})]", "input_schema is not valid"),
        ("[Tool('a', '', {'properties': {'first name': {}}})]", 'Name its "first name" with'),
        ("[Seed]", r"List an instance of it: Seed\(\)"),
        ("['seed']", "lists a str, which is not a tool"),
        ("[odd]", "lists odd, whose arguments can't be described"),
        ("None", "returns a list"),
        ("1 / 0", "could not be loaded: division by zero"),
    ],
)
def test_a_bad_list_of_tools_is_explained(toolbox, listed, says):
    with pytest.raises(StepError, match=says):
        toolbox(listed, "from taskwalk import Tool\ndef odd(seed: Seed): ...").specs()


def test_the_projects_code_runs_once_and_only_when_needed(toolbox, project):
    mark = project.folder / "mark"
    tools = toolbox("1 / 0", f"with open({str(mark)!r}, 'a') as file: file.write('x')")
    assert not mark.exists()
    for _ in range(2):
        with pytest.raises(StepError):
            tools.specs()
    assert mark.read_text() == "x"


def test_a_tool_imports_from_its_project_and_the_host_keeps_its_own_helpers(toolbox, monkeypatch):
    monkeypatch.setitem(sys.modules, "helpers", hosts := type(sys)("helpers"))
    path = list(sys.path)
    code = """
        def late():
            from helpers import seeding
            return str(seeding.Seed is Seed)
    """

    assert toolbox("[late]", code).call("late", {}).text == "True"
    assert (sys.path, sys.modules["helpers"]) == (path, hosts)


def test_what_a_project_builds_on_stays_as_it_was_released(builtins):
    """A new built-in tool may be added, since a project's own of that name replaces it."""
    parameters = inspect.signature(Tool).parameters.values()
    assert [(one.name, one.default, one.kind is one.KEYWORD_ONLY) for one in parameters] == [
        ("name", inspect.Parameter.empty, False),
        ("description", inspect.Parameter.empty, False),
        ("input_schema", None, False),
        ("is_cacheable", False, True),
    ]
    assert {name for name in dir(Tool("a", "")) if name[0] != "_"} == {p.name for p in parameters}
    assert {spec.name: list(spec.schema["properties"]) for spec in builtins.specs()} == {
        "read_file": ["path"],
        "list_files": ["path"],
        "list_workspace": ["path"],
        "write_file": ["path", "text"],
        "save_screenshot": ["name"],
        "print": ["text"],
        "note": ["name", "value"],
    }
    # One more would refuse a tool that some project has.
    assert " ".join(project_tools.RESERVED) == (
        "act done cannot state_checks not_met answer computer list_controls ask_person"
    )


def test_the_example_tool_is_cacheable(desk):
    tools = Toolbox(ProjectTools(Path(__file__).parents[2]), desk)
    assert tools.use("greeting", [("name", "Ada")]).text == "Hello, Ada!"
    assert tools.is_cacheable("greeting")


def test_files_are_read_masked_and_cut_and_pictures_as_pictures(builtins, project):
    project.write({"long.txt": "x" * 19_997 + "hunter2" * 9, "old.txt": "é".encode("cp1252")})
    Image.new("RGB", (8, 6)).save(project.folder / "tasks" / "logo.png")
    assert builtins.call("read_file", {"path": "data\\users.csv"}).text == "ada,•••"
    assert builtins.call("read_file", {"path": "old.txt"}).text == "é"
    long = builtins.call("read_file", {"path": "long.txt"}).text
    assert long.endswith("x•••\n[Cut off after 20,000 characters.]")
    assert builtins.call("read_file", {"path": "logo.png"}).images[0].size == (8, 6)


@pytest.mark.parametrize("path", ["gone.txt", "data", "blob.bin", "broken.png", "x" * 300])
def test_what_cannot_be_read_is_an_error_that_hides_the_folders_place(builtins, project, path):
    project.write({"blob.bin": b"\0\1", "broken.png": b"no"})
    with pytest.raises(StepError) as error:
        builtins.call("read_file", {"path": path})
    assert str(project.folder) not in str(error.value)


@pytest.mark.parametrize(
    "path", ["../outside.txt", "..\\outside.txt", "{}/outside.txt", "C:a", ".env", "a/.b", "a\0"]
)
@pytest.mark.parametrize("tool", ["read_file", "list_files", "list_workspace", "write_file"])
def test_file_tools_stay_in_their_folders(builtins, project, tool, path):
    arguments = {"path": path.format(project.folder)} | ({"text": ""} if "write" in tool else {})
    with pytest.raises(StepError, match=r"is outside|is hidden|not a file name"):
        builtins.call(tool, arguments)
    assert not (project.folder / "run").exists()


@pytest.mark.skipif(os.name == "nt", reason="links need a privilege")
def test_links_lead_neither_out_nor_to_a_dot_file(builtins, project, desk):
    for name, target in {"up": "..", "env.txt": ".env", "fine.csv": "data/users.csv"}.items():
        (desk.task_folder / name).symlink_to(target)
    assert builtins.call("list_files", {}).text == "data/\nfine.csv"
    for path, says in (("up/outside.txt", "leads outside"), ("env.txt", "is hidden")):
        with pytest.raises(StepError, match=says):
            builtins.call("read_file", {"path": path})
    desk.out_folder.mkdir(parents=True)
    (desk.out_folder / "files").symlink_to(project.folder)
    with pytest.raises(StepError, match="leads outside"):
        builtins.call("write_file", {"path": "outside.txt", "text": ""})


def test_what_is_written_printed_or_noted_is_masked(builtins, desk, heard):
    assert builtins.call("list_workspace", {}).text == "There are no files."
    for _ in range(2):
        builtins.call("write_file", {"path": "out/hunter2.md", "text": "is hunter2"})
        builtins.call("save_screenshot", {})
    builtins.call("print", {"text": "hunter2"})
    builtins.call("note", {"name": "hunter2", "value": "hunter2"})
    names = ["out/•••.md", "screenshot-1.png", "screenshot-2.png"]
    assert desk.files == [desk.out_folder / "files" / name for name in names]
    assert desk.files[0].read_text("utf-8") == "is •••"
    assert builtins.call("list_workspace", {"path": "out"}).text == "out/•••.md"
    assert heard == ["•••", ("•••", "•••")]
