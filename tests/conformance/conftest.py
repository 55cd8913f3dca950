"""Runs the suite on each platform's Probe app, or with --own on a real device and any app."""

from contextlib import closing, contextmanager
from importlib import import_module

import pytest

from conformance.driving import Driven
from conformance.rig import Rig
from taskwalk.platforms import NATIVE

MARKS = {"browser": pytest.mark.browser, **dict.fromkeys(NATIVE, pytest.mark.slow)}
STOCK_APPS = {"android": "com.android.settings", "ios": "com.apple.Preferences"}


def pytest_addoption(parser):
    parser.addoption(
        "--own",
        choices=NATIVE,
        help="Run the tests that fit any app on your own device. A phone's Settings app is used.",
    )
    parser.addoption(
        "--set",
        action="append",
        default=[],
        metavar="SETTING=VALUE",
        help="A setting for --own, such as device=R58M123 or app=com.example.shop.",
    )


def pytest_generate_tests(metafunc):
    if "rig" not in metafunc.fixturenames:
        return
    own = metafunc.config.getoption("own", None)
    platforms = [own] if own else [pytest.param(name, marks=MARKS[name]) for name in MARKS]
    metafunc.parametrize("rig", platforms, indirect=True, scope="module")


def pytest_collection_modifyitems(config, items):
    if config.getoption("own", None):
        others = [item for item in items if item.path.name != "test_any_app.py"]
        config.hook.pytest_deselected(items=others)
        items[:] = [item for item in items if item not in others]


@pytest.fixture(scope="module")
def rig(request, tmp_path_factory):
    platform = request.param
    if not request.config.getoption("own", None):
        with import_module(f"conformance.on_{platform}").rig(tmp_path_factory.mktemp("rig")) as one:
            yield one
        return
    given = dict(one.partition("=")[::2] for one in request.config.getoption("set"))
    settings = {"platform": platform, "app": STOCK_APPS.get(platform), **given}
    if not settings["app"]:
        pytest.exit("Name the app to try, with --set app=NAME.", 4)
    yield Rig(settings)


@pytest.fixture(scope="module")
def drive(rig, tmp_path_factory):
    """Opens the platform's screen in this process."""

    @contextmanager
    def driven():
        with pytest.MonkeyPatch.context() as patch:
            for name, value in rig.env.items():
                patch.setenv(name, value)
            with closing(Driven(rig, tmp_path_factory.mktemp("driven"))) as one:
                one.open()
                yield one

    return driven
