"""Other tools' flags, as one table that rewrites a command line into taskwalk's own."""

import os
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path

import click

VALUE = "{}"
UIZ_PLATFORM = "UIZ_DEVICE_PLATFORM"


@dataclass(frozen=True)
class Alias:
    tool: str
    flags: tuple[str, ...]
    value: str = ""
    """What its value is called, where it takes one."""
    command: str = ""
    becomes: tuple[str, ...] = ()
    sets: Mapping[str, str] = field(default_factory=dict)
    """Environment variables, which every command heeds. With none of these three, it is kept."""
    unless_set: Mapping[str, str] = field(default_factory=dict)


ALIASES = (
    Alias("UI-Zero", ("-t", "--testcase"), "FILE", "run", (VALUE,)),
    Alias("UI-Zero", ("-c", "--command"), "SENTENCE", "do", (VALUE,)),
    Alias("UI-Zero", ("-D",), "ID", "", ("--device", VALUE), unless_set={UIZ_PLATFORM: "android"}),
    Alias("UI-Zero", ("-o",), "FILE", "", ("--output", VALUE)),
    Alias("UI-Zero", ("--list-devices",), command="devices"),
    Alias("UI-Zero", ("--setup-env",), command="configure"),
    Alias("UI-Zero", ("--validate-env",), command="doctor"),
    Alias("UI-Zero", ("--serve",), command="serve"),
    Alias("UI-Zero", ("--legacy",), sets={"TASKWALK_MODEL": "uitars:doubao-1-5-ui-tars-250428"}),
    Alias("UI-Zero", ("--reasoning-effort",), "LEVEL", sets={"TASKWALK_REASONING_EFFORT": VALUE}),
    Alias("UI-Zero", ("--no-history",), sets={"TASKWALK_STEP_HISTORY": "none"}),
    Alias("UI-Zero", ("-d",), becomes=("--debug",)),
    Alias("UI-Zero", ("--device",), "ID"),
    Alias("UI-Zero", ("--output",), "FILE"),
    Alias("UI-Zero", ("--host",), "HOST"),
    Alias("UI-Zero", ("--port",), "PORT"),
    Alias("UI-Zero", ("--log-level",), "LEVEL"),
    Alias("UI-Zero, droid-cua", ("--debug",)),
    Alias("droid-cua", ("-i", "--instructions"), "FILE", "run", (VALUE,)),
    Alias("droid-cua", ("--avd",), "NAME"),
    Alias("droid-cua", ("--record",)),
    Alias("AskUI", ("--cache-strategy",), "STRATEGY"),
    Alias("AskUI", ("--cache-dir",), "DIR"),
)
_BY_FLAG = {flag: alias for alias in ALIASES for flag in alias.flags}
# Those tools take these beside any other flag.
_HARMLESS = ("--debug", "--log-level")


@dataclass
class Rewritten:
    arguments: list[str]
    sets: dict[str, str] = field(default_factory=dict)
    unless_set: dict[str, str] = field(default_factory=dict)


def rewrite(arguments: Sequence[str], commands: Mapping[str, click.Command]) -> Rewritten:
    """The result starts with a command. A command's own flag always means what it says."""
    named = arguments[0] if arguments and arguments[0] in commands else ""
    own, result = _options(commands[named or "run"]), Rewritten([])
    wanted = {named: named} if named else {}
    groups, values, left = list[list[str]](), list[str](), list(arguments[bool(named) :])
    while left:
        typed = left.pop(0)
        flag, value = _split(typed)
        if typed == "--":
            values, left = values + left, []
        elif flag in own or flag not in _BY_FLAG:
            takes_value = own.get(flag) and value is None and left
            groups.append([typed, left.pop(0)] if takes_value else [typed])
        else:
            alias = _BY_FLAG[flag]
            value = _value(alias, flag, value, left)
            wanted |= {alias.command: flag} if alias.command else {}
            result.sets |= {name: one.format(value) for name, one in alias.sets.items()}
            result.unless_set |= alias.unless_set
            if alias.becomes == (VALUE,):
                values.append(value)
            elif alias.becomes:
                groups.append([one.format(value) for one in alias.becomes])
            elif not (alias.command or alias.sets):
                groups.append([flag, value] if alias.value else [flag])
    if len(wanted) > 1:
        first, second = list(wanted.values())[:2]
        raise click.UsageError(f"{first} and {second} ask for different things. Give one of them.")
    command = next(iter(wanted), "run")
    lacking = set(_HARMLESS) - _options(commands[command]).keys() if command in commands else ()
    kept = [group for group in groups if named or group[0].partition("=")[0] not in lacking]
    result.arguments = [command, *(one for group in kept for one in group)]
    result.arguments += ["--", *values] if values else []
    return result


def _options(command: click.Command) -> dict[str, bool]:
    """Whether each takes a value."""
    options = (one for one in command.params if isinstance(one, click.Option))
    return {flag: not (one.is_flag or one.count) for one in options for flag in one.opts}


def _split(typed: str) -> tuple[str, str | None]:
    if typed.startswith("--"):
        flag, equals, value = typed.partition("=")
        return flag, value if equals else None
    return (typed[:2], typed[2:].removeprefix("=") or None) if typed[:1] == "-" else (typed, None)


def _value(alias: Alias, flag: str, value: str | None, left: list[str]) -> str:
    if not alias.value and value is not None:
        raise click.UsageError(f"{flag} takes no value.")
    if alias.value and value is None and not left:
        name = alias.value
        raise click.UsageError(f"{flag} needs a value: {flag} {name}")
    return left.pop(0) if alias.value and value is None else value or ""


@contextmanager
def environment_of(rewritten: Rewritten) -> Iterator[None]:
    changes = dict(rewritten.sets)
    if rewritten.unless_set:
        from taskwalk.plan.layers import read_environment

        known = read_environment(Path.cwd())
        changes |= {name: one for name, one in rewritten.unless_set.items() if not known.get(name)}
    before = {name: os.environ[name] for name in changes if name in os.environ}
    os.environ.update(changes)
    try:
        yield
    finally:
        for name in changes:
            os.environ.pop(name, None)
        os.environ.update(before)
