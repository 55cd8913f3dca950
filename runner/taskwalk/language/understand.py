"""The rungs of the ladder that need no screen: a team's phrase, then a literal sentence."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from taskwalk.errors import StepError
from taskwalk.language.forms import Meaning
from taskwalk.language.grammar import parse
from taskwalk.language.phrase import Phrase
from taskwalk.language.phrasebook import spell_out
from taskwalk.language.quotes import lex
from taskwalk.ui.actions import Ensure, Instruction, WaitUntil
from taskwalk.ui.checks import Check

DEEPEST_PHRASE = 16
LONGEST_MEANING = 2000

_OPTIONAL = re.compile(
    r"^(?:[(\[]optional[)\]]:?|optional ?[:-]|optionally,?) | [(\[]optional[)\]]\.?$", re.IGNORECASE
)
_CHECKING = re.compile(r"^(?:verify|check|confirm|ensure|make sure|assert)(?: that)?:? ", re.I)


class NotLiteral(StepError):
    """A sentence that only a model could carry out or judge."""

    def __init__(self, sentence: str, is_claim: bool) -> None:
        super().__init__(sentence)
        self.sentence, self.is_claim = sentence, is_claim


@dataclass(frozen=True)
class Optional:
    """Instructions that are passed over, with a note, where they can't be done."""

    instructions: "Script"


Script = tuple[Instruction | Optional, ...]


def without_optional_mark(sentence: str) -> tuple[str, bool]:
    bare = _OPTIONAL.sub("", sentence.strip())
    return bare, bare != sentence.strip()


def checks_something(script: Script) -> bool:
    return any(isinstance(one, Check | WaitUntil | Ensure) for one in script)


@dataclass(frozen=True)
class Wording:
    """What a task's sentences may draw on."""

    phrases: Sequence[Phrase] = ()
    names: Sequence[str] = ()
    """Of its test data and variables."""

    def action(self, sentence: str) -> Script:
        """Raises `NotLiteral`, or `StepError` for phrases that can't be spelled out."""
        return self._read(sentence, False, ())

    def expected(self, sentence: str) -> Script:
        """It must claim something: an expected result that only acts would always pass."""
        return self._read(sentence, True, ())

    def _read(self, text: str, is_claim: bool, using: tuple[Phrase, ...]) -> Script:
        lexed = lex(text)
        lines = [lexed.rewrite(line) for line in lexed.skeleton.split("\n")]
        if len(lines) == 1:
            return self._sentence(text.strip(), is_claim, using) if lexed.skeleton else ()
        try:
            return tuple(one for line in lines for one in self._sentence(line, is_claim, using))
        except NotLiteral:
            # A line may also be the wrapped end of the one before it.
            if meaning := self._literal(" ".join(lines), is_claim):
                return meaning
            raise

    def _sentence(self, text: str, is_claim: bool, using: tuple[Phrase, ...]) -> Script:
        claimed = _CHECKING.sub("", text)
        for wording in dict.fromkeys([text, claimed]):
            if found := spell_out(wording, self.phrases):
                # A phrase may wrap the literal sentence that it is named after.
                if found[0] in using and (meaning := self._literal(text, is_claim)):
                    return meaning
                script = self._phrase(*found, using)
                if checks_something(script) or not (is_claim or wording != text):
                    return script
                raise StepError(
                    f'The phrase "{found[0].wording}" in {found[0].source} is used as an expected '
                    "result, but it checks nothing. Add a check to it."
                )
        if meaning := self._literal(text, is_claim):
            return meaning
        raise NotLiteral(text, is_claim or claimed != text)

    def _literal(self, text: str, is_claim: bool) -> Meaning | None:
        meaning = parse(text, self.names)
        if meaning is None or not is_claim:
            return meaning
        claims = tuple(one.check if isinstance(one, Ensure) else one for one in meaning)
        return claims if all(isinstance(one, Check | WaitUntil) for one in claims) else None

    def _phrase(self, phrase: Phrase, filled: Phrase, using: tuple[Phrase, ...]) -> Script:
        using = (*using, phrase)
        if phrase in using[:-1]:
            circle = " → ".join(f'"{one.wording}"' for one in using[using.index(phrase) :])
            raise StepError(f"The phrases in {phrase.source} go round in a circle: {circle}.")
        if len(using) > DEEPEST_PHRASE:
            raise StepError(
                f'The phrase "{using[0].wording}" uses phrases more than {DEEPEST_PHRASE} deep, '
                "which is the limit."
            )
        script: list[Instruction | Optional] = []
        for action, expected in filled.steps:
            action, optional = without_optional_mark(action)
            step = self._read(action, False, using) + self._read(expected, True, using)
            script += [Optional(step)] if optional else step
            if _length(script) > LONGEST_MEANING:
                raise StepError(
                    f'The phrase "{using[0].wording}" comes to more than {LONGEST_MEANING:,} '
                    "steps, which is the limit."
                )
        return tuple(script)


def _length(script: Sequence[Instruction | Optional]) -> int:
    return sum(_length(one.instructions) if isinstance(one, Optional) else 1 for one in script)
