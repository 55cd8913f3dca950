"""Variables in the settings that guard a task, and values that must stay hidden."""

import io

import docx
import pytest

STEP = 'Click "Go"'
GUARDS = """---
never: ["${bad}"]
dismiss: ["${bad}"]
allow: ["*.${bad}"]
rewrite_urls: {"a.${bad}": "b.${bad}"}
mask: ["${bad}", "${secret:PIN}"]
---
"""


def word(*paragraphs):
    document = docx.Document()
    for text in paragraphs:
        document.add_paragraph(text)
    document.save(stream := io.BytesIO())
    return stream.getvalue()


def test_guards_take_the_tasks_own_variables(items):
    (task,) = items({"rules.md": GUARDS, "a.md": f"---\nvars: {{BAD: x}}\n---\n{STEP}"}).values()
    settings = task.settings
    assert (settings.never, settings.dismiss, settings.allow) == (("x",), ("x",), ("*.x",))
    assert (settings.rewrite_urls, settings.mask) == ({"a.x": "b.x"}, ("x", "${secret:PIN}"))


@pytest.mark.parametrize(
    ("value", "why"), [("${bad}", "is not defined"), ("${secret:X}", "can't hold the secret")]
)
def test_a_guard_that_would_guard_nothing_is_a_problem(read, value, why):
    assert why in read("a.md", f'---\nnever: ["{value}"]\n---\n{STEP}').problem


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.md", '---\nmask: [hunter2]\n---\n- Type "hunter2" into A\n## Steps\n- Pay'),
        ("a.md", '---\nvars: {p: hunter2}\nmask: "${p}"\ntimeout: soon\n---\n- Pay'),
        ("a.json", '[{"mask": "hunter2", "steps": [["Pay"]]}]'),
        ("a.json", '{"steps": ["Pay"],, "mask": ["hunter2"], "name": "A"}'),
        ("a.json", '{\n "mask": [\n  "hunter2",\n ],\n "steps": ["Pay"]\n}'),
        ("a.yaml", "mask:\n- hunter2\nsteps:\n  - a: b: c"),
        ("a.yaml", 'vars: {p: hunter2}\nmask: "${p}"\nsteps: [Pay'),
        ("a.md", "---\nmask: [hunter2\ntimeout: 5\n---\n- Pay"),
        ("a.md", "---\nmask: hunter2\n\n# Never closed"),
        ("a.feature", "---\nmask: hunter2\n---\nFeature: A\n  | b |\n  Scenario:\n  | c |"),
        ("a.docx", word("---", "mask: hunter2", "---", 'Type "hunter2" into A', "Steps:", "Pay")),
    ],
    ids=lambda value: value if len(value) < 10 else "",
)
def test_a_refused_file_keeps_its_mask(read, name, text):
    task = read(name, text)
    assert task.problem
    assert task.settings.mask == ("hunter2",)


def test_a_masked_id_gives_way_to_the_cases_position(items):
    tree = {"rules.md": "---\nmask: hunter2\n---", "a.csv": "ID,Step\nA,Pay\nx-Hunter2,Pay"}
    assert [(id, task.case) for id, task in items(tree).items()] == [
        ("a.csv#A", "A"),
        ("a.csv#2", "2"),
    ]
