"""The published JSON Schema of results.json. UPDATE_DOCS=1 writes it again."""

import json
import os
from pathlib import Path

import pytest
from jsonschema import Draft202012Validator

from formats.results_schema import PUBLISHED, problems, schema

SAMPLES = sorted(Path(__file__).parent.glob("samples/*/runs/*/results.json"))
UNUSED = {
    "RunInfo": {"missing_shards", "interrupted"},
    "Selection": {"paths", "keyword", "last_failed", "posted"},
    "StepResult": {"log"},
    "Reuse": {"demonstration"},
}
"""The keys that no sample fills."""


def test_the_published_schema_is_that_of_the_models():
    Draft202012Validator.check_schema(made := schema())
    if os.environ.get("UPDATE_DOCS"):
        PUBLISHED.write_text(json.dumps(made, indent=2) + "\n", "utf-8", newline="\n")

    assert json.loads(PUBLISHED.read_bytes()) == made


@pytest.mark.parametrize("file", SAMPLES, ids=lambda file: f"{file.parts[-4]} {file.parts[-2]}")
def test_what_each_release_wrote_is_valid(file):
    assert problems(json.loads(file.read_bytes())) == []


def test_a_key_may_be_added_but_none_lost_or_changed():
    results = json.loads(SAMPLES[0].read_bytes())
    item = results["items"][0]
    for one in (results, results["run"], results["counts"], item, item["steps"][0]):
        one["added"] = 1
    assert problems(results) == []

    del item["verified"]
    item["steps"][0]["outcome"], results["format"] = "fine", 99

    assert len(problems(results)) == 3


def test_the_samples_fill_nearly_every_key():
    made, filled = schema(), set()

    def visit(value, kind):
        for one in kind.get("anyOf", ()):
            visit(value, one)
        for one in value if isinstance(value, list) and "items" in kind else ():
            visit(one, kind["items"])
        if isinstance(value, dict) and (name := kind.get("$ref", "").rpartition("/")[2]):
            filled.update((name, key) for key in value if value[key])
            for key, field in made["$defs"][name]["properties"].items():
                visit(value.get(key), field)

    for results in (json.loads(file.read_bytes()) for file in SAMPLES):
        for key, field in made["properties"].items():
            visit(results[key], field)

    keys = {(name, key) for name, kind in made["$defs"].items() for key in kind["properties"]}
    assert keys - filled <= {(name, key) for name in UNUSED for key in UNUSED[name]}
