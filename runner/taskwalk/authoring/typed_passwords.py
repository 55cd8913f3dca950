"""Notes the passwords that the shell's sentences type, so that a saved task only names them."""

import re
from dataclasses import replace

from taskwalk.authoring.live import Live
from taskwalk.authoring.passwords import SENSITIVE, Passwords, reference
from taskwalk.authoring.saving import LOGIN_IN_ADDRESS
from taskwalk.language.grammar import parse
from taskwalk.language.printer import sentence
from taskwalk.language.variables import escape
from taskwalk.running.acting.act import Actor
from taskwalk.running.items.stages import Stage
from taskwalk.ui.actions import ScreenAction, Type
from taskwalk.ui.checks import Running
from taskwalk.ui.finding.names import name_of
from taskwalk.ui.snapshot import Node
from taskwalk.ui.target import quote


class TypedPasswords:
    """An overseer: it sees the field itself, whether a phrase, a model or the words chose it."""

    def __init__(self, live: Live) -> None:
        self._live, self._names = live, Passwords(dict(live.environ))
        self._actor: Actor | None = None
        self._fields: dict[str, str] = {}
        """The name of the field that each went into."""
        self._recent: list[str] = []
        live.oversee(self)

    def begin(self, actor: Actor, stage: Stage) -> None:
        self._actor, self._recent = actor, []

    def permit(self, action: ScreenAction | Running) -> None:
        pass

    def before(self, action: ScreenAction, nodes: tuple[Node, ...]) -> None:
        if not (isinstance(action, Type) and self._actor and (now := self._actor.watch.latest)):
            return
        if not action.text.strip() or action.text in self._actor.secrets.values:
            return
        for field in filter(None, nodes or (now.focused,)):
            if "masked" in field.states or SENSITIVE.search(name_of(field, now)):
                self._fields.setdefault(action.text, name_of(field, now))
                self._recent.append(action.text)

    def after(self) -> None:
        pass

    def conceal_last(self, line: str) -> str:
        """The line that has just run. It may give what it has typed without quotes."""
        recent, self._recent = self._recent, []
        for value in sorted(recent, key=len, reverse=True):
            if (written := quote(escape(value))) in line:
                line = line.replace(written, quote(self._reference(value)))
            else:
                line = self._unquoted(line, value)
        return line

    def _unquoted(self, line: str, value: str) -> str:
        match parse(line):
            case (Type(text) as typing,) if text == escape(value):
                return sentence(replace(typing, text=self._reference(value)))
        word = rf"(?<![A-Za-z\d]){re.escape(escape(value))}(?![A-Za-z\d])"
        return re.sub(rf"({word})|\$\{{[^{{}}]*\}}", lambda m: self._hidden(m, value), line)

    def _hidden(self, found: re.Match[str], value: str) -> str:
        return self._reference(value) if found[1] else found[0]

    def conceal(self, text: str) -> str:
        for value in self._fields:
            if quote(escape(value))[1:-1] in text:
                self._reference(value)
        text = LOGIN_IN_ADDRESS.sub(lambda m: f"{m[1]}{self._reference(m[2])}@", text)
        return self._names.conceal(text)

    def conceal_value(self, value: str) -> str:
        return self._reference(value) if value in self._fields else self.conceal(value)

    def _reference(self, value: str) -> str:
        return reference(self._names.name_for(value, self._fields.get(value, "")))

    def lend(self, saved: str) -> list[str]:
        """Gives the names in a saved task that a run would not find. This session has them."""
        unset = self._names.unset([saved])
        self._live.environ.update({name: self._names.values[name] for name in unset})
        return unset
