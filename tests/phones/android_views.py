"""Writes the Probe app as Android's Views toolkit appears in `uiautomator dump`."""

from xml.sax.saxutils import quoteattr

from phones.probe import clipped

PACKAGE = "com.example.probe"
LAUNCHER = "com.google.android.apps.nexuslauncher"
_FLAGS = ("checkable", "checked", "clickable", "focused", "scrollable", "password", "selected")


class Views:
    def __init__(self, app, scale, *, has_hints, package=PACKAGE):
        self._app, self._scale, self._has_hints, self._package = app, scale, has_hints, package

    def node(self, kind, box, *children, text="", id="", desc="", hint="", enabled=True, **flags):
        left, top, width, height = (one * self._scale for one in box)
        facts = {
            "text": text,
            "resource-id": id if ":" in id or not id else f"{self._package}:id/{id}",
            "class": kind if "." in kind else f"android.widget.{kind}",
            "package": self._package,
            "content-desc": desc,
            **{flag: str(bool(flags.get(flag))).lower() for flag in _FLAGS},
            "enabled": str(enabled).lower(),
            "bounds": f"[{left:.0f},{top:.0f}][{left + width:.0f},{top + height:.0f}]",
            **({"hint": hint} if self._has_hints else {}),
        }
        said = " ".join(f"{key}={quoteattr(value)}" for key, value in facts.items())
        return f"<node {said}>{''.join(children)}</node>"

    def window(self):
        """Only the one on top."""
        app, whole = self._app, (0, 0, *self._app.size)
        if overlay := app.overlay():
            return self.node("FrameLayout", overlay.box, self._overlay(overlay))
        content = map(self._widget, app.widgets())
        return self.node(
            "FrameLayout", whole, self.node("FrameLayout", whole, *content, id="android:id/content")
        )

    def other_app(self, words):
        icon = self.node("TextView", (20, 200, 80, 80), text=words, clickable=True)
        return self.node("FrameLayout", (0, 0, *self._app.size), icon)

    def _overlay(self, overlay):
        if overlay.kind == "options":
            rows = (
                self.node(
                    "CheckedTextView", one.box, text=one.label, checkable=True, clickable=True
                )
                for one in overlay.children
            )
            return self.node("ListView", overlay.box, *rows)
        title, no, yes = overlay.children
        return self.node(
            "LinearLayout",
            overlay.box,
            self.node("TextView", title.box, text=title.label, id="android:id/alertTitle"),
            self.node("Button", no.box, text="CANCEL", id="android:id/button2", clickable=True),
            self.node("Button", yes.box, text="OK", id="android:id/button1", clickable=True),
            id="android:id/parentPanel",
        )

    def _widget(self, one):
        x, y, width, height = one.box
        match one.kind:
            case "title":
                title = self.node("TextView", one.box, text=one.label)
                bar = (0, y - 6, self._app.size[0], 40)
                return self.node("android.view.ViewGroup", bar, title, id="toolbar")
            case "text":
                return self.node("TextView", one.box, text=one.label, id=one.id)
            case "field" | "password":
                is_secret = one.kind == "password"
                return self.node(
                    "EditText",
                    one.box,
                    text=("•" * len(one.value) if is_secret else one.value) or one.label,
                    id=one.id,
                    hint=one.label,
                    clickable=True,
                    password=is_secret,
                    focused=self._app.focus == one.label.lower(),
                )
            case "switch":
                title = self.node("TextView", (x + 8, y + 12, 90, 24), text=one.label)
                knob = (x + width - 52, y + 8, 48, 32)
                switch = self.node("Switch", knob, checkable=True, checked=one.on, id=one.id)
                return self.node("LinearLayout", one.box, title, switch, clickable=True)
            case "dropdown":
                shown = self.node("TextView", (x, y, width - 40, height), text=one.value)
                return self.node(
                    "Spinner", one.box, shown, desc=one.label, clickable=True, scrollable=True
                )
            case "list":
                rows = ((row, clipped(row.box, one.box)) for row in one.children)
                kind = "androidx.recyclerview.widget.RecyclerView"
                drawn = (self._row(row, box) for row, box in rows if box)
                return self.node(kind, one.box, *drawn, id=one.id, scrollable=True)
        return self.node(
            "Button", one.box, text=one.label, id=one.id, clickable=True, enabled=one.enabled
        )

    def _row(self, row, box):
        words = clipped((16, row.box[1] + 12, 80, 24), box)
        title = self.node("TextView", words, text=row.label, id="title") if words else ""
        return self.node("LinearLayout", box, title, clickable=True)
