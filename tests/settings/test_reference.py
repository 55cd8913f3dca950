"""Settings are public for good, and their reference is made from the code.

UPDATE_DOCS=1 writes docs/reference/settings.md again. A new setting is added to
released.txt by hand.
"""

import ast
import inspect
import os
import re
from itertools import pairwise
from pathlib import Path

import pytest

from taskwalk.agent.providers import PROVIDERS, endpoint_for
from taskwalk.errors import UsageError
from taskwalk.plan.layer import ACCUMULATING
from taskwalk.plan.layers import project_layers, project_settings, read_env_file
from taskwalk.settings import Settings

ROOT = Path(__file__).parents[2]
REFERENCE = ROOT / "docs" / "reference"
PAGES = {
    "Tasks": ["../writing-tasks.md", "../files.md", "tables.md"],
    "The screen": ["../platforms.md", "ocr.md"],
    "Waiting": ["verdicts.md"],
    "Guards": ["running.md", "agent.md"],
    "Runs": ["running.md"],
    "Reports": ["reports.md", "languages.md"],
    "Models": ["../models.md", "providers.md"],
    "Recordings": ["recordings.md"],
    "The browser": ["browser.md"],
    "The desktop": ["desktop.md"],
    "Phones": ["phones.md"],
    "Experience": ["recordings.md"],
    "The evaluator": ["agent.md"],
    "Prompts": ["prompts.md"],
    "Control filters": ["prompts.md"],
    "The server": ["server.md"],
}
SCHEMAS = Settings.model_json_schema()["properties"]
DEFAULTS = Settings().model_dump(mode="json", warnings=False)


def meanings(topic):
    """The line of text below each setting."""
    (source,) = ast.parse(inspect.getsource(topic)).body
    return {
        line.target.id: below.value.value
        for line, below in pairwise(source.body)
        if isinstance(line, ast.AnnAssign) and isinstance(below, ast.Expr)
    }


def takes(key):
    schema = SCHEMAS[key].get("anyOf", [SCHEMAS[key]])[0]
    kind = schema.get("type", "object")
    if "enum" in schema:
        return ", ".join(f"`{choice}`" for choice in schema["enum"])
    if kind in ("number", "integer"):
        name = "number" if kind == "number" else "whole number"
        if "exclusiveMinimum" in schema:
            return f"{name} above {schema['exclusiveMinimum']:g}"
        most = f" to {schema['maximum']:g}" if "maximum" in schema else ""
        return f"{name} from {schema['minimum']:g}{most}"
    if kind == "array":
        return "list that adds up" if key in ACCUMULATING else "list"
    return {"string": "text", "boolean": "`true`, `false`", "object": "map"}[kind]


def default(key):
    value = DEFAULTS[key]
    if isinstance(value, dict):
        value = {name: item for name, item in value.items() if item}
    if value in (None, [], {}):
        return ""
    if isinstance(value, list):
        return f"`[{', '.join(value)}]`"
    if isinstance(value, bool):
        return f"`{str(value).lower()}`"
    return f"`{value}`" if isinstance(value, str) else f"`{value:g}`"


def reference():
    parts = []
    for topic in Settings.__bases__:
        pages = {page: (REFERENCE / page).read_text("utf-8") for page in PAGES[topic.__doc__]}
        links = (f"[{text.splitlines()[0].lstrip('# ')}]({page})" for page, text in pages.items())
        parts += [f"### {topic.__doc__}", "", f"See {' · '.join(links)}.", ""]
        parts += ["| Setting | Takes | Default | Means |", "|---|---|---|---|"]
        parts += [
            f"| `{k}` | {takes(k)} | {default(k)} | {v} |" for k, v in meanings(topic).items()
        ]
        parts.append("")
    return "\n".join(parts)


def test_every_setting_has_one_topic_and_one_line():
    lines = [pair for topic in Settings.__bases__ for pair in meanings(topic).items()]
    assert sorted(key for key, _ in lines) == sorted(Settings.model_fields)
    assert [key for key, line in lines if "\n" in line or "|" in line] == []


def test_the_reference_says_what_the_code_does():
    path, text = REFERENCE / "settings.md", reference()
    if os.environ.get("UPDATE_DOCS"):
        part = r"(?s)(<!-- settings -->\n).*?(<!-- end -->)"
        made = re.sub(part, lambda m: f"{m[1]}{text}{m[2]}", path.read_text("utf-8"))
        path.write_text(made, "utf-8", newline="\n")
    assert f"<!-- settings -->\n{text}<!-- end -->" in path.read_text("utf-8")


def test_released_settings_keep_their_names_types_and_defaults():
    released = (Path(__file__).parent / "released.txt").read_text("utf-8").splitlines()
    now = (f"{key} | {takes(key)} | {default(key)}".replace("`", "").strip() for key in SCHEMAS)
    assert sorted(now) == released


@pytest.mark.parametrize("seconds", ["0.5", "2"])
def test_settle_refuses_what_was_meant_as_seconds(tmp_path, seconds):
    with pytest.raises(UsageError, match='"settle" must be milliseconds'):
        project_settings(tmp_path, {"settle": seconds}, {})


def test_the_env_template_sets_nothing_and_has_a_working_block_for_each_provider(tmp_path):
    template = ROOT / ".env.template"
    assert read_env_file(template, template.name) == {}
    providers = []
    for block in template.read_text("utf-8").split("\n\n"):
        environ = {k: v or "x" for k, v in re.findall(r"(?m)^# (\w+)=(.*)", block)}
        assert not project_layers(tmp_path, {}, environ).warnings
        if model := project_settings(tmp_path, {}, environ).model:
            endpoint = endpoint_for(model, environ)
            own = endpoint.provider
            assert environ.keys() <= {"TASKWALK_MODEL", own.key_variable, own.address_variable}
            assert own.default_model in ("", endpoint.model)
            providers.append(endpoint.provider_name)
    assert providers == list(PROVIDERS)
