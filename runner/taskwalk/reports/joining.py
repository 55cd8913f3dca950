"""Joins finished pieces with the punctuation of the reader's language."""

from collections.abc import Iterable, Sequence

from taskwalk.translation import tr, trc


def sentences(*parts: str) -> str:
    return _joined(tr("{first} {second}"), filter(None, parts))


def sentence(clause: str) -> str:
    return tr("{clause}.", clause=clause)


def commas(parts: Iterable[str]) -> str:
    return _joined(tr("{first}, {second}"), parts)


def semicolons(parts: Iterable[str]) -> str:
    return _joined(tr("{first}; {second}"), parts)


def labelled(label: str, text: str) -> str:
    return tr("{label}: {text}", label=label, text=text)


def aside(text: str, remark: str) -> str:
    return tr("{text} ({remark})", text=text, remark=remark)


def all_of(names: Sequence[str]) -> str:
    return _listed(names, trc("names", "{first}, {second}"), trc("names", "{first} and {second}"))


def any_of(names: Sequence[str]) -> str:
    return _listed(names, trc("names", "{first}, {second}"), trc("names", "{first} or {second}"))


def clauses(parts: Sequence[str]) -> str:
    return _listed(parts, tr("{first}, {second}"), trc("clauses", "{first} and {second}"))


def _listed(parts: Sequence[str], between: str, last: str) -> str:
    if len(parts) < 2:
        return "".join(parts)
    return last.format(first=_joined(between, parts[:-1]), second=parts[-1])


def _joined(pattern: str, parts: Iterable[str]) -> str:
    return pattern.format(first="", second="").join(parts)
