"""Reads AskUI's `procedures` folder, whose files are phrases that steps call by name."""

import os
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path

from taskwalk.errors import UnreadableFile, did_you_mean
from taskwalk.language.checking import CHECKING
from taskwalk.language.phrase import Phrase
from taskwalk.plan.declared import BadSetting, at, printable
from taskwalk.plan.files import naming, read_bytes
from taskwalk.plan.listing import list_folder
from taskwalk.plan.model import Remark, Task
from taskwalk.plan.phrases import sentences_of
from taskwalk.plan.readers import reader_for
from taskwalk.plan.readers.reading import Reading

_FOLDER = "procedures"
_VERB = r"(?:execute|run|call|perform|follow|use|invoke) (?:the )?"
_NAME = r"""(?:["'`*“]++([^"'`*”]{1,80})["'`*”]++|([\w-]++)(?:\.md)?)"""
_CALL = re.compile(rf"{_VERB}(?:procedure:? {_NAME}|{_NAME} procedure\b)(.*)", re.I | re.DOTALL)
_THEN = re.compile(r"(?:[,.;]? and then|[,.;]? then|,? and|[.;]) (.+)", re.IGNORECASE | re.DOTALL)
_SO_THAT = re.compile(rf",? to (?:{CHECKING})(?: that)? (.+)", re.I)


@dataclass(frozen=True)
class Procedures:
    folder: Path | None = None
    phrases: Mapping[str, Phrase] = field(default_factory=dict)
    """By `_key` of the file's name. One that can't be read has no steps."""
    warnings: tuple[Remark, ...] = ()
    account: tuple[Remark, ...] = ()

    def applied(self, task: Task) -> Task:
        """The task, with a phrase for each sentence of its own that calls a procedure."""
        if not self.phrases:
            return task
        own = dict(_sentences(task))
        shared = (text for phrase in task.phrases for step in phrase.steps for text in step)
        phrases: dict[str, Phrase | None] = {}
        reached: dict[str, Phrase] = {}
        waiting, problem = [*shared, *own], task.problem
        while waiting:
            text = waiting.pop()
            if "procedure" not in text.lower() or text in phrases:
                continue
            called, fault = self._called(text)
            # With no steps, it is an error wherever another phrase comes to it.
            phrases[text] = Phrase(text, (), _FOLDER) if fault else self._phrase(text)
            if fault and text in own:
                problem = problem or _naming(task, own[text], fault)
            reached |= {each.source: each for each in called}
            waiting += [inner for each in called for step in each.steps for inner in step]
        if not phrases:
            return task
        for_the_model = reached.values() if None in phrases.values() else ()
        return replace(
            task,
            phrases=(*task.phrases, *filter(None, phrases.values())),
            rules=(*task.rules, *map(_described, for_the_model)),
            problem="" if task.skip else problem,
        )

    def _called(self, text: str) -> tuple[list[Phrase], str]:
        """The procedures that a sentence names, and why a model would have to make them up."""
        call = _CALL.match(text)
        name = _name(call) if call else ""
        exact = self.phrases.get(_key(name))
        # "Follow the procedure on screen" names none.
        if call and not exact and (call[1] or (call[2] and not call[5].strip(". "))):
            known = did_you_mean(name, [each.wording for each in self.phrases.values()])
            return [], f'there is no procedure "{name}" in {_FOLDER}/. Write it there.{known}'
        called = [exact] if exact else [v for k, v in self.phrases.items() if k in _key(text)]
        broken = next((each.source for each in called if not each.steps), "")
        return called, broken and f"{broken} can't be read, or has no steps. Put it right."

    def _phrase(self, text: str) -> Phrase | None:
        """None where the rest of the sentence changes the call, so that only a model can tell."""
        call = _CALL.match(text)
        if not call or not (called := self.phrases.get(_key(_name(call)))):
            return None
        rest = call[5].rstrip(". ")
        then, claim = _THEN.fullmatch(rest), _SO_THAT.fullmatch(rest)
        if rest and not then and not claim:
            return None
        after = [(then[1], "")] if then else [("", claim[1])] if claim else []
        return Phrase(text, (*called.steps, *after), called.source)


def read_procedures(root: Path, project: Path) -> Procedures:
    """They stand beside the folder of tasks."""
    folder = (root if root == project else root.parent) / _FOLDER
    if folder == root or not os.path.isdir(folder):  # noqa: PTH112 (`is_dir` raises if denied)
        return Procedures()
    try:
        files = list_folder(folder).tasks
    except OSError:
        files = []
    phrases, warnings, account = {}, [], []
    for file in files:
        source, name = printable(f"{_FOLDER}/{file.name}"), printable(file.stem)
        steps: tuple[tuple[str, str], ...] = ()
        try:
            cases = reader_for(file).read_cases(read_bytes(file), Reading({}, file, folder))
            steps = tuple(step for case in cases for step in sentences_of(case))
            warnings += [Remark(source, text) for case in cases for text in case.warnings]
            account.append(Remark(source, f'Read as a phrase: "Execute the procedure {name}".'))
        except (UnreadableFile, BadSetting) as error:
            warnings.append(Remark(source, str(error)))
        phrases[_key(name) or name] = Phrase(name, steps, source)
    return Procedures(folder, phrases, tuple(warnings), tuple(account))


def _name(call: re.Match[str]) -> str:
    return call[1] or call[2] or call[3] or call[4]


def _key(text: str) -> str:
    return re.sub(r"[\W_]+", "", text.casefold())


def _sentences(task: Task) -> Iterator[tuple[str, str]]:
    yield from ((text, "") for text in task.preconditions)
    yield from ((text, step.place) for step in task.steps for text in (step.action, step.expected))


def _described(procedure: Phrase) -> str:
    steps = (
        f"{action} Expected: {result}" if result else action for action, result in procedure.steps
    )
    listed = (f"{number}. {step.strip()}" for number, step in enumerate(steps, 1))
    return "\n".join([f"The procedure {procedure.wording} is:", *listed])


def _naming(task: Task, place: str, cause: str) -> str:
    file = task.id.removesuffix(f"#{task.case}")
    return naming(file, at(place, cause))
