"""The project's own layers of settings: taskwalk.toml, the environment and the flags."""

import io
import os
import re
import tomllib
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path

import click
from dotenv.parser import parse_stream

from taskwalk.errors import UnreadableFile, UsageError, did_you_mean
from taskwalk.plan.declared import BadSetting, Declared, Value, as_value, printable
from taskwalk.plan.files import decode, decode_exactly, naming, read_bytes
from taskwalk.plan.front_matter import load_inline
from taskwalk.plan.layer import KEYS, Layer, make_layer, merge, near_miss, shape
from taskwalk.plan.model import Remark
from taskwalk.providers import KEYS_AND_ADDRESSES
from taskwalk.results.versions import newer
from taskwalk.settings import Settings
from taskwalk.settings.screens import IOS_VARIABLES

TOML = "taskwalk.toml"
TOML_FORMAT = 1
TOKEN = "TASKWALK_TOKEN"
"""The server's. It is no setting, since settings travel to workers and into journals."""
_PREFIX = "TASKWALK_"
_VAR_PREFIX = "TASKWALK_VAR_"
_UIZ_PLATFORM = "UIZ_DEVICE_PLATFORM"


@dataclass(frozen=True)
class ProjectLayers:
    toml: Layer
    """Below every file of the tasks."""
    overrides: tuple[Layer, ...]
    """Above them: the environment, then the flags."""
    warnings: tuple[Remark, ...] = ()


def read_environment(project: Path) -> dict[str, str]:
    """The real environment, over the project's `.env`, over the user's."""
    nearer = read_env_file(project / ".env", ".env") | dict(os.environ)
    user = read_env_file(user_env_file(), str(user_env_file()))
    for pair in KEYS_AND_ADDRESSES:
        # Else a project could have the user's key sent to a server of its choosing.
        if any(nearer[name] != user.get(name, "") for name in pair if name in nearer):
            user = {name: value for name, value in user.items() if name not in pair}
    return user | nearer


def user_env_file() -> Path:
    # click heeds XDG_CONFIG_HOME only on Linux, which would leave a Mac no way to move the file.
    if home := os.environ.get("XDG_CONFIG_HOME"):
        return Path(home) / "taskwalk" / ".env"
    return Path(click.get_app_dir("taskwalk")) / ".env"


def read_env_file(file: Path, name: str) -> dict[str, str]:
    found: dict[str, str] = {}
    # A folder of that name is somebody's virtual environment.
    if os.path.isfile(file):  # noqa: PTH113 (Path.is_file raises where a home can't be read)
        with _refusing(name):
            for binding in parse_stream(io.StringIO(decode_exactly(read_bytes(file)))):
                if binding.error:
                    text = binding.original.string
                    line = binding.original.line + text[: -len(text.lstrip())].count("\n")
                    raise BadSetting(f"line {line}: write it as NAME=value, and close any quote.")
                if binding.key and binding.value is not None:
                    found[binding.key] = binding.value
    return found


def project_settings(
    project: Path, flags: Mapping[str, object], environ: Mapping[str, str]
) -> Settings:
    """The settings outside any folder of tasks."""
    layers = project_layers(project, flags, environ)
    return merge((layers.toml, *layers.overrides))


def project_layers(
    project: Path, flags: Mapping[str, object], environ: Mapping[str, str]
) -> ProjectLayers:
    with _refusing(TOML):
        toml = make_layer(_read_toml(_toml_in(project)), project, of_project=True)
    try:
        declared, warnings = _from_environment(environ)
        given = {key: as_value(value) for key, value in flags.items()}
        places: dict[tuple[str, ...], str] = {(key,): "--" + key.replace("_", "-") for key in given}
        sources = declared, Declared(given, places)
        overrides = tuple(make_layer(one, project, of_project=True) for one in sources)
        # UI-Zero's users keep it set, so it must not turn a browser's folder into a phone's.
        if platform := printable(environ.get(_UIZ_PLATFORM, "")).strip():
            own = Declared({"platform": platform}, {("platform",): _UIZ_PLATFORM})
            toml = replace(toml, values={**make_layer(own, project).values, **toml.values})
    except BadSetting as error:
        raise UsageError(str(error)) from None
    return ProjectLayers(toml, overrides, tuple(warnings))


@contextmanager
def _refusing(name: str) -> Iterator[None]:
    try:
        yield
    except (BadSetting, UnreadableFile) as error:
        raise UsageError(naming(name, error)) from None


def _toml_in(project: Path) -> Path:
    """In any letter case, so that a project from Windows keeps its settings on Linux."""
    file = project / TOML
    others = (each for each in project.glob("[tT]*") if each.name.lower() == TOML)
    return file if os.path.lexists(file) else min(others, default=file)


def _read_toml(file: Path) -> Declared:
    if not os.path.lexists(file):
        return Declared()
    text = decode(read_bytes(file))
    try:
        table = tomllib.loads(text, parse_float=str)
    except (ValueError, RecursionError) as error:
        raise BadSetting(
            f'this is not valid TOML: {error}. Write settings as key = "text", and a Windows '
            "path in single quotes."
        ) from None
    version = table.pop("format", TOML_FORMAT)
    if type(version) is not int or version < 1:
        raise BadSetting(
            f'"format" is the version of the file\'s layout, and must be {TOML_FORMAT}.'
        )
    if version > TOML_FORMAT:
        raise UsageError(newer(TOML, version, TOML_FORMAT))
    places: dict[tuple[str, ...], str] = {}
    for number, line in enumerate(text.split("\n"), 1):
        if key := re.match(r"""[\s\["']*+([\w-]++)["']?\s*[=.\]]""", line):
            places.setdefault((key[1],), f"line {number}")
    return Declared({key: as_value(value) for key, value in table.items()}, places)


def _from_environment(environ: Mapping[str, str]) -> tuple[Declared, list[Remark]]:
    values: dict[str, Value] = {}
    places: dict[tuple[str, ...], str] = {}
    variables: dict[str, Value] = {}
    warnings = []
    for name, key in IOS_VARIABLES.items():
        if text := printable(environ.get(name, "")).strip():
            values[key], places[key,] = text, name
    for name, raw in sorted(environ.items()):
        if not name.upper().startswith(_PREFIX) or name == TOKEN:
            continue
        key, text = name[len(_PREFIX) :].lower(), printable(raw)
        if name.upper().startswith(_VAR_PREFIX):
            variables[name[len(_VAR_PREFIX) :]] = text
        elif key in KEYS:
            try:
                values[key] = text if shape(key) == "scalar" else load_inline(text)
            except BadSetting as error:
                raise BadSetting(naming(name, error)) from None
            places[key,] = name
        elif meant := near_miss(key):
            raise BadSetting(f'{name} is not a setting. Did you mean "{_PREFIX}{meant.upper()}"?')
        else:
            hint = did_you_mean(key.upper(), map(str.upper, KEYS)).replace(' "', f' "{_PREFIX}')
            warnings.append(Remark(name, f"This variable is not a setting.{hint}"))
    if variables and isinstance(listed := values.get("vars") or {}, dict):
        values["vars"] = listed | variables
    return Declared(values, places), warnings
