"""The names of keys, as testers write them and as the vocabulary spells them."""

import re

_MODIFIERS = {
    "Ctrl": "ctrl|control|strg",
    "Alt": "alt|option",
    "Shift": "shift",
    "Meta": "meta|cmd|command|win|windows",
}
_KEYS = {
    "Enter": "enter|return",
    "Escape": "esc|escape",
    "Tab": "tab",
    "Space": "space|space ?bar",
    "Backspace": "backspace",
    "Delete": "del|delete",
    "Insert": "insert",
    "Home": "home",
    "End": "end",
    "PageUp": "page ?up|pgup",
    "PageDown": "page ?down|pgdn",
    **{f"Arrow{way}": f"arrow ?{way}|{way}(?: arrow)?" for way in ("Up", "Down", "Left", "Right")},
    **{f"F{number}": f"f{number}" for number in range(1, 13)},
}
DEVICE_KEYS = {
    "Back": "back",
    "Menu": "menu",
    "Recents": "recents|recent apps|overview|app switch(?:er)?",
    "VolumeUp": "volume[ -]?up",
    "VolumeDown": "volume[ -]?down",
    "VolumeMute": "(?:volume[ -]?)?mute",
    "Power": "power",
    "Search": "search",
    "Camera": "camera",
}
"""A phone's own, beside Home."""
KEY_NAMES = "|".join((_KEYS | DEVICE_KEYS).values())
# In quotes, the other names of keys are as likely to be written on a button.
ONLY_KEYS = re.compile(r"Enter|Escape|Tab|Space|Backspace|F\d+|Arrow\w+|\w+\+.+")


def parse_keys(text: str) -> str | None:
    """`ctrl + s` as `Ctrl+S`."""
    if name := _spelled(text, DEVICE_KEYS):
        return name
    *held, key = re.split(r" ?[+-] ?(?=.)", text.strip("[]<>"))
    modifiers = [_spelled(word, _MODIFIERS) for word in held]
    name = key.upper() if re.fullmatch("[A-Za-z0-9]", key) else _spelled(key, _KEYS)
    if name is None or None in modifiers:
        return None
    return "+".join([*(modifier for modifier in _MODIFIERS if modifier in modifiers), name])


def _spelled(word: str, table: dict[str, str]) -> str | None:
    return next((name for name, ways in table.items() if re.fullmatch(ways, word, re.I)), None)
