"""Gets the model what it lacks: from a kept answer, or from the person at the terminal."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from itertools import count
from pathlib import Path
from typing import Protocol, runtime_checkable

from taskwalk.agent.body import Wish
from taskwalk.errors import StepError
from taskwalk.recordings import answers
from taskwalk.recordings.model import Answer
from taskwalk.results.model import Question
from taskwalk.running.learning.screen_kinds import app_of
from taskwalk.running.values import Values
from taskwalk.running.watching.watch import Watch
from taskwalk.secrets import MASK, REFERENCE

PREFIX = "ANSWER_"
"""Of the secrets that answer questions. A model can't ask for any other environment variable."""

_LONGEST_QUESTION = 300
_SECRET = re.compile(
    r"pass[ _-]?(?:word|wort|code|phrase)|passwd|secret|credential|(?<![a-z])(?:pin|token|cv[cv]"
    r"|pwd|otp|(?:api|access|private|licen[cs]e)[ _-]?key|card[ _-]?number)(?![a-z])",
    re.IGNORECASE,
)


@runtime_checkable
class Person(Protocol):
    """A `Confirm` that can also take an answer in words."""

    def answer(self, question: str, *, hidden: bool) -> str: ...


@dataclass
class Questions:
    values: Values
    watch: Watch
    cache_dir: Path
    person: Person | None
    warn: Callable[[str], None]
    asked: list[Question] = field(default_factory=list)
    """In the running step."""
    told: list[str] = field(default_factory=list)
    """The answers to this task's own questions, which count as its data."""

    def known(self) -> list[tuple[str, str]]:
        """The kept questions about this app with their answers, as the model may see them."""
        pairs = [(one.question, self._value(one)) for one in self._kept()]
        return [pair for pair in pairs if pair[1]]

    def ask(self, wish: Wish) -> str:
        """The answer, or the variable that holds it. Raises `StepError` where there is none."""
        question = " ".join(self.values.veil(wish.question).split())[:_LONGEST_QUESTION]
        name = "_".join(re.findall(r"[a-z\d]+", wish.name.lower()))[:40] or "answer"
        kept = next((one for one in self._kept() if one.is_for(self._app, question)), None)
        if not wish.changes and kept and (value := self._value(kept)):
            return self._answered(question, value)
        if wish.is_secret or _SECRET.search(f"{question} {name}"):
            secret = kept.secret if kept and kept.secret else self._free(PREFIX + name.upper())
            return self._secret(question, secret, changes=wish.changes)
        if name in map(str.casefold, (*self.values.task.settings.vars, *self.values.task.data)):
            return self._answered(question, f"${{{name}}}")
        ahead = f'give "{name}" under "vars" in a rules file, or as --var {name}=VALUE'
        answer = self._from_person(question, ahead, hidden=False)
        if not wish.changes:
            self._keep(Answer(app=self._app, question=question, answer=self.values.veil(answer)))
        return self._answered(question, answer)

    def restore(self, sentences: Sequence[str]) -> None:
        """Recorded sentences may type a secret that a person gave on an earlier run."""
        names = dict.fromkeys(REFERENCE.findall(" ".join(sentences)))
        for name in (name for name in names if name.startswith(PREFIX)):
            if self.values.secrets.has(name):
                self.values.adopt(name)
            else:
                kept = (one.question for one in self._kept() if one.secret == name)
                self._secret(next(kept, f"What is {name}?"), name)

    def _secret(self, question: str, name: str, *, changes: bool = False) -> str:
        secrets = self.values.secrets
        if not secrets.has(name) or (changes and secrets.was_given(name)):
            ahead = f"set the environment variable {name}, or add it to .env"
            secrets.give(name, self._from_person(question, ahead, hidden=True))
            if not changes:
                self._keep(Answer(app=self._app, question=question, secret=name))
        self.values.adopt(name)
        self.asked.append(Question(text=question, answer=MASK))
        return f"${{secret:{name}}}"

    def _free(self, name: str) -> str:
        """What a person gave for one question must not answer another that is named alike."""
        names = (name if number == 1 else f"{name}_{number}" for number in count(1))
        taken = {one.secret for one in self._all()}
        return next(n for n in names if n not in taken and not self.values.secrets.was_given(n))

    def _from_person(self, question: str, ahead: str, *, hidden: bool) -> str:
        said = f"{self.values.task.id} asks: {question}"
        answer = self.person.answer(said, hidden=hidden) if self.person else ""
        if not answer.strip():
            self.asked.append(Question(text=question))
            how = "It got no answer" if self.person else "Nobody was at a terminal to answer"
            raise StepError(
                f"The step needs an answer to “{question}” {how}. To answer ahead of time, {ahead}."
            )
        return answer if hidden else answer.strip()

    def _answered(self, question: str, answer: str) -> str:
        self.told.append(answer)
        shown = MASK if REFERENCE.search(answer) else self.values.plain(answer)
        self.asked.append(Question(text=question, answer=shown))
        return answer

    def _value(self, kept: Answer) -> str:
        if not (kept.secret.startswith(PREFIX) and self.values.secrets.has(kept.secret)):
            return kept.answer
        self.values.adopt(kept.secret)
        return f"${{secret:{kept.secret}}}"

    @property
    def _app(self) -> str:
        return self.values.veil(app_of(self.values.task.settings, self.watch.latest))

    @property
    def _most(self) -> int:
        settings = self.values.task.settings
        return settings.keep_answers if settings.questions else 0

    def _all(self) -> Sequence[Answer]:
        try:
            return answers.load(self.cache_dir) if self._most else ()
        except StepError as error:
            self.warn(f"The kept answers were passed over: {error}")
            return ()

    def _kept(self) -> list[Answer]:
        return [one for one in self._all()[-self._most :] if one.app == self._app]

    def _keep(self, answer: Answer) -> None:
        try:
            if self._most:
                answers.add(self.cache_dir, answer, self._most)
        except StepError as error:
            self.warn(f"The answer was not kept: {error}")
