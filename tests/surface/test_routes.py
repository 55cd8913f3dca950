"""What clients rely on: the OpenAPI document, which is published as docs/reference/openapi.json."""

import json
import os
from pathlib import Path

import pytest

from surface.pins import ROOT, has_grown
from taskwalk.server.app import create_app
from taskwalk.server.service import Service

PUBLISHED = ROOT / "docs/reference/openapi.json"
LIMITS = ("minimum", "maximum", "minLength", "maxLength", "minItems", "maxItems", "pattern")


@pytest.fixture(scope="module")
def document(tmp_path_factory):
    return create_app(Service(tmp_path_factory.mktemp("served"), Path("runs"))).openapi()


def facts_of(document):
    """What it means, whichever way a version of FastAPI or pydantic has put it."""

    def shape(schema, place, is_sent):
        kinds = []
        for one in schema.get("anyOf", [schema]):
            if "$ref" in one:
                kinds.append(name := one["$ref"].rpartition("/")[2])
                one = document["components"]["schemas"][name]
            values = one.get("enum", [one["const"]] if "const" in one else [])
            limits = {key: one[key] for key in LIMITS if key in one}
            kinds.append(" or ".join(map(repr, sorted(values))) or one.get("type", "anything"))
            kinds += (f"{k}={v if k == 'pattern' else int(v)}" for k, v in limits.items())
            needed = sorted(one.get("required", ()))
            if is_sent and "properties" in one:
                yield f"{place} needs {', '.join(needed) or 'nothing'}"
            for key, inner in one.get("properties", {}).items():
                yield from shape(inner, f"{place}.{key}", is_sent)
                if key in needed and not is_sent:
                    yield f"{place}.{key} is always there"
            if one.get("additionalProperties") is False:
                kinds.append("closed")
            for key, mark in (("items", "[]"), ("additionalProperties", ".*")):
                if isinstance(one.get(key), dict) and one[key]:
                    yield from shape(one[key], place + mark, is_sent)
        if is_sent and schema.get("default") is not None:
            kinds.append(f"default={schema['default']}")
        yield f"{place}: {', '.join(kinds)}"

    for path, methods in document["paths"].items():
        for method, operation in methods.items():
            route, parameters = f"{method.upper()} {path}", operation.get("parameters", ())
            needed = sorted(one["name"] for one in parameters if one.get("required"))
            needed += ["a body"] * operation.get("requestBody", {}).get("required", False)
            yield f"{route} is called {operation['operationId']}, and needs {needed}"
            for one in parameters:
                yield from shape(one["schema"], f"{route} takes {one['in']}.{one['name']}", True)
            for kind, body in operation.get("requestBody", {}).get("content", {}).items():
                yield from shape(body["schema"], f"{route} takes {kind}", True)
            for status, answer in operation["responses"].items():
                for kind, body in answer["content"].items():
                    yield from shape(body["schema"], f"{route} gives {status} {kind}", False)


def descriptions(document):
    routes = (one for methods in document["paths"].values() for one in methods.values())
    return [document["info"]["description"], *(one.get("description") for one in routes)]


def test_the_published_document_is_the_servers(document):
    published = json.loads(PUBLISHED.read_bytes()) if PUBLISHED.exists() else {"paths": {}}

    has_grown(PUBLISHED, list(facts_of(published)), list(facts_of(document)))
    if os.environ.get("UPDATE_SURFACE"):
        text = json.dumps(published := document, indent=2)
        PUBLISHED.write_text(f"{text}\n", "utf-8", newline="\n")

    assert descriptions(published) == descriptions(document), "Run this with UPDATE_SURFACE=1."
