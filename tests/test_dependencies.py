"""pyproject.toml asks for what the source imports, no more and no less."""

import ast
import re
import sys
import tomllib
from pathlib import Path

ROOT = Path(__file__).parents[1]
PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
MODULES = {
    "Appium-Python-Client": "appium",
    "gherkin-official": "gherkin",
    "pdfminer.six": "pdfminer",
    "pillow": "PIL",
    "python-dotenv": "dotenv",
    "python-xlib": "Xlib",
    "PyYAML": "yaml",
}
"""Where a library is not imported by its own name."""
FOR_UVICORN = {"websockets"}
USED_IF_THERE = {"uiautomator2"}


def modules_of(requirements):
    names = (re.match(r"[\w.-]+", one)[0] for one in requirements)
    return {MODULES.get(name, name.lower().replace("-", "_")) for name in names}


def imported():
    for file in (ROOT / "runner").rglob("*.py"):
        for node in ast.walk(ast.parse(file.read_bytes())):
            if isinstance(node, ast.Import):
                yield from (one.name.partition(".")[0] for one in node.names)
            elif isinstance(node, ast.ImportFrom) and not node.level:
                yield node.module.partition(".")[0]


def test_what_is_imported_is_what_is_required():
    extras = (each for name, each in PROJECT["optional-dependencies"].items() if name != "dev")
    required = modules_of(PROJECT["dependencies"]).union(*map(modules_of, extras))

    assert set(imported()) - sys.stdlib_module_names - USED_IF_THERE == required - FOR_UVICORN
