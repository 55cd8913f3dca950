"""What each release stored opens whole, and the next format is refused with nothing touched."""

import json
import re
import shutil
from pathlib import Path

import pytest
import yaml
from click.testing import CliRunner

from projects import Project
from taskwalk.api import Request, RunOptions, plan_for, run_request
from taskwalk.authoring.history import History
from taskwalk.cli import cli
from taskwalk.errors import TaskwalkError
from taskwalk.plan.layers import read_environment
from taskwalk.recordings import answers, store, text
from taskwalk.recordings.experience import Shelf
from taskwalk.recordings.model import Answers, Lesson, Recording
from taskwalk.results.attempts import files_of
from taskwalk.results.digest import read_digest
from taskwalk.results.history import history_of
from taskwalk.results.journal import read_journal
from taskwalk.results.pruning import prune

RELEASES = sorted((Path(__file__).parent / "samples").iterdir())
NEXT = 2
"""The first format that this taskwalk doesn't know."""
REFUSAL = rf"has format {NEXT}, and this taskwalk reads up to format {NEXT - 1}\. Upgrade taskwalk"


@pytest.fixture(params=RELEASES, ids=lambda release: release.name)
def release(request):
    return request.param


@pytest.fixture
def runs(release, tmp_path, monkeypatch):
    """The sample project is the working directory. Gives its runs' folders, by their samples."""
    shutil.copytree(release / "project", tmp_path, dirs_exist_ok=True)
    monkeypatch.chdir(tmp_path)
    folders = {}
    for sample in (release / "runs").iterdir():
        result = read_journal(sample / "journal.jsonl").result()
        workspace = "crashed" if sample.name == "killed" else "agent_workspace"
        folders[sample.name] = folder = shutil.copytree(sample, Path(workspace, result.run.id))
        # Pictures are no format of ours, so empty files stand in for them.
        items = (one for item in result.items for one in (item, *item.other_attempts))
        for path in (folder / name for item in items for name in files_of(item)):
            path.parent.mkdir(parents=True, exist_ok=True)
            path.touch()
    return folders


def command(*arguments):
    """Its exit status, and all that it said."""
    done = CliRunner().invoke(cli, list(map(str, arguments)))
    assert isinstance(done.exception, TaskwalkError | SystemExit | None), done.exception
    return done.exit_code, f"{done.output}{done.exception}"


def loaded(file):
    return json.loads(file.read_bytes())


def facts(value, place=""):
    """Every value with its place, so that added keys don't matter and lost ones do."""
    if isinstance(value, dict | list) and value:
        pairs = value.items() if isinstance(value, dict) else enumerate(value)
        return {fact for key, one in pairs for fact in facts(one, f"{place}/{key}")}
    return set() if place in ("/format", "/verdict/sentence") else {f"{place}: {value}"}


def everything():
    return {path: path.read_bytes() for path in Path().rglob("*") if path.is_file()}


def make_newer(file, which=0):
    """As a later taskwalk might write it: with its version, and with what this one can't parse."""
    old = file.read_text("utf-8")
    found = list(re.finditer(r'format"?[ :=]+(\d+)', old))[which]
    rest = old[found.end() :].replace('"items"', '"cases"').replace("parts:", "pieces:")
    file.write_text(f"{old[: found.start(1)]}{NEXT}{rest}", "utf-8")


def test_the_reports_are_made_again_from_a_journal_with_nothing_lost(runs):
    files = [runs["resumed"] / name for name in ("results.json", "history.json")]
    results, digest = map(loaded, files)

    assert command("report", runs["resumed"])[0] == 0

    assert facts(results) <= facts(loaded(files[0]))
    assert facts(digest | {"source": None}) <= facts(loaded(files[1]) | {"source": None})
    calls = sum(item["usage"]["model_calls"] for item in results["items"])
    assert loaded(files[0])["usage"]["model_calls"] == calls + 1, "and one for the scan"
    assert "Which voucher" in (runs["resumed"] / "4_ask/4_ask_report.html").read_text("utf-8")


def test_a_runs_files_keep_their_names(runs):
    assert command("report", folder := runs["resumed"])[0] == 0

    names = "index.html summary.md junit.xml results.xlsx 4_ask/4_ask_report.md"
    assert [name for name in names.split() if not (folder / name).is_file()] == []


def test_a_journal_keeps_how_its_run_was_asked_for(runs):
    for folder in runs.values():
        journal = folder / "journal.jsonl"
        first = json.loads(journal.read_bytes().partition(b"\n")[0])
        assert facts(first) <= facts(read_journal(journal).start.model_dump(mode="json"))


def test_shards_are_merged(runs):
    parts = [runs["shard-1"], runs["shard-2"]]
    ran = {i["id"]: i["outcome"] for one in parts for i in loaded(one / "results.json")["items"]}

    assert command("report", *parts, "--workspace", "merged")[0] == 0

    (merged,) = Path("merged").glob("*/results.json")
    assert {item["id"]: item["outcome"] for item in loaded(merged)["items"]} == ran


@pytest.mark.parametrize("kept", ["history.json", "results.json"])
def test_either_file_alone_is_history(runs, kept):
    for file in list(runs["resumed"].glob("*.json*")):
        if file.name != kept:
            file.unlink()

    history = history_of(read_digest(runs["shard-2"]), runs["shard-2"])

    assert (history.left_out, history.of("8_chain/1.txt").change) == ([], "still_failing")
    assert history.of("8_chain/1.txt").streak[0].same_steps


@pytest.mark.browser
def test_a_killed_run_is_resumed_with_no_model_on_what_the_model_left(runs):
    """It replays recordings, an accepted healing, lessons and a transcription."""
    cold = {
        item["id"]: item["outcome"] for item in loaded(runs["resumed"] / "results.json")["items"]
    }
    Path("recordings/3_reuse.txt.yaml").unlink()
    assert command("review", "--accept")[0] == 0

    run = Project(Path.cwd()).run("--resume", runs["killed"], env={"TASKWALK_EVALUATE": "off"})

    run.folder = runs["killed"]
    assert run.outcomes == cold, run.output
    replayed = ("2_learn.md", "3_reuse.txt", "4_ask.txt", "5_heal.txt")
    assert [run[name]["steps"][0]["how"] for name in replayed] == ["replay"] * 4
    assert len(run["3_reuse.txt"]["steps"][0]["reused"]) == 2
    # The one call is the transcription, which the run paid for before it was killed.
    assert (run.results["usage"]["model_calls"], run.results["run"]["outdated"]) == (1, [])
    assert not any(step["usage"]["model_calls"] for name in cold for step in run[name]["steps"])
    assert (run["setup.txt"]["attempt"], run["setup.txt"]["resumes"]) == (2, 1)


def test_what_a_model_left_is_written_again_with_nothing_lost(runs):
    for file in Path("recordings").rglob("*.yaml"):
        is_lesson = "_experience" in file.parts
        kind = Answers if file.name == answers.FILE else Lesson if is_lesson else Recording
        again = yaml.safe_load(text.write(store.get(file, kind), ""))
        assert facts(yaml.safe_load(file.read_bytes())) <= facts(again), file
    assert [one.answer for one in answers.load(Path("recordings"))] == ["SPRING"]


def test_the_settings_that_were_written_are_read(runs, release):
    shutil.copyfile(release / "configured.env", ".env")
    plan, project = plan_for(Request())
    settings = next(plan.items()).settings

    assert (str(project.models.named(settings)), settings.gate.tags) == (
        "compatible:sample",
        ("smoke",),
    )
    assert read_environment(Path.cwd())["OPENAI_API_KEY"] == "no-real-key"


def test_the_shells_history_is_read(release):
    lines = History(release / "history.txt").load_history_strings()

    assert list(lines) == ['Type "Mug" into the Item field']


@pytest.mark.parametrize(
    ("name", "which"),
    [("journal.jsonl", 0), ("journal.jsonl", 1), ("results.json", 0), ("history.json", 0)],
    ids=["journal", "resumed by a later one", "results", "history"],
)
def test_a_newer_run_is_refused(runs, name, which):
    make_newer(runs["resumed"] / name, which)
    before, folder = everything(), runs["resumed"]

    status, said = command("report", folder)
    assert status != 0 and re.search(f"{name} {REFUSAL}", said), said
    for options in (RunOptions(resume=folder), RunOptions(last_failed=True)):
        with pytest.raises(TaskwalkError, match=f"{name} {REFUSAL}"):
            run_request(Request(), folder.parent, options)

    assert everything() == before


@pytest.mark.parametrize("head", ['"run"', '"about"'])
@pytest.mark.parametrize("name", ["results.json", "history.json"])
def test_a_newer_run_is_named_by_the_history_and_is_not_pruned(runs, name, head):
    old, now = runs["resumed"], runs["shard-2"]
    for file in ("results.json", "history.json"):
        (old / file).write_bytes((old / file).read_bytes().replace(b'"run"', head.encode()))
    make_newer(old / name)
    (old / "index.html").touch()
    # The last whole run is spared in any case.
    later = shutil.copytree(runs["shard-1"], old.with_name("2999-01-01_00-00-00"))
    for file in later.glob("*.json*"):
        written = file.read_text("utf-8").replace(runs["shard-1"].name, later.name)
        written = re.sub(r'"started": ?"\d+', '"started":"2999', written)
        file.write_text(
            re.sub(r'"1/2"|"literal"(?=\s*\],\s*"keyword")', _emptied, written), "utf-8"
        )
    (runs["shard-1"] / "index.html").touch()
    before = {path: data for path, data in everything().items() if old in path.parents}

    (said,) = history_of(read_digest(now), now).left_out
    prune(later, 1)

    assert re.search(f"{old.name}/{name} {REFUSAL}", said)
    assert before.items() <= everything().items()
    assert not (runs["shard-1"] / "index.html").exists()


def _emptied(found):
    return '""' if found[0] == '"1/2"' else ""


@pytest.mark.parametrize(
    ("pattern", "arguments"),
    [
        ("recordings/2_learn.md.yaml", ["check"]),
        ("recordings/*.healed.yaml", ["review", "--accept"]),
        ("recordings/*.healed.yaml", ["review", "--reject"]),
        ("recordings/_scans/*.md", ["check"]),
        ("taskwalk.toml", ["check"]),
    ],
)
def test_a_newer_file_of_the_project_is_refused(runs, pattern, arguments):
    (file,) = Path().glob(pattern)
    make_newer(file)
    before = everything()

    status, said = command(*arguments)

    assert status != 0 and re.search(f"{file.name} {REFUSAL}", " ".join(said.split())), said
    assert everything() == before


def test_newer_lessons_and_answers_are_named_and_kept(runs):
    folder, said = Path("recordings"), []
    (answer,) = answers.load(folder)
    for file in (*(lessons := list(folder.glob("_experience/*/*"))), folder / answers.FILE):
        make_newer(file)
    before, shelf = everything(), Shelf(folder, said.append)

    assert list(shelf.named(shelf.names())) == []
    with pytest.raises(TaskwalkError, match=REFUSAL):
        answers.add(folder, answer, 20)

    assert [bool(re.search(REFUSAL, one)) for one in said] == [True] * len(lessons)
    assert everything() == before


def test_a_newer_history_of_the_shell_is_neither_read_nor_added_to(release, tmp_path):
    make_newer(file := shutil.copyfile(release / "history.txt", tmp_path / "history.txt"))
    before, history = file.read_bytes(), History(file)

    history.keep("Reload the page")

    assert (list(history.load_history_strings()), file.read_bytes()) == ([], before)
