"""Keeps a person's latest answers to the model's questions."""

from pathlib import Path

from taskwalk.recordings import store
from taskwalk.recordings.model import Answer, Answers

FILE = "_answers.yaml"

_HEADER = "Answers to the model's questions, the newest last. Edit or delete them freely."


def load(cache_dir: Path) -> tuple[Answer, ...]:
    stored = store.get(cache_dir / FILE, Answers)
    return stored.answers if stored else ()


def add(cache_dir: Path, answer: Answer, most: int) -> None:
    others = [one for one in load(cache_dir) if not one.is_for(answer.app, answer.question)]
    store.put(cache_dir / FILE, Answers(answers=(*others, answer)[-most:]), _HEADER)
