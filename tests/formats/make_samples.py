"""Has taskwalk itself write a sample of every stored format, with a browser and a scripted model.

    PYTHONPATH=tests python -m formats.make_samples tests/formats/samples/NAME

Samples of a release are never made again or edited. A release with a new format adds a folder.
"""

import os
import shutil
import signal
import sys
import tempfile
from pathlib import Path

from click.testing import CliRunner
from PIL import Image
from reportlab.lib.utils import ImageReader
from reportlab.pdfgen.canvas import Canvas

from agent.model_servers import ModelServer
from agent.paper_shop import Brain
from agent.scripted import act, add_mug, checks, number, shop, type_in
from projects import Project, rules
from taskwalk import api
from taskwalk.authoring.history import History
from taskwalk.cli import cli

MUG = "Put a mug in the cart\nExpected: The shop confirms it"
TOOLS = """
import pathlib


def warm_up() -> None:
    "Fails the first time."
    if not (mark := pathlib.Path("warm")).exists():
        mark.touch()
        raise RuntimeError("The till is still cold.")


def get_agent_tools():
    return [warm_up]
"""
TROUBLE = """<button onclick="console.error('No stock'); fetch('stock.json')">Stock</button>"""
FILES = {
    "/site/index.html": shop(more=TROUBLE).replace("fetch('/mark/add'); ", ""),
    "/helpers/get_tools.py": TOOLS,
    "rules.md": rules(url="../site", timeout=3, parallel="each") + "This shop sells mugs.",
    "setup.txt": '"Shop" is shown',
    "1_cases.csv": """
        ID,Title,Owner,Precondition,Step,Expected result
        TC-1,Add an item,Ada,"""
    '''"""Shop"" is shown","Click ""Add""","""Added to your cart"" is shown"
        TC-2,See the stock,Ada,,"Click ""Stock""","""In stock"" is shown"
        ''',
    "2_learn.md": rules(tags=["smoke"], objective="A mug is bought", evaluate="step")
    + f"# Buy a mug\n\n## Steps\n\n{MUG}\n\n## Deliverables\n\n- A receipt",
    "3_reuse.txt": rules(evaluate="task", save_tree=True) + MUG,
    "4_ask.txt": 'Redeem a voucher\nExpected: "Shop" is shown',
    "5_heal.txt": 'Click the "Add item" button\nThe Total shows 4.00',
    "6_flaky.txt": rules(tags=["literal"], retries=1, record=True)
    + "Use the warm_up tool\n"
    + 'Use the write_file tool with path "till.txt" and text "open"\n'
    + 'Use the note tool with name "Till" and value "已开"\n"Shop" is shown',
    "7_skipped.txt": rules(tags=["literal"], skip="Not built yet") + "Reload the page",
    "8_chain/rules.md": rules(chain=True, tags=["literal"]),
    "8_chain/1.txt": rules(known_issue="https://bugs.test/41", trace="always") + '"Sale" is shown',
    "8_chain/2.txt": "Reload the page",
    "9_chain/rules.md": rules(chain=True, tags=["literal"]),
    "9_chain/1.txt": 'Click "Add"',
    "9_chain/2.txt": "The Total shows 4.00",
    "notes.xyz": "No task",
    "teardown.txt": "Reload the page",
    "unreadable.json": "{",
}
MODEL = Brain(
    {
        "Put a mug in the cart": add_mug(),
        "The shop confirms it": checks('"Added to your cart" is shown'),
        "Redeem a voucher": (
            [("ask_person", {"question": "Which voucher shall I use?", "name": "code"})],
            act(type_in("Item", "SPRING")),
        ),
        "healing": lambda seen: [("answer", {"control": number(seen, "Add")})],
    },
    evaluator=[("answer", {"finding": "met", "reason": "The cart holds a mug."})],
)
SCAN = '# Look at the shop\n\n1. Reload the page\n\nExpected: "Shop" is shown'


class Person:
    def __call__(self, question):
        return True

    def answer(self, question, *, hidden):
        return "SPRING"


def answer(seen):
    if "transcription" in seen.tools:
        return [("transcription", {"markdown": SCAN})]
    return MODEL(seen)


def make(home, samples):
    def command(*arguments, **more):
        done = CliRunner().invoke(cli, arguments, **more)
        assert done.exit_code == 0, (done.output, done.exception)

    def run(name, listener=lambda event: None, tags=(), **options):
        paths, flags = [Path("tasks")], {"vars": {"customer": "Ada"}}
        request, options = api.Request(paths, None, flags, tags), api.RunOptions(**options)
        folder = api.run_request(request, Path("agent_workspace"), options, [listener])[1]
        for file in ("journal.jsonl", "results.json", "history.json"):
            keep(folder / file, f"runs/{name}/{file}")
        return folder

    def keep(path, name):
        (samples / name).parent.mkdir(parents=True, exist_ok=True)
        (shutil.copytree if path.is_dir() else shutil.copyfile)(path, samples / name)

    def stop_at(name):
        def listen(event):
            if event.event == "step_started" and event.id == name:
                signal.raise_signal(signal.SIGINT)

        return listen

    def crash_after_the_setup(event):
        if event.event == "step_started" and event.id.endswith("TC-1"):
            (journal,) = home.glob("agent_workspace/*/journal.jsonl")
            keep(journal, "runs/killed/journal.jsonl")
        stop_at("9_chain/2.txt")(event)

    command("init", "starter")
    command("configure", input="compatible\nsample\nno-real-key\nhttp://models.test/v1\nproject\n")
    keep(home / "starter/taskwalk.toml", "starter.toml")
    keep(home / ".env", "configured.env")
    (home / ".env").unlink()
    gate = '\n[gate]\ntags = ["smoke"]\nverified = 50\n'
    project = Project(home).write(FILES)
    project.write({"/taskwalk.toml": (home / "starter/taskwalk.toml").read_text("utf-8") + gate})
    canvas = Canvas(str(home / "tasks/scan.pdf"), invariant=True)
    canvas.drawImage(ImageReader(Image.new("RGB", (9, 9))), 0, 0, 595, 841)
    canvas.save()

    with ModelServer("anthropic", answer) as server:
        os.environ.update(server.env, TASKWALK_MODEL=server.model)
        folder = run("resumed", crash_after_the_setup, confirm=Person())
        project.write({"0_new.txt": MUG})
        run("resumed", resume=folder)
        (home / "tasks/0_new.txt").unlink()
    del os.environ["TASKWALK_MODEL"]
    for shard in (1, 2):
        run(f"shard-{shard}", tags=["literal"], shard=(shard, 2))

    History(home / "history.txt").keep('Type "Mug" into the Item field')
    keep(home / "history.txt", "history.txt")
    for name in ("tasks", "site", "recordings", "helpers/get_tools.py", "taskwalk.toml"):
        keep(home / name, f"project/{name}")


if __name__ == "__main__":
    samples = Path(sys.argv[1]).absolute()
    samples.mkdir(parents=True)
    with tempfile.TemporaryDirectory() as home:
        os.chdir(home)
        os.environ["XDG_CONFIG_HOME"] = home
        make(Path(home), samples)
        os.chdir(samples)
    for file in filter(Path.is_file, samples.rglob("*")):
        assert Path(home).name.encode() not in file.read_bytes(), file
