"""Given, When and Then, where they stand in a document or a cell and not in a Gherkin file."""

import re

# German is left out: "Dann" starts an action as often as a result.
_WORDS = {
    "given": "Given, Dado que, Dado, Dada, Étant donné que, Étant donné, Soit, Дано, Допустим",
    "when": "When, Quando, Cuando, Quand, Lorsque, Когда",
    "then": "Then, Então, Entao, Entonces, Alors, Тогда",
    "and": "And, E, Y, Et, И",
    "but": "But, Mas, Pero, Mais, Но",
}
_ENGLISH = {word.lower(): name for name, words in _WORDS.items() for word in words.split(", ")}


def spelt(*keywords: str) -> str:
    """A pattern for these keywords in any of the languages, capitalised or in capitals."""
    words = [word for keyword in keywords for word in _WORDS[keyword].split(", ")]
    return "|".join((*words, *map(str.upper, words)))


def in_english(word: str) -> str:
    return _ENGLISH.get(word.lower(), "")


KEYWORD = re.compile(rf"({spelt(*_WORDS)}) +(?=\S)")
