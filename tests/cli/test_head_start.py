from pathlib import Path

import pytest

from projects import rules
from taskwalk.cli.head_start import may_need_browser

PHONE, WEB = rules(platform="android"), rules(platform="browser")


@pytest.mark.parametrize(
    ("files", "paths", "flag", "expected"),
    [
        ({}, [], None, True),
        ({}, [], "iOS", False),
        ({"rules.md": PHONE}, [], None, False),
        ({"rules.md": PHONE}, [], "browser", True),
        ({"/taskwalk.toml": 'platform = "desktop"'}, [], None, False),
        ({"rules.md": PHONE, "a/b.txt": "Go back"}, ["tasks/a/b.txt"], None, False),
        ({"rules.md": PHONE, "a/rules.md": WEB}, ["tasks", "tasks/a"], None, True),
    ],
)
def test_the_guess_follows_the_nearest_platform(project, monkeypatch, files, paths, flag, expected):
    monkeypatch.chdir(project.write(files).folder)

    assert may_need_browser([Path(one) for one in paths], flag) is expected
