"""What testers call an icon, where its picture has one meaning."""

from taskwalk.ui.snapshot import Node
from taskwalk.ui.text import plain, undecorated

# In each line, the names that icon sets give to a picture, then what a tester may call it.
_PICTURES = {
    "trash trashcan bin delete deleteforever deletebin": "delete remove trash bin",
    "pencil pen edit pencilsquare pentosquare squarepen modeedit editsquare": "edit pencil",
    "x xmark times close cross xlg × ✕ ✖ ⨯ ╳": "close x ×",
    "search magnify magnifyingglass magnifier 🔍": "search",
    "plus add pluslg ＋": "add plus +",
    "gear cog settings setting ⚙": "settings gear cog",
    "bars menu hamburger navicon ☰": "menu hamburger",
    "floppy floppydisk save 💾": "save",
    "copy contentcopy": "copy",
    "download filedownload": "download",
    "upload fileupload": "upload",
    "print printer": "print",
    "filter funnel filterlist": "filter",
    "refresh reload arrowclockwise refreshcw": "refresh reload",
    "cart shoppingcart cartshopping 🛒": "cart shoppingcart",
    "bell notifications 🔔": "notifications bell",
    "home house": "home",
    "logout signout rightfrombracket": "logout signout",
    "ellipsis ellipsisv ellipsish ellipsisvertical threedots threedotsvertical dotsvertical "
    "morevert morehoriz morevertical morehorizontal kebab ⋮ ⋯": "more ellipsis",
    "🗑": "delete remove trash bin",
    "✎ ✏": "edit pencil",
}
_CALLED = {
    picture: frozenset(called.split())
    for pictures, called in _PICTURES.items()
    for picture in map(plain, pictures.split())
}


def _key(text: str) -> str:
    return undecorated(text) or plain(text)


def depicts(words: str, node: Node) -> bool:
    """Whether a control that has no words shows an icon that these words stand for."""
    wanted = _key(words)
    return any(wanted in _CALLED.get(_key(one), ()) for one in (node.caption, *node.hints) if one)
