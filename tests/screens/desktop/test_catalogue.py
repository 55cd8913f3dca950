"""Which program an app's name stands for."""

import json
import struct
import sys

import pytest

from taskwalk.errors import StepError
from taskwalk.screens.desktop import catalogue, installed
from taskwalk.screens.desktop.catalogue import resolve
from taskwalk.settings import Settings

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="It makes Linux's menu entries.")

ENTRIES = {
    "org.inks.quill": "Name=Quill\nName[de]=Feder\nGenericName=Text Editor\nExec=quill %U",
    "quill-settings": "Name=Quill Settings\nGenericName=Text Editor\nExec=quill --settings",
    "kalendar": 'Name=Kalendar\nComment=A calendar\nExec=days "two words" 100%%',
    "paint-a": "Name=Daub\nExec=daub\nCategories=Graphics;",
    "paint-b": "Name=Smear\nExec=smear\nCategories=Graphics;",
    "console": "Name=Console Editor\nGenericName=Text Editor\nExec=daub -e\nTerminal=true",
    "gone": "Name=Gone\nExec=uninstalled",
    "broken": "no key here",
}


@pytest.fixture(autouse=True)
def programs(tmp_path, monkeypatch):
    (menu := tmp_path / "applications").mkdir()
    for name, text in ENTRIES.items():
        (menu / f"{name}.desktop").write_text(f"[Desktop Entry]\n{text}\n")
    contents = dict.fromkeys(("quill", "days", "daub", "smear", "wipe"), b"#!/bin/sh\n")
    contents["xeyes"] = b"\x7fELF libX11.so.6"
    for name, subsystem in (("notepad", 2), ("format", 3)):
        contents[name] = b"MZ".ljust(0x3C) + struct.pack("<I92xH", 0x40, subsystem)
    for name, content in contents.items():
        (tmp_path / name).write_bytes(content)
        (tmp_path / name).chmod(0o755)
    for name in ("PATH", "XDG_DATA_HOME", "XDG_DATA_DIRS"):
        monkeypatch.setenv(name, str(tmp_path))


def command(name, **settings):
    program, *rest = resolve(name, Settings(**settings)).command
    return [program.rpartition("/")[2], *rest]


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("Quill", ["quill"]),
        ("feder", ["quill"]),
        ("org.inks.quill", ["quill"]),
        ("Quill Settings", ["quill", "--settings"]),
        ("Calendar", ["days", "two words", "100%"]),
        ("xeyes", ["xeyes"]),
        ("Notepad", ["notepad"]),
    ],
)
def test_a_name_finds_its_program(name, expected):
    assert command(name) == expected


def test_a_kind_finds_the_one_app_of_that_kind(tmp_path):
    (tmp_path / "notepad").unlink()

    assert command("the text editor") == ["quill"]


@pytest.mark.parametrize(
    "name", ["wipe", "format", "Gone", "quill; wipe", "$(wipe)", "./wipe", "-"]
)
def test_a_step_cannot_name_a_command(name):
    with pytest.raises(StepError, match=r"No app called.*apps:"):
        command(name)


def test_a_kind_with_several_apps_is_not_guessed():
    with pytest.raises(StepError, match='Several apps fit "graphics": "Daub" and "Smear"'):
        command("graphics")


def test_the_settings_may_give_a_command_and_no_shell_reads_it():
    line = "wipe '$(id); x' *"

    assert command(line, app=line) == ["wipe", "$(id); x", "*"]
    assert command("the Wiper", apps={"wiper": line}) == ["wipe", "$(id); x", "*"]
    assert command("paint", apps={"paint": "Smear"}) == ["smear"]


@pytest.mark.parametrize(("line", "words"), [("./none", "is not there"), ("a 'b", "can't be read")])
def test_a_bad_command_is_explained(line, words):
    with pytest.raises(StepError, match=words):
        command("x", apps={"x": line})


def test_a_windows_command_keeps_its_backslashes(monkeypatch):
    monkeypatch.setattr(sys, "platform", "win32")

    words = catalogue.split(r'"C:\Program Files\Ada' + "'" + r's\a.exe" /data D:\x#1')

    assert words == [r"C:\Program Files\Ada's\a.exe", "/data", r"D:\x#1"]


def test_the_start_menu_and_macos_bundles_are_opened_by_the_system(tmp_path, monkeypatch):
    (tmp_path / "Utilities/TextEdit.app").mkdir(parents=True)
    (tmp_path / "notepad").unlink()
    listing = json.dumps([{"Name": "Calculator", "AppID": "Sums_8we!App"}])
    menu = installed.start_menu(listing) + installed.bundles([tmp_path])
    monkeypatch.setattr(catalogue, "installed", lambda: menu)

    assert command("calculator") == ["explorer.exe", r"shell:AppsFolder\Sums_8we!App"]
    assert command("text editor") == ["open", "-a", str(tmp_path / "Utilities/TextEdit.app")]
    assert installed.start_menu("Get-StartApps is not recognised") == []
