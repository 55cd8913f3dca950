import pytest

from taskwalk.authoring.saving import Exists, as_steps, save_task
from taskwalk.errors import UsageError
from taskwalk.plan.build import build_plan
from taskwalk.plan.model import Step
from taskwalk.secrets import Secrets

STEPS = as_steps(['Click "Save"', '"Saved" is shown', '"Draft" is not shown', "Go back"])


def save(project, name="Save a note", steps=STEPS, secrets=None, **more):
    return save_task(project.folder / "tasks", name, steps, secrets=secrets or Secrets({}), **more)


def read(project):
    [task] = build_plan([], project=project.folder, environ={}).items()
    assert (task.kind, task.problem, task.skip) == ("task", "", "")
    return task


def sentences(steps):
    return [line for one in steps for line in f"{one.action}\n{one.expected}".split("\n") if line]


def test_a_task_is_saved_as_plain_markdown(project):
    path = save(project, front_matter={"url": "https://shop.test/#a: b"})

    assert path.name == "save_a_note.md"
    assert '# Save a note\n\n1. Click "Save"\n   Expected: "Saved" is shown\n' in path.read_text()
    assert read(project).settings.url == "https://shop.test/#a: b"
    assert sentences(read(project).steps) == sentences(STEPS)


@pytest.mark.parametrize(
    "text",
    [
        'Type "*a* _b_ <b>c</b> `d` [e](f) \\* &amp; | # ""g""" into Note',
        'Type "two  spaces\u00a0and\ta tab" into Note',
        'Type "<!-- x -->" into Note',
        'Type "~~gone~~" into Note',
        "Click **Save**",
        "# Steps",
        'Type "你好 🌿" into Note',
    ],
)
def test_text_stays_text(project, text):
    steps = [Step(text, '"Done" is shown'), Step("Go back")]

    save(project, steps=steps)

    assert sentences(read(project).steps) == sentences(steps)


@pytest.mark.parametrize(
    "name", ["../../up", "setup", "Tear-down", "README", "con", "_x", "a/b\\c:d", "结账", "x" * 999]
)
def test_any_name_gives_a_task_in_that_folder(project, name):
    path = save(project, name)

    assert path.parent == project.folder / "tasks"
    assert read(project).file == path
    assert list(path.parent.iterdir()) == [path]


def test_a_file_is_replaced_only_when_that_is_asked_for(project):
    project.write({"Save_A_Note.md": "1. Go forward"})

    with pytest.raises(Exists):
        save(project)
    assert sentences(read(project).steps) == ["Go forward"]
    save(project, overwrite=True)
    assert sentences(read(project).steps) == sentences(STEPS)


def test_no_secret_is_written(project):
    secrets = Secrets({})
    secrets.give("PIN", "tulip-77")

    with pytest.raises(UsageError, match="secret"):
        save(project, steps=[Step('Type "tulip-77" into PIN')], secrets=secrets)
    save(project, steps=[Step('Type "${secret:PIN}" into PIN')], secrets=secrets)
