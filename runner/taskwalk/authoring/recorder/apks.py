"""Keeps an uploaded APK with the tasks that install it."""

import filecmp
import re
from itertools import count
from pathlib import Path

from taskwalk.authoring.saving import stem_for
from taskwalk.errors import TaskwalkError
from taskwalk.screens.android.apk import package_of
from taskwalk.ui import actions as a

DATA = "_data"
_PACKAGE = re.compile(r"[A-Za-z]\w*(?:\.[A-Za-z]\w*)+", re.ASCII)


def keep_apk(upload: Path, name: str, folder: Path) -> list[a.Action]:
    """Moves it into the folder's `_data`, and gives the steps that start it from nothing."""
    if not _PACKAGE.fullmatch(package := package_of(upload)):
        raise TaskwalkError("That file is not an APK.")
    words = re.sub(r"(?is).*[/\\]|\.apk$", "", name)
    stem = stem_for(words if re.search(r"[^\W_]", words) else package)
    # Another task may install the one that has this name already.
    names = (f"{stem}.apk" if number == 1 else f"{stem}_{number}.apk" for number in count(1))
    files = (folder / DATA / one for one in names)
    file = next(one for one in files if not one.exists() or filecmp.cmp(one, upload, shallow=False))
    file.parent.mkdir(exist_ok=True)
    upload.replace(file)
    # Uninstalling clears the data too, and unlike clearing it passes where the app is not there.
    return [a.UninstallApp(package), a.InstallApp(f"{DATA}/{file.name}"), a.OpenApp(package)]
