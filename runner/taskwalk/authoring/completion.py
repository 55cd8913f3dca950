"""Completes commands, tasks' names, sentences, phrases and the names of what is on the screen."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping

from prompt_toolkit.completion import CompleteEvent, Completer, Completion
from prompt_toolkit.document import Document

from taskwalk.authoring.live import Live
from taskwalk.language.action_forms import ACTION_FORMS
from taskwalk.language.check_forms import CHECK_FORMS
from taskwalk.language.variables import escape
from taskwalk.secrets import Secrets
from taskwalk.ui.finding.names import name_of
from taskwalk.ui.snapshot import CONTROLS, Snapshot
from taskwalk.ui.target import quote

_LONGEST_NAME = 60
_MOST_CONTROLS = 300
_NAMING = ("/run", "/view", "/edit")


def controls_on(snapshot: Snapshot | None, secrets: Secrets) -> dict[str, str]:
    """The role of each, by its name."""
    found: dict[str, str] = {}
    if snapshot is None:
        return found
    for node in [one for one in snapshot.nodes if one.role in CONTROLS][:_MOST_CONTROLS]:
        name = " ".join(name_of(node, snapshot).split())
        if name and len(name) <= _LONGEST_NAME and name.isprintable() and not secrets.shows(name):
            found.setdefault(name, node.role)
    return found


class Suggestions(Completer):
    def __init__(
        self,
        live: Live,
        commands: Callable[[], Mapping[str, str]],
        tasks: Callable[[], Iterable[str]],
    ) -> None:
        self._live, self._commands, self._tasks = live, commands, tasks
        self._read: tuple[Snapshot | None, dict[str, str]] = None, {}

    def get_completions(self, document: Document, _: CompleteEvent) -> Iterator[Completion]:
        typed = document.text_before_cursor.lstrip()
        command, gap, rest = typed.partition(" ")
        if typed.startswith("/") and not gap:
            yield from _starting(typed, self._commands().items())
        elif command in _NAMING:
            names = (one for one in self._tasks() if rest.casefold() in one.casefold())
            yield from (Completion(name, -len(rest)) for name in names)
        elif not typed.startswith("/"):
            yield from self._names(typed)
            yield from _starting(
                typed, ((one.wording, "phrase") for one in self._live.task.phrases)
            )
            forms = (*ACTION_FORMS, *CHECK_FORMS)
            yield from _starting(typed, ((e, form.kind) for form in forms for e in form.examples))

    def _names(self, typed: str) -> Iterator[Completion]:
        if self._read[0] is not self._live.latest:
            latest = self._live.latest
            self._read = latest, controls_on(latest, self._live.project.secrets)
        if typed.count('"') % 2:
            start = typed[typed.rindex('"') :]
        elif word := re.search(r'(?<=\s)[^\s"]*$', typed):
            start = word[0]
        else:
            return
        for name, role in self._read[1].items():
            if name.casefold().startswith(start.removeprefix('"').casefold()):
                yield Completion(quote(escape(name)), -len(start), display_meta=role)


def _starting(typed: str, known: Iterable[tuple[str, str]]) -> Iterator[Completion]:
    for text, about in dict(known).items():
        if text.casefold().startswith(typed.casefold()):
            yield Completion(text, -len(typed), display_meta=about)
