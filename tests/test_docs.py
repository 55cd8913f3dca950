"""The reference parts of the docs are made from the code. UPDATE_DOCS=1 writes them again."""

import os
import re
from pathlib import Path

import click
import pytest

from taskwalk.cli import cli
from taskwalk.language.action_forms import ACTION_FORMS
from taskwalk.language.check_forms import CHECK_FORMS

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]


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
    path = ROOT / "docs" / "reference" / page
    written = path.read_text("utf-8")
    made = re.sub(
        rf"(?s)(<!-- {part} -->\n).*?(<!-- end -->)", lambda m: f"{m[1]}{text}\n{m[2]}", written
    )
    if os.environ.get("UPDATE_DOCS"):
        path.write_text(written := made, "utf-8")

    assert text in written


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_every_link_leads_somewhere(page):
    for link, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        target = page.parent / link if link else page
        assert target.exists(), link
        if anchor:
            headings = re.findall(r"(?m)^#+ (.*)", target.read_text("utf-8").lower())
            assert anchor in [re.sub(r"[^\w -]", "", one).replace(" ", "-") for one in headings]
