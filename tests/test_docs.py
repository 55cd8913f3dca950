"""The docs hold together, and what they show works.

The reference parts are made from the code. UPDATE_DOCS=1 writes them again.
"""

import json
import os
import re
import shlex
import shutil
from functools import cache
from itertools import pairwise
from pathlib import Path

import click
import pytest
from click.testing import CliRunner
from markdown_it import MarkdownIt

from taskwalk.authoring import history
from taskwalk.authoring.shell import COMMANDS
from taskwalk.cli import cli
from taskwalk.cli.aliases import ALIASES, rewrite
from taskwalk.language.action_forms import ACTION_FORMS
from taskwalk.language.check_forms import CHECK_FORMS
from taskwalk.language.grammar import parse
from taskwalk.plan.layers import TOML_FORMAT, project_layers
from taskwalk.platforms import PLATFORMS
from taskwalk.providers import PROVIDERS
from taskwalk.recordings import model as stored
from taskwalk.recordings import transcriptions
from taskwalk.results import model as results

ROOT = Path(__file__).parents[1]
DOCS, README = ROOT / "docs", ROOT / "README.md"
REFERENCE = DOCS / "reference"
PAGES = [README, *sorted(DOCS.rglob("*.md"))]


def name_of(page):
    return page.relative_to(ROOT).as_posix()


each_page = pytest.mark.parametrize("page", PAGES, ids=name_of)


@cache
def blocks(page):
    return MarkdownIt().enable("table").parse(page.read_text("utf-8"))


def inline(tokens):
    return [child for token in tokens for child in token.children or ()]


def spans(tokens):
    return [one.content for one in inline(tokens) if one.type == "code_inline"]


def fences(page, *languages):
    return [one.content for one in blocks(page) if one.type == "fence" and one.info in languages]


def links(page):
    """Each as the file and the anchor that it leads to."""
    addresses = (one.attrs.get("href") or one.attrs.get("src") for one in inline(blocks(page)))
    parts = (one.partition("#") for one in addresses if one and not one.startswith("http"))
    return [((page.parent / file).resolve() if file else page, anchor) for file, _, anchor in parts]


def anchors(page):
    titles = (text.content for one, text in pairwise(blocks(page)) if one.type == "heading_open")
    return [re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-") for title in titles]


def rows(page, heading):
    """The cells of the first table below a heading, without its header."""
    below = page.read_text("utf-8").partition(f"# {heading}\n")[2]
    lines = re.search(r"(?m)(?:^\|.*\n)+", below)[0].splitlines()[2:]
    return [[cell.strip() for cell in line.split("|")[1:-1]] for line in lines]


def column(page, heading, number):
    return [code for row in rows(page, heading) for code in re.findall("`(.+?)`", row[number])]


def table(forms):
    kinds = {}
    for form in forms:
        kinds.setdefault(form.kind, []).extend(f"`{example}`" for example in form.examples)
    rows = (f"| {kind} | {'<br>'.join(examples)} |" for kind, examples in kinds.items())
    return "\n".join(["| Kind | Examples |", "|---|---|", *rows])


def commands():
    top = click.Context(cli, info_name="taskwalk", terminal_width=96)
    return "\n\n".join(
        f"## {name}\n\n```\n{command.get_help(click.Context(command, top, name))}\n```"
        for name, command in cli.commands.items()
    )


@pytest.mark.parametrize(
    ("page", "part", "text"),
    [
        ("sentences.md", "actions", table(ACTION_FORMS)),
        ("sentences.md", "checks", table(CHECK_FORMS)),
        ("commands.md", "commands", commands()),
    ],
    ids=["actions", "checks", "commands"],
)
def test_a_reference_says_what_the_code_does(page, part, text):
    path = REFERENCE / page
    written = path.read_text("utf-8")
    made = re.sub(
        rf"(?s)(<!-- {part} -->\n).*?(<!-- end -->)", lambda m: f"{m[1]}{text}\n{m[2]}", written
    )
    if os.environ.get("UPDATE_DOCS"):
        path.write_text(written := made, "utf-8", newline="\n")

    assert f"<!-- {part} -->\n{text}\n<!-- end -->" in written


def test_no_command_or_flag_is_hidden_from_the_reference():
    every = [one for command in cli.commands.values() for one in (command, *command.params)]

    assert [one.name for one in every if getattr(one, "hidden", False)] == []


@each_page
def test_every_link_leads_to_one_place(page):
    for file, anchor in links(page):
        assert file.exists(), file
        assert not anchor or anchors(file).count(anchor) == 1, f"{file.name}#{anchor}"


def test_every_page_is_in_its_index():
    for index, folder in ((README, DOCS), (REFERENCE / "README.md", REFERENCE)):
        listed = {index, *(file for file, _ in links(index))}
        assert set(folder.glob("*.md")) - listed == set()


@each_page
def test_a_page_is_whole(page):
    tokens, lines = blocks(page), page.read_text("utf-8").splitlines()

    assert [one.tag for one in tokens if one.nesting == 1][:2] == ["h1", "p"]
    assert tokens[-1].type != "heading_close"
    for token in tokens:
        own = lines[slice(*token.map or (0, 0))]
        if token.type == "fence":
            # One that is left open runs to the page's end, or takes in the next one's start.
            assert [line.strip() for line in own[1:] if "```" in line] == ["```"], own[0]
        if token.type == "table_open":
            assert len({len(re.findall(r"(?<!\\)\|", line)) for line in own}) == 1, own[0]


@each_page
def test_the_files_that_a_page_names_exist(page):
    ours = r"(?:runner|tests|benchmarks|tasks/demo|tasks/desktop)/[\w/.]*"
    named = [one for one in spans(blocks(page)) if re.fullmatch(ours, one)]

    assert [one for one in named if not (ROOT / one).exists()] == []


def test_the_modules_that_the_architecture_names_exist():
    package = ROOT / "runner/taskwalk"
    paths = [f"/{one.as_posix()}{'/' * one.is_dir()}" for one in (package, *package.rglob("*"))]
    code = spans(blocks(DOCS / "architecture.md"))
    named = [one for one in code if re.fullmatch(r"[\w/]+(?:/|\.py|\.js)", one)]

    assert len(named) > 30
    assert [one for one in named if not any(path.endswith(f"/{one}") for path in paths)] == []


def test_the_pages_that_the_source_names_exist():
    files = (
        one for top in ("runner", "tests", "benchmarks") for one in (ROOT / top).rglob("*.p[yo]")
    )
    named = {
        page for one in files for page in re.findall(r"docs/[\w/-]+\.md", one.read_text("utf-8"))
    }

    assert named
    assert [page for page in named if not (ROOT / page).exists()] == []


def command_lines():
    for page in PAGES:
        code = fences(page, "", "sh", "yaml", "groovy") if page.name != "commands.md" else []
        for text in code + spans(blocks(page)):
            start = r"(?:^|\$ |&& |\| |run: |- |sh '|\.lock |=\S+ )"
            yield from re.findall(rf"(?m){start}taskwalk ([^#&|<>\n]*?)(?:' +//|[#&|<>]|$)", text)


@pytest.mark.parametrize("line", sorted({line.strip() for line in command_lines()}))
def test_a_command_line_uses_a_real_command_and_its_flags(line):
    words = shlex.split(line)
    assert words[0] in cli.commands or words[0].startswith("-")
    name, *arguments = rewrite(words, cli.commands).arguments
    command = cli.commands[name]
    own = {flag for one in command.get_params(click.Context(command)) for flag in one.opts}

    assert {one for one in arguments if re.match("--?[a-z]", one)} <= own


@each_page
def test_a_flag_that_a_page_names_exists(page):
    ours = {
        flag for command in cli.commands.values() for one in command.params for flag in one.opts
    }
    ours |= {"--help", *(flag for alias in ALIASES for flag in alias.flags)}
    of_other_programs = {"--own", "--set", "--idle-timeout", "--lifetime"}
    of_other_programs |= {"--force-renderer-accessibility"}
    if page.name == "benchmarks.md":
        scripts = "".join(one.read_text("utf-8") for one in (ROOT / "benchmarks").glob("*.py"))
        of_other_programs |= set(re.findall(r'"(--[a-z-]+)"', scripts))
    named = {one.split()[0] for one in spans(blocks(page)) if re.match("--[a-z]", one)}

    assert named - ours - of_other_programs == set()


def test_the_lists_of_shell_commands_platforms_providers_and_routes_are_complete():
    paths = json.loads((REFERENCE / "openapi.json").read_text("utf-8"))["paths"]
    routes = [f"{verb.upper()} {path}" for path, verbs in paths.items() for verb in verbs]

    def unnamed(routes):
        return sorted(re.sub(r"\{\w+\}", "{}", route) for route in routes)

    assert column(REFERENCE / "authoring.md", "The shell", 0) == list(COMMANDS)
    assert column(DOCS / "platforms.md", "Platforms", 0) == list(PLATFORMS)
    assert column(DOCS / "models.md", "Setting one up", 0) == list(PROVIDERS)
    assert column(REFERENCE / "providers.md", "Model providers", 0) == list(PROVIDERS)
    assert unnamed(column(REFERENCE / "server.md", "Routes", 0)) == unnamed(routes)


def test_each_stored_format_is_listed_with_its_version():
    listed = {
        row[0].split("`")[1]: row[2:]
        for row in rows(REFERENCE / "compatibility.md", "Stored formats")
    }

    assert {file: int(version) for file, (version, _) in listed.items()} == {
        "RUN/results.json": results.FORMAT,
        "RUN/journal.jsonl": results.FORMAT,
        "RUN/history.json": results.FORMAT,
        "recordings/TASK.yaml": stored.Recording.FORMAT,
        "recordings/TASK.healed.yaml": stored.Recording.FORMAT,
        "recordings/_experience/APP/*.yaml": stored.Lesson.FORMAT,
        "recordings/_answers.yaml": stored.Answers.FORMAT,
        "recordings/_scans/*.md": transcriptions.FORMAT,
        ".sessions/history.txt": history.FORMAT,
        "taskwalk.toml": TOML_FORMAT,
    }
    assert all(f" {version}`" in stated for version, stated in listed.values())


SENTENCES = REFERENCE / "sentences.md"


@pytest.mark.parametrize(
    "sentence",
    [
        *column(DOCS / "sentences.md", "The common ones", 1),
        *column(SENTENCES, "Several in one", 0),
        *(f'{name} shows "x"' for name in column(SENTENCES, "Naming a control", 1)),
        *column(REFERENCE / "authoring.md", "What is recorded", 1),
        *column(REFERENCE / "ocr.md", "Recorded points", 1)[:-1],
        *fences(REFERENCE / "phones.md", "text")[0].splitlines(),
    ],
)
def test_a_sentence_that_is_shown_as_literal_is_so(sentence):
    assert parse(sentence)


@pytest.mark.parametrize("sentence", column(SENTENCES, "What is not literal", 0))
def test_a_sentence_that_is_shown_as_not_literal_is_not(sentence):
    assert parse(sentence) is None


@pytest.mark.parametrize("text", [text for page in PAGES for text in fences(page, "toml")])
def test_an_example_of_settings_is_accepted(text, tmp_path):
    (tmp_path / "taskwalk.toml").write_text(text, "utf-8")

    assert not project_layers(tmp_path, {}, {}).warnings


def example_files(page):
    """Each is a block of code, below a line that ends with its path and a colon."""
    pattern = r"(?s)`((?:tasks|helpers)/[\w/.]+)`:\n\n```\w+\n(.*?)```"
    return {f"/{path}": text for path, text in re.findall(pattern, page.read_text("utf-8"))}


@pytest.fixture
def check(project, monkeypatch):
    shutil.copytree(ROOT / "tasks/demo/_site", project.folder / "tasks/demo/_site")
    monkeypatch.chdir(project.folder)

    def check(files, *flags):
        project.write(files)
        done = CliRunner().invoke(cli, ["check", *flags])
        assert done.exit_code == 0, done.output
        return done.stdout

    return check


@pytest.mark.parametrize(
    ("page", "for_model"),
    [
        (README, []),
        (DOCS / "writing-tasks.md", []),
        (DOCS / "files.md", ["The list looks tidy"]),
        (DOCS / "tools.md", []),
        (DOCS / "platforms.md", []),
        (DOCS / "other-tools.md", []),
    ],
    ids=lambda one: getattr(one, "name", ""),
)
def test_the_example_tasks_are_read_as_literal(page, for_model, check):
    plan = json.loads(check(example_files(page), "--json"))
    steps = [step for item in plan["items"] for step in item["steps"]]

    assert any(step["expected"] for step in steps)
    assert [sentence for step in steps for sentence in step["for_model"]] == for_model
    assert plan["problems"] + plan["warnings"] == []


def test_check_prints_what_its_page_shows(check):
    page = DOCS / "files.md"

    assert fences(page, "text")[0] in check(example_files(page))


@pytest.mark.browser
def test_the_folder_in_writing_tasks_passes_on_the_demo(project):
    shutil.copytree(ROOT / "tasks/demo/_site", project.folder / "tasks/demo/_site")

    run = project.write(example_files(DOCS / "writing-tasks.md")).run("run", "tasks/notes")

    assert run.outcomes == {"notes/setup.md": "passed", "notes/add.md": "passed"}, run.output
    assert run["notes/add.md"]["verified"]
