"""Makes the JSON Schema of results.json from the models, with their docstrings as descriptions."""

import ast
import inspect
import json
from itertools import pairwise
from pathlib import Path

from jsonschema import Draft202012Validator

from taskwalk.results import model

PUBLISHED = Path(__file__).parents[2] / "docs" / "reference" / "results.schema.json"
ADDED = set()
"""The keys that came after their format's first release, as (type, key). Older files lack them."""


def schema():
    made = model.RunResult.model_json_schema(mode="serialization")
    described = _docstrings()
    for name, one in {"RunResult": made, **made["$defs"]}.items():
        one["required"] = [key for key in one["properties"] if (name, key) not in ADDED]
        for key, field in one["properties"].items():
            for noise in ("title", "default", "readOnly"):
                field.pop(noise, None)
            field["description"] = field.get("description") or described[name, key]
    top = made["properties"]
    top["format"]["const"] = model.FORMAT
    top["verdict"] |= top["verdict"].pop("anyOf")[0]  # It is None only while the run goes on.
    top["counts"] = {
        "type": "object",
        "description": top["counts"]["description"],
        "properties": {outcome: {"type": "integer"} for outcome in model.OUTCOMES},
        "required": list(model.OUTCOMES),
    }
    made["title"], types = "taskwalk's results.json", made.pop("$defs")
    return {"$schema": "https://json-schema.org/draft/2020-12/schema", **made, "$defs": types}


def problems(results):
    validator = Draft202012Validator(json.loads(PUBLISHED.read_bytes()))
    return [f"{one.json_path}: {one.message}" for one in validator.iter_errors(results)]


def _docstrings():
    classes = (n for n in ast.parse(inspect.getsource(model)).body if isinstance(n, ast.ClassDef))
    return {
        (one.name, field.target.id): text.value.value
        for one in classes
        for field, text in pairwise(one.body)
        if isinstance(field, ast.AnnAssign) and isinstance(text, ast.Expr)
    }
