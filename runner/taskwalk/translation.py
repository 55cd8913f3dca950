"""Chooses the language of what people read, and looks messages up in its gettext catalog.

A message is a whole sentence in English, with `{named}` placeholders. What is stored, sent to a
model or read by a script is never passed through here.
"""

import gettext
import json
import os
import re
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import Any

ENGLISH = "en"
LANGUAGES = {ENGLISH: "en", "zh": "zh-CN"}
"""Each with its tag, as HTML's `lang` takes it."""
VARIABLE = "TASKWALK_LANG"
LOCALES = Path(__file__).with_name("locales")

_TRADITIONAL = {"hant", "tw", "hk", "mo"}
_ENTRY = re.compile(r'^(msg\w+)(?:\[\d+\])? ((?:".*"(?:\n|\Z))+)', re.MULTILINE)


def tr(text: str, /, **values: object) -> str:
    """The message in the current language, with its placeholders filled in."""
    if (name := language()) != ENGLISH:
        text = catalog(name, "messages").gettext(text)
    return text.format_map(values) if values else text


def trn(one: str, several: str, count: int, /, **values: object) -> str:
    """A message that depends on a number, which is its `{count}`."""
    return _messages().ngettext(one, several, count).format(count=count, **values)


def trc(context: str, text: str, /, **values: object) -> str:
    """A message whose English is the same as that of another, which means something else."""
    text = _messages().pgettext(context, text)
    return text.format_map(values) if values else text


def marked(text: str) -> str:
    """Puts a constant into the catalog. Pass it to `tr` where it is shown."""
    return text


def for_templates() -> dict[str, Any]:
    """Globals for Jinja's HTML. A message may hold tags, and its values are escaped."""
    from markupsafe import Markup, escape

    safe = cache(Markup)

    def filled(text: str, values: dict[str, object]) -> Markup:
        # Several times faster than Markup.format, which a large run's reports would feel.
        shown = {name: one if isinstance(one, int) else escape(one) for name, one in values.items()}
        return Markup(text.format_map(shown)) if values else safe(text)

    def one(text: str, /, **values: object) -> Markup:
        return filled(tr(text), values)

    def several(one: str, several: str, count: int, /, **values: object) -> Markup:
        return filled(_messages().ngettext(one, several, count), {"count": count, **values})

    def within(context: str, text: str, /, **values: object) -> Markup:
        return filled(trc(context, text), values)

    return {"tr": one, "trn": several, "trc": within, "html_lang": lambda: LANGUAGES[language()]}


def for_scripts() -> dict[str, list[str]]:
    """For a page's JavaScript: the forms of each message, by its English singular."""
    return dict(catalog(language(), "messages").forms) if language() != ENGLISH else {}


@dataclass
class _Choice:
    setting: Callable[[], str | None] = lambda: None
    encoding: str = "utf-8"
    """The console's."""
    found: dict[str, str] = field(default_factory=dict)


_choice = _Choice()
_spoken: ContextVar[str | None] = ContextVar("language", default=None)


def language() -> str:
    """English where the console could not show the language that was chosen."""
    if found := _spoken.get() or _choice.found.get("console"):
        return found
    sample = "".join(catalog(_chosen(), "messages").forms.get("Passed", ()))
    fits = sample.encode(_choice.encoding, "replace").decode(_choice.encoding) == sample
    return _choice.found.setdefault("console", _chosen() if fits else ENGLISH)


@contextmanager
def speaking(name: str) -> Iterator[None]:
    """For this thread or task alone, as a server needs it for one request."""
    token = _spoken.set(known(name) or ENGLISH)
    try:
        yield
    finally:
        _spoken.reset(token)


def in_files() -> AbstractContextManager[None]:
    """The language that was chosen, whatever the console can show."""
    return speaking(_spoken.get() or _chosen())


@contextmanager
def chosen_for_process(
    flag: str | None, setting: Callable[[], str | None], encoding: str
) -> Iterator[None]:
    """The setting is read only once a message is needed. Child processes inherit the flag."""
    global _choice
    before, variable = _choice, os.environ.get(VARIABLE)
    _choice = _Choice(setting, encoding)
    if flag:
        os.environ[VARIABLE] = flag
    try:
        yield
    finally:
        _choice = before
        os.environ.pop(VARIABLE, None)
        os.environ.update({} if variable is None else {VARIABLE: variable})


def known(name: str) -> str | None:
    """Our language for a locale or a tag, such as `zh_CN.UTF-8`, if we have one."""
    first, *rest = re.split(r"[-_.@]", name.strip().lower())
    if first == "zh" and "hans" not in rest and _TRADITIONAL.intersection(rest):
        return None
    return first if first in LANGUAGES else None


def accepted(header: str) -> str:
    """For a request with this Accept-Language. A flag or a setting wins over the browser."""
    ranked = []
    for part in header.split(",")[:32]:
        if found := re.fullmatch(r"\s*([\w-]+)\s*(?:;\s*q=([01](?:\.\d*)?)\s*)?", part):
            ranked.append((float(found[2] or 1), found[1]))
    ranked.sort(key=lambda one: -one[0])
    return _asked_for() or _first_known(name for rank, name in ranked if rank) or _chosen()


def _asked_for() -> str | None:
    if "asked" not in _choice.found:
        _choice.found["asked"] = known(os.environ.get(VARIABLE) or _choice.setting() or "") or ""
    return _choice.found["asked"] or None


def _chosen() -> str:
    return _asked_for() or _first_known(_locales()) or ENGLISH


def _first_known(names: Iterable[str]) -> str | None:
    return next(filter(None, map(known, names)), None)


def _locales() -> list[str]:
    named = next(filter(None, map(os.environ.get, ("LC_ALL", "LC_MESSAGES", "LANG"))), "")
    if named in ("C", "POSIX"):  # As in GNU gettext, this overrules LANGUAGE.
        return []
    names = [name for name in (*os.environ.get("LANGUAGE", "").split(":"), named) if name]
    return names or [_display_language()]


def _display_language() -> str:
    if sys.platform != "win32":
        return ""
    import ctypes
    import locale

    return locale.windows_locale.get(ctypes.windll.kernel32.GetUserDefaultUILanguage(), "")


class Catalog(gettext.GNUTranslations):
    """Read from the .po file itself, so that there is no compiled copy to go stale."""

    def __init__(self, text: str) -> None:
        super().__init__()
        self.forms = dict(_entries(text))
        rule = re.search(r"plural=([^;\n]+)", self.forms.pop("", [""])[0])
        self.plural = gettext.c2py(rule[1] if rule else "n != 1")
        self._catalog: dict[str | tuple[str, int], str] = {}
        for key, forms in self.forms.items():
            self._catalog[key] = forms[0]
            self._catalog.update({(key, number): form for number, form in enumerate(forms)})


def _entries(text: str) -> Iterator[tuple[str, list[str]]]:
    for block in text.split("\n\n"):
        key, forms = "", []
        for word, quoted in _ENTRY.findall(block):
            value = "".join(json.loads(line, strict=False) for line in quoted.split("\n") if line)
            if word == "msgstr":
                forms.append(value)
            elif word != "msgid_plural":
                key += value + "\x04" * (word == "msgctxt")
        if forms and all(forms) and not re.search(r"^#,.*\bfuzzy\b", block, re.MULTILINE):
            yield key, forms


@cache
def catalog(name: str, domain: str) -> Catalog:
    """English has an empty one, and reads no file."""
    if name == ENGLISH:
        return Catalog("")
    return Catalog((LOCALES / name / f"{domain}.po").read_text("utf-8"))


def _messages() -> Catalog:
    return catalog(language(), "messages")
