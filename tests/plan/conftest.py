"""Builds plans from small projects that a test writes."""

from pathlib import Path

import pytest

from taskwalk.plan import tasks
from taskwalk.plan.build import build_plan


@pytest.fixture(autouse=True)
def faults_raise():
    """A run turns a reader's own fault into its file's problem, which would hide it from tests."""

    def again(error):
        raise error

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(tasks, "_own_fault", again)
        yield patch


@pytest.fixture
def write(tmp_path):
    def write_files(files):
        for name, content in files.items():
            path = tmp_path / name
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(content if isinstance(content, bytes) else content.encode())

    return write_files


@pytest.fixture
def plan(tmp_path, write):
    """Writes the files under tasks/ (`../` reaches the project), and plans the paths."""

    def make(files, *paths, environ=None, **options):
        write({f"tasks/{name}": content for name, content in files.items()})
        paths = [Path(path) for path in paths]
        return build_plan(paths, project=tmp_path, environ=environ or {}, **options)

    return make


@pytest.fixture
def items(plan):
    """As `plan`, giving the items by id, in order."""
    return lambda *given, **options: {task.id: task for task in plan(*given, **options).items()}


@pytest.fixture
def read(items):
    """The only task of one file."""

    def one(name, content):
        (task,) = items({name: content}, f"tasks/{name}").values()
        return task

    return one


@pytest.fixture
def steps(read):
    """One readable file's actions and expected results."""

    def pairs(name, content):
        task = read(name, content)
        assert not task.problem
        return [(step.action, step.expected) for step in task.steps]

    return pairs
