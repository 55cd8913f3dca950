"""A GTK app with several windows, tabs, a long table and bad habits. For the system's Python."""

import os
import time

import gi

gi.require_version("Gtk", "3.0")
from gi.repository import Gdk, Gtk  # noqa: E402

said = Gtk.Label(label="Nothing yet")


def button(label, work):
    made = Gtk.Button(label=label)
    made.connect("clicked", lambda _: work())
    return made


def column(*widgets):
    box = Gtk.Box(orientation=Gtk.Orientation.VERTICAL, spacing=4)
    for widget in widgets:
        box.pack_start(widget, isinstance(widget, Gtk.ScrolledWindow | Gtk.Notebook), True, 0)
    return box


def window(title, content, **size):
    made = Gtk.Window(title=title, child=content, **size)
    made.show_all()
    return made


def table(count):
    store = Gtk.ListStore(str, str)
    for number in range(1, count + 1):
        store.append([f"Invoice {number}", "Paid" if number % 2 else "Open"])
    view = Gtk.TreeView(model=store)
    for place, title in enumerate(("Number", "Status")):
        view.append_column(Gtk.TreeViewColumn(title, Gtk.CellRendererText(), text=place))
    view.connect("row-activated", lambda _, path, __: said.set_text(f"Opened {store[path][0]}"))
    return Gtk.ScrolledWindow(child=view)


def show_menu(_, event):
    if event.button == 3:
        menu.popup_at_pointer(event)


def tell_keys():
    said.set_text(f"Keys: {sum(name.endswith('_API_KEY') for name in os.environ)}")


menu = Gtk.Menu()
menu.append(item := Gtk.MenuItem(label="Stamp"))
item.connect("activate", lambda _: said.set_text("Stamped"))
menu.show_all()
letter = button("Letter", lambda: said.set_text("Letter clicked"))
letter.connect("button-press-event", show_menu)
parcel = Gtk.Button(label="Parcel")
parcel.drag_source_set(Gdk.ModifierType.BUTTON1_MASK, [], Gdk.DragAction.COPY)
parcel.drag_source_add_text_targets()
parcel.connect("drag-data-get", lambda _, __, data, *___: data.set_text("parcel", -1))
tray = Gtk.Button(label="Tray")
tray.drag_dest_set(Gtk.DestDefaults.ALL, [], Gdk.DragAction.COPY)
tray.drag_dest_add_text_targets()
tray.connect("drag-data-received", lambda *given: said.set_text(f"Filed {given[4].get_text()}"))
search = Gtk.Entry(placeholder_text="Customer")
search.connect("activate", lambda _: said.set_text(f"Searched for {search.get_text()}"))
search.connect("key-press-event", lambda *_: print("A key was pressed", flush=True))
far = [button(f"Drawer {n}", lambda n=n: said.set_text(f"Drew {n}")) for n in range(1, 31)]
second = column(Gtk.Label(label="Only in the annex"))
tools = column(
    letter,
    search,
    parcel,
    tray,
    button("Annex", lambda: window("Annex", second, default_width=200, default_height=100)),
    button("Keys", tell_keys),
    button("Freeze", lambda: (print("Freezing", flush=True), time.sleep(600))),
    button("Fail", lambda: (print("Out of paper", flush=True), os._exit(3))),
)
pages = {"Tools": tools, "Invoices": table(25), "Archive": table(3000)}
pages["Drawers"] = Gtk.ScrolledWindow(child=column(*far))
book = Gtk.Notebook()
for title, page in pages.items():
    book.append_page(page, Gtk.Label(label=title))
main = window("Office", column(said, book), default_width=420, default_height=400)
main.connect("destroy", Gtk.main_quit)
Gtk.main()
