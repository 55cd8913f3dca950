from contextlib import chdir, closing

import pytest
from click.testing import CliRunner

from agent.model_servers import ModelServer
from agent.paper_shop import Shop
from projects import Project, Run
from taskwalk.cli import cli
from taskwalk.screens import Drivers


class NearbyProject(Project):
    """Runs the command in this process, which has the SDKs and a browser ready."""

    def run(self, *arguments, env=None):
        with chdir(self.folder):
            done = CliRunner().invoke(cli, arguments, env=env, catch_exceptions=False)
        runs = sorted((self.folder / "agent_workspace").glob("*"))
        return Run(done.exit_code, done.output, runs[-1] if runs else None)


@pytest.fixture(scope="module")
def shared_drivers():
    with closing(Drivers({})) as drivers:
        yield drivers


@pytest.fixture
def project(tmp_path, shared_drivers, monkeypatch):
    """A module's tests share a browser. Each task still gets a clean context in it."""
    driver_of = Drivers.of
    monkeypatch.setattr(Drivers, "of", lambda _, settings: driver_of(shared_drivers, settings))
    return NearbyProject(tmp_path)


@pytest.fixture
def with_model(project):
    """Runs the project with a scripted model. The run has the server as `server`."""

    def run(script, *arguments, provider="compatible", env=None, name=None):
        with ModelServer(provider, script, name=name) as server:
            done = project.run("--model", server.model, *arguments, env=server.env | (env or {}))
        assert server.rejected == []
        done.server = server
        return done

    return run


@pytest.fixture
def paper(project, monkeypatch):
    return Shop(project, monkeypatch)
