"""The Probe app in GTK 3. It runs under the system's Python, which has the bindings."""

import os
import signal

import gi

gi.require_version("Gtk", "3.0")
from gi.repository import GLib, Gtk  # noqa: E402

SIZES = ("Small", "Medium", "Large")


class Probe(Gtk.Window):
    def __init__(self):
        super().__init__(title="Probe", default_width=420)
        self.connect("destroy", Gtk.main_quit)
        self.build()

    def build(self, *_):
        if self.get_child():
            self.get_child().destroy()
        self.result, self.count = Gtk.Label(label="Ready"), 0
        self.pages = Gtk.Stack()
        self.pages.add_named(self.first_page(), "first")
        self.pages.add_named(self.second_page(), "second")
        self.add(self.pages)
        self.show_all()

    def say(self, text):
        self.result.set_text(text)
        self.pages.set_visible_child_name("first")

    def first_page(self):
        page = Gtk.Box(orientation=Gtk.Orientation.VERTICAL, spacing=4, margin=12)
        name, password, size = Gtk.Entry(), Gtk.Entry(visibility=False), Gtk.ComboBoxText()
        for one in SIZES:
            size.append_text(one)
        size.set_active(0)
        size.connect("changed", lambda _: self.say(f"Chose {size.get_active_text()}"))
        subscribe = Gtk.CheckButton(label="Subscribe")
        subscribe.connect(
            "toggled", lambda box: self.say("Subscribed" if box.get_active() else "Unsubscribed")
        )
        page.add(Gtk.Label(label="Probe"))
        page.add(self.result)
        for label, field in (("Name", name), ("Password", password), ("Size", size)):
            page.add(row := Gtk.Box(spacing=8))
            row.add(Gtk.Label(label=label, mnemonic_widget=field, width_chars=9))
            row.pack_start(field, expand=True, fill=True, padding=0)
        page.add(subscribe)
        buttons = {
            "Greet": lambda _: self.say(f"Hello, {name.get_text()}!"),
            "Log in": lambda _: self.say(f"Password has {len(password.get_text())} characters"),
            "Count: 0": self.add_one,
            "Archive": print,
            "Delete": self.ask,
            "Save": lambda _: GLib.timeout_add(800, self.say, "Could not save"),
            "Hold me": self.let_go,
            "Red": lambda _: None,
            "Rows": lambda _: self.pages.set_visible_child_name("second"),
            "Crash": self.crash,
            "Reset": lambda _: GLib.idle_add(self.build),
        }
        page.add(grid := Gtk.Grid(column_homogeneous=True, row_spacing=4, column_spacing=4))
        for place, (label, work) in enumerate(buttons.items()):
            button = Gtk.Button(label=label, sensitive=label != "Archive", name=label)
            button.connect("pressed", self.take_hold)
            button.connect("clicked", work)
            grid.attach(button, place % 3, place // 3, 1, 1)
        style = Gtk.CssProvider()
        style.load_from_data(b"#Red { background: #ff0000 }")
        Gtk.StyleContext.add_provider_for_screen(self.get_screen(), style, 800)
        return page

    def second_page(self):
        page = Gtk.Box(orientation=Gtk.Orientation.VERTICAL)
        page.add(done := Gtk.Button(label="Done"))
        done.connect("clicked", lambda _: self.pages.set_visible_child_name("first"))
        store = Gtk.ListStore(str)
        for number in range(1, 61):
            store.append([f"Row {number}"])
        rows = Gtk.TreeView(model=store, headers_visible=False, activate_on_single_click=True)
        rows.append_column(Gtk.TreeViewColumn("Rows", Gtk.CellRendererText(), text=0))
        rows.connect("row-activated", lambda _, path, __: self.say(f"Picked {store[path][0]}"))
        page.pack_start(Gtk.ScrolledWindow(child=rows), expand=True, fill=True, padding=0)
        return page

    def add_one(self, button):
        self.count += 1
        button.set_label(f"Count: {self.count}")

    def ask(self, _):
        dialog = Gtk.MessageDialog(
            transient_for=self, text="Delete everything?", buttons=Gtk.ButtonsType.OK_CANCEL
        )
        self.say("Deleted" if dialog.run() == Gtk.ResponseType.OK else "Kept")
        dialog.destroy()

    def take_hold(self, _):
        self.held_since = Gtk.get_current_event_time()

    def let_go(self, _):
        self.say("Held" if Gtk.get_current_event_time() - self.held_since >= 500 else "Tapped")

    def crash(self, _):
        print("The probe is giving up", flush=True)
        os.kill(os.getpid(), signal.SIGKILL)


Probe()
Gtk.main()
