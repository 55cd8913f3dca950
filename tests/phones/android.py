"""A stand-in for an Android phone: the programs of its shell, over the Probe app.

    phone = Phone()
    with AdbServer(phone) as server:        # from phones.adb_server
        project.run(env=server.env)
    assert phone.app.result == "Hello, Ada!"

Set its attributes, at any time, to make it misbehave. `ran` has every command that reached it.
"""

import base64
import hashlib
import re
import struct
import threading
import time
import zipfile
from io import BytesIO
from itertools import pairwise

from phones import probe
from phones.android_views import LAUNCHER, PACKAGE, Views

GBOARD = "com.google.android.inputmethod.latin/com.android.inputmethod.latin.LatinIME"
ADB_KEYBOARD = "com.android.adbkeyboard/.AdbIME"
SCALE = 1.5
_KEYS = re.compile(
    r"KEYCODE_(?:BACK|HOME|MENU|APP_SWITCH|ENTER|DEL|FORWARD_DEL|MOVE_END|TAB|ESCAPE|SPACE|SEARCH"
    r"|POWER|WAKEUP|CAMERA|VOLUME_(?:UP|DOWN|MUTE)|PAGE_(?:UP|DOWN)|DPAD_\w+|\w+_LEFT|[A-Z0-9])"
)


class Refusal(Exception):
    """What a program prints when it fails, and its exit status."""

    def __init__(self, text, status=1):
        self.text, self.status = text, status


class Unplugged(Exception):
    pass


class Phone:
    def __init__(self, serial="R5CT10PROBE", *, sdk=34, has_adb_keyboard=True, has_service=False):
        self.serial, self.sdk, self.app, self.lock = serial, sdk, probe.Probe(), threading.RLock()
        self.state = "device"
        """Or "offline", "unauthorized", or None while it is unplugged."""
        self.unplug_at = None
        """A command, such as ["input", "tap"], after which the cable comes out."""
        self.hang_at = None
        """Likewise, for one that never returns."""
        self.dump_errors = []
        """What the next dumps say instead of writing their file."""
        self.is_locked = self.is_dark = self.is_secure = self.is_frozen = False
        self.loses_keys = False
        self.toast = None
        self.has_service, self.is_serving = has_service, False
        """Whether uiautomator2's service can run, and does."""
        self.properties = {"ro.product.model": "Pixel 7", "sys.boot_completed": "1"}
        self.properties["ro.build.version.sdk"] = str(sdk)
        self.properties["ro.build.version.release"] = "14" if sdk > 30 else "6.0"
        self.installed = {
            PACKAGE,
            LAUNCHER,
            "com.android.settings",
            "com.android.providers.settings",
        }
        self.front, self.running = LAUNCHER, {LAUNCHER}
        self.keyboards = {GBOARD: True, **({ADB_KEYBOARD: False} if has_adb_keyboard else {})}
        self.settings = {"default_input_method": GBOARD, "accelerometer_rotation": "1"}
        self.files, self.ran, self.log = {}, [], {"main": [], "crash": [], "events": []}
        self._say("main", "I", "chatty", "a line from before the run")
        self._log_crash("an old crash")

    @property
    def programs(self):
        names = {name[4:] for name in dir(self) if name.startswith("run_")}
        return names - {"cmd" if self.sdk < 24 else "", "" if self.has_service else "app_process"}

    @property
    def rotation(self):
        is_fixed = self.settings.get("accelerometer_rotation") == "0"
        return int(self.settings.get("user_rotation", 0)) if is_fixed else 0

    def run(self, name, *words):
        """The output and the exit status."""
        command = [name, *words]
        with self.lock:
            self.ran.append(command)
            self.app.size = (720, 360) if self.rotation % 2 else (360, 720)
            try:
                output, status = getattr(self, f"run_{name}")(*words) or "", 0
            except Refusal as refusal:
                output, status = refusal.text + "\n", refusal.status
            if self.unplug_at and command[: len(self.unplug_at)] == self.unplug_at:
                self.state = self.unplug_at = None
                raise Unplugged
        return output if isinstance(output, bytes) else output.encode(), status

    def _say(self, buffer, level, tag, text):
        count = sum(map(len, self.log.values()))
        stamp = f"{time.strftime('%m-%d %H:%M:%S')}.{count % 1000:03}"
        self.log[buffer].append(f"{stamp}  4242  4242 {level} {tag}: {text}")

    def _log_crash(self, why):
        for line in (
            "FATAL EXCEPTION: main",
            f"Process: {PACKAGE}, PID: 4242",
            f"java.lang.IllegalStateException: {why}",
            f"\tat {PACKAGE}.MainActivity.onClick(MainActivity.kt:42)",
        ):
            self._say("crash", "E", "AndroidRuntime", line)
            self.log["main"].append(self.log["crash"][-1])

    def _stop(self, package):
        self.running.discard(package)
        self.front = LAUNCHER if self.front == package else self.front
        if package == PACKAGE:
            self.app.reset()
            self.is_frozen = False

    def _launch(self, package):
        self.front = package
        self.running.add(package)

    @property
    def _takes_input(self):
        return self.front == PACKAGE and not (self.is_locked or self.is_dark or self.is_frozen)

    def run_input(self, verb, *words):
        self._say("main", "I", "adbd", f"shell:input {verb} {' '.join(words)}")
        verbs = {"tap": (2,), "swipe": (4, 5), "draganddrop": (4, 5) if self.sdk >= 26 else ()}
        if verb == "text" and len(words) == 1:
            self._type(words[0])
        elif verb == "keyevent" or (verb == "keycombination" and self.sdk >= 33):
            for key in words:
                self._key(key)
        elif len(words) in verbs.get(verb, ()):
            self._touch(verb, [float(one) for one in words])
        else:
            raise Refusal(f"Error: Unknown command: {verb}\nUsage: input [<source>] <command>", 0)

    def _touch(self, verb, numbers):
        places = [one / SCALE for one in numbers[:4]] * (2 if verb == "tap" else 1)
        try:
            if self._takes_input and verb == "draganddrop":
                self.app.drag(*places)
            elif self._takes_input:
                self.app.touch(*places, (numbers[4:] or [1 if verb == "tap" else 300])[0] / 1000)
                self._say("main", "D", "Probe", f"the result is {self.app.result}")
        except probe.Crashed:
            self._log_crash("the Crash button was pressed")
            self._stop(PACKAGE)

    def _type(self, text):
        if not text.isascii():
            raise Refusal(
                "java.lang.NullPointerException: Attempt to get length of null array", 255
            )
        text = text.replace("%s", " ")
        if self._takes_input:
            self.app.write(text[0] + text[2:] if self.loses_keys or len(text) > 12 else text)

    def _key(self, key):
        if not _KEYS.fullmatch(key):
            raise Refusal(f"Error: a phone has no key {key}")
        if key == "KEYCODE_WAKEUP":
            self.is_dark = False
        elif key == "KEYCODE_HOME" or (key == "KEYCODE_BACK" and not self.app.back()):
            self.front = LAUNCHER
        elif self._takes_input and key in ("KEYCODE_DEL", "KEYCODE_ENTER"):
            (self.app.backspace if key == "KEYCODE_DEL" else self.app.enter)()

    def run_am(self, verb, *words):
        after = dict(pairwise(words))
        if verb == "force-stop":
            return self._stop(words[0])
        if verb == "broadcast":
            is_heard = self.settings["default_input_method"] == ADB_KEYBOARD
            if is_heard and after["-a"] == "ADB_INPUT_B64" and self.app.has_keyboard:
                self.app.write(base64.b64decode(after["msg"]).decode())
            return f"Broadcasting: Intent {{ act={after['-a']} }}\nBroadcast completed: result=0\n"
        if after.get("-d", "").startswith("probe://"):
            self.app.result, after["-n"] = f"Opened {after['-d']}", f"{PACKAGE}/.MainActivity"
        package = after.get("-n", "").partition("/")[0]
        if package not in self.installed:
            raise Refusal("Error: Activity not started, unable to resolve Intent { }", 0)
        self._launch(package)
        return f"Starting: Intent {{ }}\nStatus: ok\nActivity: {after['-n']}\nComplete\n"

    def run_monkey(self, _, package, *words):
        if package not in self.installed or "providers" in package:
            raise Refusal("** No activities found to run, monkey aborted.", 252)
        self._launch(package)
        self.settings |= {"accelerometer_rotation": "1", "user_rotation": "0"}
        return "Events injected: 1\n"

    def run_cmd(self, *words):
        if words[-1] not in self.installed or "providers" in words[-1]:
            return "No activity found\n"
        return f"priority=0 preferredOrder=0 match=0x108000\n{words[-1]}/.MainActivity\n"

    def run_pm(self, verb, *words):
        if verb == "list":
            return "".join(f"package:{one}\n" for one in sorted(self.installed))
        if verb == "install":
            if not zipfile.is_zipfile(BytesIO(self.files.get(words[-1], b""))):
                raise Refusal("Failure [INSTALL_PARSE_FAILED_NOT_APK: Failed to parse base.apk]")
            self.installed.add(PACKAGE)
        elif words[-1] not in self.installed:
            raise Refusal("Failed" if verb == "clear" else "Failure [DELETE_FAILED_INTERNAL_ERROR]")
        elif verb == "uninstall":
            self.installed.remove(words[-1])
        self._stop(PACKAGE if verb == "install" else words[-1])
        return "Success\n"

    def run_ps(self, *words):
        is_whole = bool(words) == (self.sdk >= 26)
        names = ["init", *sorted(self.running)] if is_whole else []
        rows = (f"u0_a{n}  {900 + n}  1 1400 900 0 0 S {one}\n" for n, one in enumerate(names))
        return "USER PID PPID VSZ RSS WCHAN ADDR S NAME\n" + "".join(rows)

    def run_pidof(self, package):
        if self.sdk >= 24 and package not in self.running:
            raise Refusal("")
        return "4242\n" if self.sdk >= 24 else "1 2 3 4242\n"

    def run_wm(self, what):
        return {"size": "Physical size: 540x1080\n", "density": "Physical density: 240\n"}.get(what)

    def run_getprop(self, name):
        return self.properties.get(name, "") + "\n"

    def run_settings(self, verb, _, name, value=None):
        if verb == "get":
            return self.settings.get(name, "null") + "\n"
        self.settings.pop(name, None)
        self.settings |= {name: value} if verb == "put" else {}
        return None

    def run_ime(self, verb, *words):
        if verb == "list":
            return "".join(f"{one}\n" for one, on in self.keyboards.items() if on or "-a" in words)
        if words[0] not in self.keyboards or (verb == "set" and not self.keyboards[words[0]]):
            raise Refusal(f"Unknown input method {words[0]} cannot be selected for user #0", 255)
        if verb == "set":
            self.settings["default_input_method"] = words[0]
        else:
            self.keyboards[words[0]] = verb == "enable"
        return f"Input method {words[0]} selected for user #0\n"

    def run_logcat(self, *words):
        after = dict(pairwise(words))
        lines = self.log[after.get("-b", "main")][-int(after.get("-t", 10_000)) :]
        return "".join(f"{line}\n" for line in ["--------- beginning of main", *lines])

    def run_screencap(self, _):
        is_black = self.is_secure or self.is_dark
        return probe.picture(self.app, SCALE, is_in_front=self.front == PACKAGE, is_black=is_black)

    def run_dumpsys(self, service, *words):
        if service not in ("window", "input_method"):
            return f"Can't find service: {service}\n"
        keys = self.app.keyboard if self.front == PACKAGE else None
        x, y, width, height = (round(one * SCALE) for one in keys or (0, 0, 0, 0))
        shown = str(bool(keys)).lower()
        if service == "input_method":
            return (
                f"  mCurId={self.settings['default_input_method']} mHaveConnection=true\n"
                f"  mShowRequested={shown} mInputShown={shown}\n  mIsInputViewShown={shown}\n"
            )
        activity = f"{self.front}/{self.front}.MainActivity"
        focus = f"Application Not Responding: {PACKAGE}" if self.is_frozen else activity
        inset = f"InsetsSource id=3 type=ime frame=[{x},{y}][{width},{y + height}] visible={shown}"
        return f"""WINDOW MANAGER LAST ANR (dumpsys window lastanr)
  mCurrentFocus=Window{{1c2 u0 Application Not Responding: {PACKAGE}}}
WINDOW MANAGER POLICY STATE (dumpsys window policy)
    KeyguardServiceDelegate
      showing={str(self.is_locked).lower()}
      showingAndNotOccluded=true
      occluded=false
      screenState=SCREEN_STATE_{"OFF" if self.is_dark else "ON"}
WINDOW MANAGER DISPLAY CONTENTS (dumpsys window displays)
  mCurrentFocus=Window{{7f8 u0 {focus}}}
  mFocusedApp=ActivityRecord{{456 u0 {self.front}/.MainActivity t18}}
        {inset if self.sdk >= 30 else ""}
  {"Window #2 Window{9d1 u0 Toast}:" if self.toast else ""}
"""

    def tree(self, *, all_windows=False):
        def views(package):
            return Views(self.app, SCALE, has_hints=self.sdk >= 34, package=package)

        windows = views(self.front).other_app(self.front.rpartition(".")[2].title())
        if self.front == PACKAGE:
            windows = views(PACKAGE).window()
        if all_windows:
            bar = (0, 0, self.app.size[0], probe.STATUS_BAR)
            windows += views("com.android.systemui").node("TextView", bar, text="12:30")
            if keys := self.app.keyboard:
                windows += views(GBOARD.partition("/")[0]).node("Button", keys, text="Greet")
        return (
            "<?xml version='1.0' encoding='UTF-8' standalone='yes' ?>"
            f'<hierarchy rotation="{self.rotation}">{windows}</hierarchy>'
        )

    def run_uiautomator(self, _, path="/sdcard/window_dump.xml"):
        if self.is_serving:
            raise Refusal("Killed", 137)
        if self.dump_errors:
            raise Refusal(self.dump_errors.pop(0), 0)
        self.files[path] = self.tree().encode()
        return f"UI hierchary dumped to: {path}\n"

    def run_app_process(self, *words):
        self.is_serving = True

    def answer(self, method):
        """Of uiautomator2's service."""
        with self.lock:
            self.ran.append(["service", method])
            self.app.size = (720, 360) if self.rotation % 2 else (360, 720)
            if method == "clearLastToast":
                self.toast = None
            return self.tree(all_windows=True) if method == "dumpWindowHierarchy" else self.toast

    def run_cat(self, path):
        if path not in self.files:
            raise Refusal(f"cat: {path}: No such file or directory")
        return self.files[path]

    def run_rm(self, *words):
        self.files.pop(words[-1], None)

    def run_toybox(self, _, path):
        return f"{hashlib.md5(self.run_cat(path)).hexdigest()}  {path}\n"

    def run_reboot(self, *words):
        """Is here so that `ran` would show text that had escaped its quotes."""


def apk(package=PACKAGE):
    """An archive whose manifest, in Android's binary XML, names a package."""
    strings, offsets = b"", []
    for text in ("manifest", "package", package):
        offsets.append(len(strings))
        strings += struct.pack("<H", len(text)) + text.encode("utf-16-le") + b"\0\0"
    strings += b"\0" * (-len(strings) % 4)
    pool = struct.pack("<HH6I3I", 1, 28, 40 + len(strings), 3, 0, 0, 40, 0, *offsets) + strings
    element = struct.pack("<HHIIiiI6H", 0x102, 16, 56, 1, -1, -1, 0, 20, 20, 1, 0, 0, 0)
    element += struct.pack("<iIIHBBI", -1, 1, 2, 8, 0, 3, 2)
    data = BytesIO()
    with zipfile.ZipFile(data, "w") as archive:
        header = struct.pack("<HHI", 3, 8, 8 + len(pool) + len(element))
        archive.writestr("AndroidManifest.xml", header + pool + element)
    return data.getvalue()
