"""The apps that each system's menu offers."""

import configparser
import json
import os
import re
import shlex
import shutil
import subprocess
import sys
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from pathlib import Path

_START_MENU = (
    "[Console]::OutputEncoding = [Text.Encoding]::UTF8; ConvertTo-Json -Compress @(Get-StartApps)"
)
_APP_PATHS = r"SOFTWARE\Microsoft\Windows\CurrentVersion\App Paths"
_MAC_FOLDERS = ("/Applications", "/System/Applications", "~/Applications")
_PLACEHOLDER = re.compile(r"%[a-zA-Z]|@@u?")


@dataclass(frozen=True)
class Program:
    name: str
    command: tuple[str, ...]
    aliases: tuple[str, ...] = ()
    """Its translated names, and its file's."""
    kinds: tuple[str, ...] = ()
    about: str = ""
    hands_over: bool = False
    """The command only asks the system to open the app, and its exit status means nothing."""

    @property
    def process_names(self) -> set[str]:
        own = () if self.hands_over else (Path(one).stem for one in self.command[:1])
        return {one.casefold() for one in (self.name, *self.aliases, *own)}


def installed() -> list[Program]:
    if sys.platform == "win32":
        return start_menu(_ask_start_menu())
    if sys.platform == "darwin":
        return bundles(Path(folder).expanduser() for folder in _MAC_FOLDERS)
    own = os.environ.get("XDG_DATA_HOME") or Path.home() / ".local/share"
    shared = os.environ.get("XDG_DATA_DIRS") or "/usr/local/share:/usr/share"
    return entries(Path(folder, "applications") for folder in (own, *shared.split(":")))


def entries(folders: Iterable[Path]) -> list[Program]:
    """An entry in an earlier folder hides those of its name in the later."""
    files: dict[str, Path] = {}
    for folder in folders:
        for file in sorted(folder.rglob("*.desktop")):
            files.setdefault("-".join(file.relative_to(folder).parts), file)
    return [program for file in files.values() for program in _entry(file)]


def _entry(file: Path) -> Iterator[Program]:
    parser = configparser.ConfigParser(interpolation=None, strict=False, delimiters=("=",))
    try:
        parser.read_string(file.read_text("utf-8", "replace"))
        entry = parser["Desktop Entry"]
        name, words = entry["Name"], shlex.split(entry["Exec"].replace("\\\\", "\\"))
    except (OSError, KeyError, ValueError, configparser.Error):
        return
    command = [word.replace("%%", "%") for word in words if not _PLACEHOLDER.fullmatch(word)]
    is_offered = all(entry.get(one) != "true" for one in ("Hidden", "NoDisplay", "Terminal"))
    if not (is_offered and command and (program := shutil.which(command[0]))):
        return
    names = (value for key, value in entry.items() if key.startswith("name["))
    kinds = (value for key, value in entry.items() if key.startswith("genericname"))
    yield Program(
        name,
        (program, *command[1:]),
        (*names, file.stem, file.stem.rpartition(".")[2]),
        (*kinds, *filter(None, entry.get("Categories", "").split(";"))),
        entry.get("Comment", ""),
    )


def bundles(folders: Iterable[Path]) -> list[Program]:
    found = (one for folder in folders for at in ("*.app", "*/*.app") for one in folder.glob(at))
    return [Program(one.stem, ("open", "-a", str(one)), hands_over=True) for one in found]


def start_menu(listing: str) -> list[Program]:
    """Store apps have no program file, and are opened by their id."""
    try:
        apps = [(one["Name"], one["AppID"]) for one in json.loads(listing)]
    except (ValueError, KeyError, TypeError):
        return []
    return [
        Program(name, ("explorer.exe", rf"shell:AppsFolder\{id}"), hands_over=True)
        for name, id in apps
    ]


@cache
def _ask_start_menu() -> str:
    command = ["powershell.exe", "-NoProfile", "-NonInteractive", "-Command", _START_MENU]
    try:
        done = subprocess.run(
            command,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            timeout=30,
            # It changes the encoding of its console, which must not be the user's.
            creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
        )
    except (OSError, subprocess.TimeoutExpired):
        return ""
    return done.stdout.decode("utf-8-sig", "replace")


def registered(name: str) -> str | None:
    """The program that Windows's Run box would open for this name."""
    if sys.platform == "win32":
        import winreg

        file = name if name.lower().endswith(".exe") else f"{name}.exe"
        for hive in (winreg.HKEY_CURRENT_USER, winreg.HKEY_LOCAL_MACHINE):
            with suppress(OSError):
                path = winreg.QueryValue(hive, rf"{_APP_PATHS}\{file}")
                return os.path.expandvars(path).strip('"') or None
    return None
