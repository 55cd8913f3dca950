"""The `configure` command: asks which model to use, and saves it with its key."""

import io
import os
import re
import sys
import tempfile
from collections.abc import Mapping
from pathlib import Path

import click

from taskwalk.cli.project import is_ignored
from taskwalk.errors import TaskwalkError
from taskwalk.retelling import retold
from taskwalk.translation import marked, tr


@click.command()
def configure() -> None:
    """Set up a model and its key, for this project or for you.

    It asks five questions and calls no service. "taskwalk doctor" then tries the model.
    """
    from taskwalk.plan.layers import read_env_file, user_env_file

    values = _ask()
    click.echo(f"\n  project  {Path('.env').absolute()}\n  user     {user_env_file()}")
    scope = click.prompt(tr("Save for"), type=click.Choice(["project", "user"]), default="project")
    file = Path(".env") if scope == "project" else user_env_file()
    # Reading it first refuses a broken file, whose lines could not be told apart.
    read_env_file(file, str(file))
    stronger = dict(os.environ)
    if scope == "user":
        stronger = read_env_file(Path(".env"), ".env") | stronger
    try:
        if scope == "project" and _ignore(Path(".gitignore")):
            click.echo(tr("Added .env to .gitignore."))
        _save(file, values)
    except OSError as error:
        raise TaskwalkError(
            f"Can't save to {file}: {error.strerror} ({error.filename or file}). "
            "Clear that up, or save to the other place."
        ) from error
    click.echo(
        tr(
            'Saved {model} in {file}. Try it with "taskwalk doctor".',
            model=values["TASKWALK_MODEL"],
            file=file,
        )
    )
    for name, value in values.items():
        if stronger.get(name, value) != value:
            note = (
                marked("Note: {name} is also set in the environment, which wins.")
                if name in os.environ
                else marked("Note: {name} is also set in this project's .env, which wins.")
            )
            click.echo(tr(note, name=name))


def _ask() -> dict[str, str]:
    """By variable. An empty one is to be removed: it belonged to the model before."""
    from taskwalk.providers import PROVIDERS

    for name, provider in PROVIDERS.items():
        click.echo(f"  {name:<11} {retold(provider.about)}")
    name = click.prompt(
        tr("Provider"), type=click.Choice(list(PROVIDERS)), default="anthropic", show_choices=False
    )
    provider = PROVIDERS[name]
    model = click.prompt(
        tr("Model"),
        default=provider.default_model or provider.suggested_model or None,
        value_proc=_word,
    )
    key = click.prompt(
        tr("Key") if provider.own_address else tr("Key (Enter for none)"),
        default=None if provider.own_address else "",
        show_default=False,
        # A hidden prompt reads the terminal, even where the answers are piped in.
        hide_input=sys.stdin.isatty(),
        value_proc=lambda text: text and _word(text),
    )
    address = click.prompt(
        tr("Base URL"),
        default=provider.own_address or provider.suggested_address or None,
        value_proc=_address,
    )
    return {
        "TASKWALK_MODEL": f"{name}:{model.removeprefix(f'{name}:')}",
        provider.key_variable: key,
        provider.address_variable: "" if address == provider.own_address else address,
    }


def _word(text: str) -> str:
    if not re.fullmatch(r"[!-~]+", text.strip()):
        raise click.UsageError(tr("Write it in plain letters, digits and signs, with no spaces."))
    return text.strip()


def _address(text: str) -> str:
    from taskwalk.agent.models import is_address

    if not is_address(text.strip()):
        raise click.UsageError(tr("Write an address such as http://localhost:11434/v1."))
    return text.strip()


def _save(file: Path, values: Mapping[str, str]) -> None:
    from dotenv.parser import parse_stream

    from taskwalk.plan.files import decode_exactly

    file = file.resolve()
    old = decode_exactly(file.read_bytes()) if file.exists() else ""
    kept = ""
    for binding in parse_stream(io.StringIO(old)):
        text = binding.original.string
        # The blank lines before a variable are parsed as part of it.
        kept += text[: -len(text.lstrip())].rstrip(" \t") if binding.key in values else text
    if kept and not kept.endswith("\n"):
        kept += "\n"
    added = "".join(f"{name}={_quoted(value)}\n" for name, value in values.items() if value)
    file.parent.mkdir(parents=True, exist_ok=True)
    # Only its owner can read a temporary file, so the key is never open to others.
    handle, draft = tempfile.mkstemp(dir=file.parent, prefix=".env.")
    try:
        with os.fdopen(handle, "w", encoding="utf-8") as writing:
            writing.write(kept + added)
        Path(draft).replace(file)
    finally:
        Path(draft).unlink(missing_ok=True)


def _quoted(value: str) -> str:
    if re.fullmatch(r"[\w:/.@+=-]+", value):
        return value
    return "'" + re.sub(r"(['\\])", r"\\\1", value) + "'"


def _ignore(gitignore: Path) -> bool:
    """Whether .env had to be added."""
    if is_ignored(".env", gitignore):
        return False
    old = gitignore.read_bytes() if gitignore.exists() else b""
    with gitignore.open("ab") as file:
        file.write(b".env\n" if not old or old.endswith(b"\n") else b"\n.env\n")
    return True
