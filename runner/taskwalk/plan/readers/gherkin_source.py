"""Parses Gherkin as people type it, and refuses what its parser would take for a description."""

import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any, cast

from gherkin.dialect import DIALECTS
from gherkin.errors import NoSuchLanguageException, ParserException
from gherkin.parser import Parser
from gherkin.token_matcher import TokenMatcher
from rapidfuzz.distance import OSA

from taskwalk.errors import UnreadableFile
from taskwalk.plan import limits
from taskwalk.plan.readers.case import check_case_count, check_passage
from taskwalk.plan.readers.prose.wording import excerpt

_MOST_LINES = 400_000
_MOST_CELLS = 400_000
_MOST_ROWS = 100_000
_LANGUAGE = re.compile(r"^[ \t]*+#[ \t]*+language[ \t]*+:[ \t]*+([\w-]+)", re.MULTILINE | re.I)
_FIRST_TITLE = re.compile(r"^[ \t]*+([^#@\s][^:：\n]{0,40})[:：]", re.MULTILINE)
_TITLE = re.compile(r"([^:：]{1,40})[:：](.*)")
# The parser takes a time that grows with the square of such a gap.
_WIDE_GAP = re.compile(r"[^|\s]\s{200,}+[^|\s]")
_TITLES = ("feature", "rule", "background", "scenario", "scenarioOutline", "examples")
_STEPS = ("given", "when", "then", "and", "but")
_PARTS = {
    "StepLine": "a step",
    "TableRow": "a table's row",
    "ScenarioLine": "a scenario",
    "FeatureLine": '"Feature:"',
    "DocStringSeparator": 'a line of """',
}


@dataclass
class Feature:
    language: str
    kinds: Mapping[str, str]
    """Given, When or Then, for each keyword that does not just continue the step before."""
    outline_keywords: frozenset[str]
    tree: dict[str, Any] = field(default_factory=dict)
    added_lines: int = 0
    warnings: list[str] = field(default_factory=list)

    def place(self, node: Mapping[str, Any]) -> str:
        return f"line {node['location']['line'] - self.added_lines}"


class _Parser(Parser):
    def match_token(self, state: int, token: Any, context: Any) -> int:
        """The parser's own builds a table of all its states for every line."""
        return cast(int, getattr(self, f"match_token_at_{state}")(token, context))


def parse_feature(text: str) -> Feature:
    if text.count("\n") > _MOST_LINES or text.count("|") + text.count("@") > _MOST_CELLS:
        limit = f"{_MOST_LINES:,} lines, or {_MOST_CELLS:,} cells and tags"
        raise UnreadableFile(f"the file is over the limit of {limit}. Split it.")
    language = _language(text)
    words = cast(Mapping[str, list[str]], DIALECTS[language])
    joining = {*words["and"], *words["but"]}
    kinds = {each: kind.title() for kind in _STEPS[:3] for each in {*words[kind]} - joining}
    outlines = frozenset(words["scenarioOutline"]) - frozenset(words["scenario"])
    feature, keywords = Feature(language, kinds, outlines), _Keywords(words)
    lines = list(keywords.tidied(text.split("\n")))
    if not keywords.has_feature:
        lines.insert(0, f"{words['feature'][0]}:")
        feature.added_lines = 1
    parser = _Parser()
    parser.stop_at_first_error = True
    try:
        document = parser.parse("\n".join(lines), TokenMatcher(language))
    except ParserException as error:
        line = min(error.location["line"], len(lines)) - feature.added_lines
        raise UnreadableFile(f"line {line}: {_explained(error)}") from None
    feature.tree = cast(dict[str, Any], document.get("feature", {}))
    feature.warnings = keywords.warnings
    return feature


def _language(text: str) -> str:
    """The one that a comment names, or else the one whose keywords the file uses."""
    title = _FIRST_TITLE.search(text)
    if named := _LANGUAGE.search(text, 0, title.start() if title else len(text)):
        known = {code.lower(): code for code in DIALECTS}
        code = named[1].lower().replace("_", "-")
        if found := known.get(code) or known.get(code.partition("-")[0]):
            return found
        line = text.count("\n", 0, named.start()) + 1
        raise UnreadableFile(
            f'line {line}: Gherkin has no language "{named[1]}". Use a code such as en or zh-CN.'
        )
    starts = [line.strip().casefold() for line in text[:20_000].split("\n")]

    def fit(code: str) -> int:
        words = cast(Mapping[str, list[str]], DIALECTS[code])
        titles = tuple(word.casefold() for kind in _TITLES for word in words[kind])
        steps = tuple(word.casefold() for kind in _STEPS for word in words[kind])
        return sum(3 * line.startswith(titles) + line.startswith(steps) for line in starts)

    english = title and title[1].strip().lower() == "feature" and "scenario" in text.lower()
    return "en" if english else max(["en", *DIALECTS], key=fit)


def _explained(error: ParserException) -> str:
    message = str(error).partition("): ")[2]
    if isinstance(error, NoSuchLanguageException) or "expected:" not in message:
        cause = message.replace(
            "inconsistent cell count within the table", "its rows differ in length"
        )
        return f"this is not valid Gherkin: {cause[:1].lower()}{cause[1:]}. Put the line right."
    wanted = [name for part, name in _PARTS.items() if f"#{part}" in message.partition(", got")[0]]
    wanted = wanted[:-1] if len(wanted) > 1 and wanted[-1].startswith("a line") else wanted
    return (
        f"this is not valid Gherkin. Here it takes {' or '.join(wanted)}. Start a step with a "
        "keyword such as Given, keep it on one line, and start a comment with #."
    )


class _Keywords:
    """Follows the lines as the parser will, to see which it would pass over."""

    def __init__(self, words: Mapping[str, list[str]]) -> None:
        self.titles = {word.casefold(): (word, kind) for kind in _TITLES for word in words[kind]}
        steps = sorted({word for kind in _STEPS for word in words[kind]}, key=len, reverse=True)
        self.steps = {word.strip().casefold(): word for word in steps}
        self.exact = tuple(steps)
        self.outcomes = tuple(word.casefold() for word in words["then"] if word != "* ")
        choices = (
            re.escape(word.strip()) + (r"(?:\s*:\s*|\s+)" if word.endswith(" ") else "")
            for word in steps
        )
        self.loose = re.compile("|".join(choices), re.IGNORECASE)
        self.has_feature, self.warnings, self.lines = False, list[str](), 0
        self.within, self.has_steps, self.scenarios, self.misspelt = "", False, 0, ""
        self.rows = 0

    def tidied(self, lines: list[str]) -> Iterator[str]:
        """With keywords in their own letter case, spacing and colon."""
        fence = ""
        for number, raw in enumerate(lines, 1):
            line, place = raw.strip(), f"line {number}"
            check_passage(raw, place)
            if fence or (self.has_steps and line.startswith(('"""', "```"))):
                fence = "" if fence and line.startswith(fence) else fence or line[:3]
                yield raw
            elif line.startswith("#"):
                yield "#"
            else:
                yield self._tidied(line, place) if line and line[0] != "@" else line

    def _tidied(self, line: str, place: str) -> str:
        if line[0] == "|":
            return self._row(line, place)
        if (title := _TITLE.match(line)) and (
            found := self.titles.get(" ".join(title[1].casefold().split()))
        ):
            word, self.within = found
            self.has_steps, self.misspelt, self.lines = False, "", 0
            self.has_feature |= self.within == "feature"
            self.scenarios += self.within.startswith("scenario")
            check_case_count(self.scenarios)
            return f"{word}:{title[2]}"
        self.lines += 1
        if self.lines > limits.STEPS:
            raise UnreadableFile(
                f"{place}: this is over the limit of {limits.STEPS:,} steps. Split it."
            )
        step = self.loose.match(line)
        if step and self.within in ("background", "scenario", "scenarioOutline"):
            self.has_steps = True
            if line.startswith(self.exact):
                return line
            return (
                self.steps.get(step[0].strip(" \t\xa0:").casefold(), step[0]) + line[step.end() :]
            )
        if not self.has_steps:
            self._check_description(line, place, is_step=bool(step))
        return line

    def _row(self, line: str, place: str) -> str:
        self.rows += 1
        if self.rows > _MOST_ROWS:
            limit = f"{limits.CASES:,} cases and {_MOST_ROWS:,} rows of tables"
            raise UnreadableFile(f"the file is over the limits of {limit}. Split it.")
        if _WIDE_GAP.search(line):
            raise UnreadableFile(f"{place}: a cell is over the limit of 200 spaces in a row.")
        if not self.has_steps and self.within not in ("examples", "feature", "rule"):
            raise UnreadableFile(
                f'{place}: this table has no step or "Examples:" above it. Add it.'
            )
        # The parser leaves out whatever follows the last bar.
        rest = line.rpartition("|")[2].strip()
        return f"{line} |" if rest and not rest.startswith("#") else line

    def _check_description(self, line: str, place: str, *, is_step: bool) -> None:
        first = re.split(r"[\s:：]", line, maxsplit=1)[0].casefold()
        if self.within in ("", "feature", "rule"):
            if _is_near(first, (word.partition(" ")[0] for word in self.titles)):
                self.misspelt = place
            elif is_step and (self.misspelt or not self.within):
                raise UnreadableFile(
                    f"{self.misspelt or place}: steps stand here outside any scenario. Put a line "
                    'such as "Scenario: Pay" above them, with its colon.'
                )
            elif line.casefold().startswith(self.outcomes):
                self.warnings.append(
                    f'{place}: "{excerpt(line)}" is outside any scenario, so it is not run.'
                )
        elif is_step or _is_near(first, self.steps):
            raise UnreadableFile(
                f'{place}: "{excerpt(line)}" looks like a step, but would be a description. '
                "Put its keyword right, and keep it above any examples."
            )


def _is_near(word: str, known: Iterable[str]) -> bool:
    """A slip of one letter. "The", "They" and "Them" are no slips for "Then"."""
    if word in ("the", "they", "them", "than", "ten", "gives", "give") or len(word) < 3:
        return False
    return any(len(each) > 3 and OSA.distance(word, each, score_cutoff=1) <= 1 for each in known)
