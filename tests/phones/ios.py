"""A stand-in for Appium with an iPhone behind it, over the Probe app.

    with Iphone() as phone:
        project.run("--platform", "ios", env=phone.env)
    assert phone.app.result == "Hello, Ada!"

It takes touches in points, and gives pictures in pixels. `requests` has all that reached it.
"""

import base64
import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from xml.sax.saxutils import quoteattr

from phones import probe

BUNDLE = "com.example.Probe"
SCALE = 2
_OF_AN_APP = ("queryAppState", "isAppInstalled", "activateApp", "terminateApp", "clearApp")
ELEMENT = "element-6066-11e4-a52e-4f735466cecf"


class Refusal(Exception):
    def __init__(self, status, error, message):
        self.status, self.value = status, {"error": error, "message": message, "stacktrace": ""}


class Iphone(ThreadingHTTPServer):
    daemon_threads = True

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.app, self.lock = probe.Probe(), threading.Lock()
        self.state = 1
        """XCUITest's: 1 is not running, 3 in the background, 4 in front."""
        self.is_locked = self.keeps_keyboard = self.has_crashed = False
        self.has_notification = False
        """WebDriverAgent then gives the system's tree, though the app is still in front."""
        self.unplug_at = None
        """The end of a request's path, such as "actions", after which the phone is gone."""
        self.session, self.capabilities, self.requests, self.log = None, [], [], []

    @property
    def address(self):
        return f"http://127.0.0.1:{self.server_address[1]}"

    @property
    def env(self):
        return {"TASKWALK_APPIUM_SERVER": self.address}

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=(0.02,), daemon=True).start()
        return self

    def __exit__(self, *problem):
        self.shutdown()
        self.server_close()

    def answer(self, method, path, body):
        self.requests.append((method, path, body))
        _, top, session, *rest = [*path.split("/"), ""]
        if top == "status":
            return {"ready": True, "build": {"version": "3.9.0"}}
        if top != "session":
            raise Refusal(404, "unknown command", "The requested resource could not be found")
        if not session:
            return self._start(body["capabilities"]["alwaysMatch"])
        if session != self.session:
            raise Refusal(
                404, "invalid session id", "A session is either terminated or not started"
            )
        command = "/".join(rest).strip("/")
        value = self._command(method, command, body)
        if command == self.unplug_at:
            self.session = self.unplug_at = None
            raise Refusal(500, "unknown error", "Could not proxy command: socket hang up")
        return value

    def _start(self, capabilities):
        if any(":" not in key and key != "platformName" for key in capabilities):
            raise Refusal(400, "invalid argument", "All non-standard capabilities need a prefix")
        if capabilities.get("appium:udid", "0").strip("0-"):
            udid = capabilities["appium:udid"]
            raise Refusal(500, "session not created", f"Unknown device or simulator UDID: '{udid}'")
        self.capabilities.append(capabilities)
        self.session = f"session-{len(self.capabilities)}"
        self.state = 4 if capabilities.get("appium:bundleId") == BUNDLE else self.state
        return {"sessionId": self.session, "capabilities": capabilities}

    def _command(self, method, command, body):
        app = self.app
        match method, command.split("/"):
            case "DELETE", [""]:
                self.session = None
            case "GET", ["source"]:
                if self.has_crashed and self.capabilities[-1].get("appium:bundleId"):
                    why = f"The application under test with bundle id '{BUNDLE}' is not running"
                    raise Refusal(400, "invalid element state", f"{why}, possibly crashed")
                return source(app, self.state == 4 and not self.has_notification)
            case "GET", ["screenshot"]:
                data = probe.picture(app, SCALE, is_in_front=self.state == 4)
                return base64.b64encode(data).decode()
            case "GET", ["orientation"]:
                return "LANDSCAPE" if app.size[0] > app.size[1] else "PORTRAIT"
            case "POST", ["orientation"]:
                app.size = (720, 360) if body["orientation"] == "LANDSCAPE" else (360, 720)
            case "POST", ["actions"]:
                self._touch(body["actions"][0]["actions"])
            case "POST", ["execute", "sync"]:
                return self._mobile(body["script"].removeprefix("mobile: "), body["args"][0])
            case "POST", ["se", "log"] | ["log"]:
                taken, self.log = self.log, []
                return [{"message": line} for line in taken]
            case "POST", ["url"]:
                self.state, app.result = 4, f"Opened {body['url']}"
            case _, ["element", *rest]:
                return self._element(rest, body)
            case _:
                raise Refusal(404, "unknown command", "The requested resource could not be found")
        return None

    def _element(self, path, body):
        app = self.app
        if not (app.has_keyboard and self.state == 4):
            raise Refusal(404, "no such element", "No element has the keyboard focus")
        if path == ["active"]:
            return {ELEMENT: app.focus}
        if path[1] == "rect":
            field = next(one for one in app.widgets() if one.label.lower() == path[0])
            return dict(zip(("x", "y", "width", "height"), field.box, strict=True))
        if path[1] == "clear":
            app.fields[path[0]] = ""
        for key in body.get("text", ""):
            {"\n": app.enter, "\b": app.backspace}.get(key, lambda key=key: app.write(key))()
        self.log.append(f"WebDriverAgentRunner: Type '{body.get('text', '')[:12]}...' into a field")
        return None

    def _touch(self, steps):
        at = start = None
        seconds = waited = 0
        if steps[0]["type"] != "pointerMove":
            raise Refusal(400, "invalid argument", "A touch must begin with a pointerMove")
        for step in steps:
            if step["type"] == "pointerDown":
                start, seconds = at, 0
            elif step["type"] == "pointerMove":
                at, waited = (step["x"], step["y"]), seconds
                if not (0 <= at[0] <= self.app.size[0] and 0 <= at[1] <= self.app.size[1]):
                    raise Refusal(500, "move target out of bounds", f"{at} is not on the screen")
            seconds += step.get("duration", 0) / 1000
            if step["type"] == "pointerUp" and self.state == 4:
                try:
                    if waited >= 0.5 and at != start:
                        self.app.drag(*start, *at)
                    else:
                        self.app.touch(*start, *at, seconds)
                    self.log.append(f"Probe: the result is {self.app.result}")
                except probe.Crashed:
                    self.state, self.has_crashed = 1, True

    def _mobile(self, command, arguments):
        is_ours = arguments.get("bundleId") == BUNDLE
        if missing := {"bundleId"} - arguments.keys() if command in _OF_AN_APP else None:
            raise Refusal(400, "invalid argument", f"The following are required: {missing}")
        match command:
            case "listApps":
                why = "Listing apps can only be performed on a real device"
                raise Refusal(500, "unknown error", why)
            case "queryAppState":
                return (3 if self.is_locked else self.state) if is_ours else 1
            case "isAppInstalled":
                return is_ours
            case "isLocked":
                return self.is_locked
            case "activateApp" if is_ours:
                self.state, self.has_crashed = 4, False
            case "terminateApp" if is_ours:
                self.state = 1
                self.app.reset()
            case "pressButton":
                self.state = min(self.state, 3) if arguments["name"] == "home" else self.state
            case "hideKeyboard" if not self.keeps_keyboard:
                self.app.has_keyboard = False
            case "hideKeyboard" | "unlock" | "activateApp" | "terminateApp":
                raise Refusal(400, "invalid element state", f"Did not know how to {command}")
            case _:
                raise Refusal(
                    405, "unknown method", "This extension is only supported on simulators"
                )
        return None


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_GET(self):
        body = json.loads(self.rfile.read(int(self.headers.get("Content-Length", 0))) or "{}")
        try:
            with self.server.lock:
                status, value = 200, self.server.answer(self.command, self.path, body)
        except Refusal as refusal:
            status, value = refusal.status, refusal.value
        data = json.dumps({"value": value}).encode()
        self.send_response(status)
        self.send_header("Content-Type", "application/json")
        self.send_header("Content-Length", str(len(data)))
        self.end_headers()
        self.wfile.write(data)

    do_POST = do_DELETE = do_GET  # noqa: N815

    def log_message(self, *words):
        pass


def element(kind, box, *children, visible=True, enabled=True, **facts):
    facts = {"type": f"XCUIElementType{kind}", "name": facts.get("label", ""), **facts}
    facts |= {"enabled": str(enabled).lower(), "visible": str(visible).lower()}
    facts |= {
        key: f"{one:.0f}" for key, one in zip(("x", "y", "width", "height"), box, strict=True)
    }
    said = " ".join(f"{key}={quoteattr(value)}" for key, value in facts.items() if value)
    return f"<{facts['type']} {said}>{''.join(children)}</{facts['type']}>"


def source(app, is_in_front=True):
    whole = (0, 0, *app.size)
    name, bundle = ("Probe", BUNDLE) if is_in_front else (" ", "com.apple.springboard")
    parts = [element("Icon", (20, 60, 64, 86), label="Settings")]
    if is_in_front:
        overlay, keys = app.overlay(), app.keyboard

        def is_seen(one):
            return not overlay and not (keys and one.box[1] + one.box[3] / 2 >= keys[1])

        parts = [_widget(one, is_seen(one), app) for one in app.widgets()]
        parts += [_widget(overlay, True, app)] if overlay else []
        if keys:
            key = element("Key", (keys[0], keys[1], 30, 40), label="q")
            parts.append(element("Keyboard", keys, key))
    window = element("Window", whole, element("Other", whole, *parts))
    top = element("Application", whole, window, label=name, bundleId=bundle)
    return f'<?xml version="1.0" encoding="UTF-8"?><AppiumAUT>{top}</AppiumAUT>'


def _widget(one, visible, app):
    def part(kind, box=one.box, *children, **facts):
        return element(kind, box, *children, visible=visible, enabled=one.enabled, **facts)

    x, y, width, height = one.box
    words = part("StaticText", label=one.label, value=one.label)
    inner = [_widget(c, visible and bool(probe.clipped(c.box, one.box)), app) for c in one.children]
    match one.kind:
        case "title" if not app.popup:
            return part("NavigationBar", (0, y - 6, app.size[0], 40), words, name=one.label)
        case "title" | "text":
            return words
        case "field":
            return part("TextField", value=one.value or one.label, placeholderValue=one.label)
        case "password":
            dots = "•" * len(one.value)
            return part("SecureTextField", value=dots or one.label, placeholderValue=one.label)
        case "switch":
            knob = part("Switch", (x + width - 55, y + 8, 51, 31), value=str(int(one.on)))
            return part("Switch", one.box, knob, label=one.label, value=str(int(one.on)))
        case "dropdown":
            return part("Button", label=one.label, value=one.value)
        case "list" | "options":
            return part("Table" if one.kind == "list" else "CollectionView", one.box, *inner)
        case "row":
            title = part("StaticText", (x + 16, y + 12, 80, height - 24), label=one.label)
            return part("Cell", one.box, title)
        case "dialog":
            return part("Alert", one.box, *inner, label=one.label)
    return part("Button", label=one.label, name=one.id or one.label)
