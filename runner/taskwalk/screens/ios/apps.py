"""Installs, starts and stops iOS apps, and notices when the one under test has gone."""

import plistlib
import re
import zipfile
from contextlib import suppress
from pathlib import Path

from taskwalk.errors import StepError
from taskwalk.screens.ios.server import Refused, Session
from taskwalk.screens.phone.phone import no_app

_NOT_RUNNING, _IN_FRONT = 1, 4
_FILES = (".app", ".ipa", ".zip")
_BUNDLE = re.compile(r"[\w-]+(?:\.[\w-]+)+")
_APPLE = {
    "appstore": "AppStore",
    "calculator": "calculator",
    "calendar": "mobilecal",
    "camera": "camera",
    "clock": "mobiletimer",
    "contacts": "MobileAddressBook",
    "files": "DocumentsApp",
    "mail": "mobilemail",
    "maps": "Maps",
    "messages": "MobileSMS",
    "notes": "mobilenotes",
    "phone": "mobilephone",
    "photos": "mobileslideshow",
    "reminders": "reminders",
    "safari": "mobilesafari",
    "settings": "Preferences",
}


class Apps:
    def __init__(self, session: Session, first: str) -> None:
        """`first` is the app that the session has opened by itself."""
        self._session, self._first = session, first
        self._last = self.expected = first
        self._known = {_word(first.rpartition(".")[2]): first} if first else {}
        self._installed: set[Path] = set()

    def learn(self, name: str, bundle: str) -> None:
        if name and bundle:
            self._known.setdefault(_word(name), bundle)

    def trouble(self) -> tuple[str, str]:
        """A crash, and why the app is not in front."""
        state = self._state(self.expected) if self.expected else None
        if state == _NOT_RUNNING:
            return f"{self.expected} is no longer running, and no step closed it", ""
        return "", "" if state in (None, _IN_FRONT) else f"{self.expected} is not in front"

    def open(self, app: str, timeout: float) -> None:
        if _is_file(app) and Path(app) not in self._installed:
            self.install(app, timeout)
        bundle = self._bundle(app)
        try:
            self._session.mobile("activateApp", bundleId=bundle)
        except Refused as refusal:
            if not refusal.is_unsupported:
                raise StepError(f"The app {bundle} could not be opened. {refusal}") from None
            if bundle != self._first or bundle != self.expected:
                self._session.start_in(bundle)
                self._first = bundle
        self._last = self.expected = bundle
        self.learn(bundle.rpartition(".")[2], bundle)

    def open_address(self, address: str) -> None:
        self._session.do(lambda d: d.get(address))
        # Which app it leads to is the phone's choice.
        self.expected = "" if self.trouble()[1] else self.expected

    def close(self, app: str) -> None:
        self._end("terminateApp", self._bundle(app))

    def install(self, path: str, timeout: float) -> None:
        self._session.mobile("installApp", timeout, app=path, timeoutMs=round(timeout * 1000))
        self._installed.add(Path(path))
        if bundle := bundle_of(Path(path)):
            self._last, self.expected = bundle, "" if self.expected == bundle else self.expected
            self.learn(bundle.rpartition(".")[2], bundle)

    def uninstall(self, app: str) -> None:
        bundle = self._bundle(app)
        self._end("removeApp", bundle)
        self._installed.clear()
        if self._session.query("isAppInstalled", bundleId=bundle):
            raise StepError(f"The app {bundle} could not be uninstalled.")

    def clear(self, app: str) -> None:
        try:
            self._end("clearApp", self._bundle(app))
        except Refused as refusal:
            if not refusal.is_unsupported:
                raise
            raise StepError(
                "Only a simulator can clear an app's data. Uninstall the app, and install it again."
            ) from None

    def is_running(self, app: str) -> bool | None:
        bundle = self._find(app)
        state = self._state(bundle) if bundle else None
        if state is None or state > _NOT_RUNNING:
            return None if state is None else True
        # A misspelt name is "not running" too.
        return False if self._session.query("isAppInstalled", bundleId=bundle) else None

    def running(self) -> list[str]:
        """iOS lists no processes, so these are the ones among the apps that the run has met."""
        return sorted({bundle for bundle in self._known.values() if self.is_running(bundle)})

    def _state(self, bundle: str) -> int | None:
        state = self._session.query("queryAppState", bundleId=bundle)
        return state if isinstance(state, int) else None

    def _end(self, command: str, bundle: str) -> None:
        self._session.mobile(command, bundleId=bundle)
        self.expected = "" if self.expected == bundle else self.expected

    def _find(self, app: str) -> str:
        if not (app or self._last):
            raise no_app("its bundle id, such as com.example.Shop")
        if _is_file(app):
            return bundle_of(Path(app))
        if not app or _BUNDLE.fullmatch(app):
            return app or self._last
        word = _word(app)
        if word not in self._known and word not in _APPLE:
            listed = self._session.query("listApps")
            for bundle, facts in listed.items() if isinstance(listed, dict) else ():
                self.learn(facts.get("CFBundleDisplayName") or facts.get("CFBundleName"), bundle)
        return self._known.get(word) or (f"com.apple.{_APPLE[word]}" if word in _APPLE else "")

    def _bundle(self, app: str) -> str:
        if bundle := self._find(app):
            return bundle
        raise StepError(f'No app "{app}" is known. Name it by its bundle id, as com.example.Shop.')


def _word(name: str) -> str:
    return re.sub(r"\W", "", name).casefold()


def _is_file(app: str) -> bool:
    """Many a bundle id ends in ".app"."""
    return app.lower().endswith(_FILES) and (not _BUNDLE.fullmatch(app) or Path(app).exists())


def bundle_of(path: Path) -> str:
    with suppress(OSError, LookupError, ValueError, SyntaxError, zipfile.BadZipFile):
        if path.is_dir():
            return str(plistlib.loads((path / "Info.plist").read_bytes())["CFBundleIdentifier"])
        with zipfile.ZipFile(path) as archive:
            lists = [one for one in archive.namelist() if one.endswith(".app/Info.plist")]
            return str(plistlib.loads(archive.read(min(lists, key=len)))["CFBundleIdentifier"])
    return ""
