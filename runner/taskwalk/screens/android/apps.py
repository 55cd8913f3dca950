"""Installs, starts and stops Android apps, and knows which ones are under test."""

import re
from contextlib import suppress
from pathlib import Path
from shlex import quote

from taskwalk.errors import StepError, did_you_mean
from taskwalk.screens.android.adb import Link, complaint
from taskwalk.screens.android.apk import package_of
from taskwalk.screens.android.windows import ask_windows
from taskwalk.screens.phone.phone import no_app

_APK = "/data/local/tmp/taskwalk.apk"
_LAUNCHER = "-a android.intent.action.MAIN -c android.intent.category.LAUNCHER"
_FAILED = re.compile(r"^Error|Exception:|No activities found|monkey aborted", re.MULTILINE)
_PACKAGE = re.compile(r"\w+(?:\.\w+)+", re.ASCII)
# ADB doesn't tell what an app is called, and these are not called as their packages are.
_CALLED = {
    "clock": ("deskclock", "clockpackage"),
    "calculator": ("popupcalculator",),
    "phone": ("dialer",),
    "messages": ("messaging", "mms"),
    "files": ("documentsui", "nbu", "myfiles"),
    "playstore": ("vending",),
    "gmail": ("gm",),
    "camera": ("googlecamera",),
}
_INSTALL_ADVICE = {
    "UPDATE_INCOMPATIBLE": "It is signed with another key, so uninstall the app first.",
    "VERSION_DOWNGRADE": "The phone has a newer version, so uninstall the app first.",
    "USER_RESTRICTED": 'Turn on "Install via USB" in the phone\'s developer options.',
    "NO_MATCHING_ABIS": "It was built for another kind of processor.",
    "INSUFFICIENT_STORAGE": "Make room on the phone.",
}


class Apps:
    def __init__(self, link: Link) -> None:
        self._link = link
        self.last = ""
        """The package that was last opened or installed."""
        self.expected = ""
        """The package that should be in front."""
        self.watched: set[str] = set()
        """Those whose crashes count."""
        self._installed: dict[Path, str] = {}

    def open(self, app: str, timeout: float, *, afresh: bool) -> None:
        name, slash, activity = app.partition("/")
        if app.lower().endswith(".apk"):
            name, slash = self._installed.get(Path(app)) or self.install(app, timeout), ""
        package = self._package(name)
        if afresh:
            self._link.do(f"am force-stop {package}")
        component = f"{package}/{activity}" if slash else self._launcher_of(package)
        commands = [f"am start -W {_LAUNCHER} -n {quote(component)}"]
        if not component:
            # These need no activity's name. monkey undoes a rotation, and `am` finds few apps so.
            commands = [
                f"monkey -p {package} -c android.intent.category.LAUNCHER 1",
                f"am start -W {_LAUNCHER} -p {package}",
            ]
        for command in commands:
            said, succeeded = self._link.do(command)
            if succeeded and not _FAILED.search(said):
                break
        else:
            advice = "" if component else f' Name its activity, as "{package}/.MainActivity".'
            raise StepError(f"The app {package} could not be opened: {complaint(said)}.{advice}")
        self.last = self.expected = package
        self.watched.add(package)

    def open_address(self, address: str) -> None:
        said, succeeded = self._link.do(
            f"am start -W -a android.intent.action.VIEW -d {quote(address)}"
        )
        if not succeeded or _FAILED.search(said):
            raise StepError(f"No app on the phone would open {address}.")
        if shown := re.search(r"^Activity: ([\w.]+)/", said, re.MULTILINE):
            self.expected = self.expected and shown[1]

    def close(self, app: str) -> None:
        package = self._package(app)
        said, succeeded = self._link.do(f"am force-stop {package}")
        if not succeeded or _FAILED.search(said):
            raise StepError(f"The app {package} could not be closed: {complaint(said)}.")
        self._has_gone(package)

    def install(self, path: str, timeout: float) -> str:
        file = Path(path)
        if not file.is_file():
            raise StepError(f"There is no file {path} to install.")
        before = self._packages()
        self._link.push(file, _APK)
        try:
            said = self._link.do(f"pm install -r -t {_APK}", timeout)[0]
        finally:
            with suppress(StepError):
                self._link.ask(f"rm -f {_APK}")
        if not re.search(r"^Success", said, re.MULTILINE):
            advice = "".join(f" {text}" for code, text in _INSTALL_ADVICE.items() if code in said)
            raise StepError(f"{file.name} could not be installed: {complaint(said)}.{advice}")
        package = package_of(file) or next(iter(self._packages() - before), "")
        self._installed[file], self.last = package, package or self.last
        self._has_gone(package)
        return package

    def uninstall(self, app: str) -> None:
        """One that is not installed is left so, as a setup must work on a clean phone too."""
        package = self._find(app)
        if package is None and not _PACKAGE.fullmatch(self._named(app)):
            raise self._unknown(app)
        if package:
            self._expect_success(f"pm uninstall {package}", f"{package} could not be uninstalled")
            self._installed = {k: one for k, one in self._installed.items() if one != package}
            self._has_gone(package)

    def clear(self, app: str) -> None:
        package = self._package(app)
        self._expect_success(f"pm clear {package}", f"The data of {package} could not be cleared")
        self._has_gone(package)

    def is_running(self, app: str) -> bool | None:
        package = self._find(app)
        # The pidof of Android 6 lists every process, whatever it is asked.
        if package and self._link.ask(f"pidof {package}").strip().isdecimal():
            return True
        if package and (running := self.running()):
            return package in running
        if package and self._link.ask("pidof system_server").strip().isdecimal():
            return False
        return ask_windows(self._link).activity.startswith(f"{package}/") or None

    def running(self) -> list[str]:
        # Before Android 8, `ps` lists everything, and takes -A for a name to look for.
        lines, packages = self._link.ask("ps -A; ps").splitlines(), self._packages()
        names = {line.split()[-1] for line in lines if re.match(r"\S+\s+\d+\s", line)}
        if not names & packages:
            said = self._link.ask_lines("dumpsys activity processes", "ProcessRecord")
            names = set(re.findall(r" \d+:([\w.]+)/", said))
        return sorted(names & packages)

    def _has_gone(self, package: str) -> None:
        self.expected = "" if self.expected == package else self.expected

    def _expect_success(self, command: str, problem: str) -> None:
        said = self._link.do(command)[0]
        if not re.search(r"^Success", said, re.MULTILINE):
            raise StepError(f"{problem}: {complaint(said)}.")

    def _packages(self) -> set[str]:
        return set(re.findall(r"^package:([\w.]+)", self._link.ask("pm list packages"), re.M))

    def _launcher_of(self, package: str) -> str:
        said = self._link.ask(f"cmd package resolve-activity --brief {_LAUNCHER} {package}")
        # With two launchers, the answer is the system's chooser.
        found = re.search(rf"^{re.escape(package)}/[\w.$]+", said, re.MULTILINE)
        if found or "No activity found" in said:
            return found[0] if found else ""
        entries = re.split(r"\n(?=\s*\w+ [\w.]+/)", self._link.ask(f"dumpsys package {package}"))
        launchers = [
            named[1]
            for entry in entries
            if (named := re.match(rf"\s*\w+ ({re.escape(package)}/[\w.$]+)", entry))
            if "category.LAUNCHER" in entry.partition("\n\n")[0]
        ]
        # A library may bring one, and the app's own is the one whose name is written short.
        return min(launchers, key=lambda one: "/." not in one, default="")

    def _named(self, app: str) -> str:
        if app.lower().endswith(".apk"):
            return self._installed.get(Path(app)) or package_of(Path(app)) or app
        if not (app or self.last):
            raise no_app("its package, such as com.example.shop")
        return app.partition("/")[0] or self.last

    def _package(self, app: str) -> str:
        if package := self._find(app):
            return package
        raise self._unknown(app)

    def _find(self, app: str) -> str | None:
        name, packages = self._named(app), self._packages()
        if name in packages or _PACKAGE.fullmatch(name):
            # Where the list can't be had, the command that follows tells.
            return name if name in packages or not packages else None
        word = re.sub(r"\W", "", name).casefold()
        words = {word, *_CALLED.get(word, ())}
        parts = {one: re.sub(r"\d+\b", "", one).casefold().split(".")[1:] for one in packages}
        fitting = sorted(one for one in packages if words & set(parts[one]))
        if len(fitting) > 1:
            fitting = [one for one in fitting if self._launcher_of(one)] or fitting
            fitting = [one for one in fitting if one in self.watched] or fitting
        if len(fitting) > 1:
            raise StepError(f'Several apps fit "{name}": {", ".join(fitting)}. Name its package.')
        return fitting[0] if fitting else None

    def _unknown(self, app: str) -> StepError:
        name = self._named(app)
        return StepError(
            f'No app "{name}" is installed on {self._link.serial}.'
            f"{did_you_mean(name, self._packages())} Install it, or name it by its package, "
            'which "adb shell pm list packages" shows.'
        )
