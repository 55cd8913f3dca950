from pathlib import Path

import pytest

from surface.pins import has_grown

FILE = Path("a.txt")


def test_a_change_breaks_users_and_no_update_excuses_it(monkeypatch):
    monkeypatch.setenv("UPDATE_SURFACE", "1")

    with pytest.raises(pytest.fail.Exception, match=r"breaks users(?s:.*)- --old\n\+ --new"):
        has_grown(FILE, ["--old"], ["--new"])
    assert has_grown(FILE, ["--old"], ["--old", "--new"])


def test_an_addition_asks_for_an_update(monkeypatch):
    monkeypatch.delenv("UPDATE_SURFACE", raising=False)

    with pytest.raises(pytest.fail.Exception, match="UPDATE_SURFACE=1"):
        has_grown(FILE, ["--old"], ["--old", "--new"])
    assert not has_grown(FILE, ["--old"], ["--old"])
