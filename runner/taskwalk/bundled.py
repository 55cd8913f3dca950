"""Finds the files that come with taskwalk: the demo, the example tool and the prompts."""

from pathlib import Path

from taskwalk.errors import TaskwalkError

# Named one by one, because in a checkout a team's own tasks and tools lie beside them.
# pyproject.toml has the same list for the wheel.
_DEMO = "tasks/demo"
_RECORDINGS = "recordings/demo"
_HELPERS = (
    "helpers/__init__.py",
    "helpers/get_tools.py",
    "helpers/tools/__init__.py",
    "helpers/tools/greeting_tool.py",
)


def bundled_folder() -> Path:
    """The folder that holds `tasks/`, `helpers/` and `prompts/`."""
    package = Path(__file__).resolve().parent
    # An editable install reads the checkout itself, so that an edit shows at once.
    if package.parent.name == "runner" and (package.parents[1] / "pyproject.toml").is_file():
        return package.parents[1]
    return package / "_starter"


def starter_files() -> dict[str, bytes]:
    """What a new project starts with, by its path in that project."""
    folder = bundled_folder()
    if not (folder / _DEMO).is_dir():
        raise TaskwalkError(
            f"The demo is missing from {folder}. Restore it, or install taskwalk again."
        )
    found = (path for name in (_DEMO, _RECORDINGS) for path in sorted((folder / name).rglob("*")))
    return {
        path.relative_to(folder).as_posix(): path.read_bytes()
        for path in (*found, *(folder / name for name in _HELPERS))
        if path.is_file() and not _is_stray(path.relative_to(folder))
    }


def _is_stray(path: Path) -> bool:
    return path.suffix in (".env", ".pyc") or any(
        part.startswith((".", "~$")) or part in ("__pycache__", "agent_workspace")
        for part in path.parts
    )
