import pytest

from agent.model_servers import ModelServer
from agent.paper_shop import Shop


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
