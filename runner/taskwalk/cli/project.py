"""What several commands read or keep up in the project, which is the working directory."""

from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from taskwalk.settings import Settings


def settings_here(**flags: object) -> "Settings":
    """Those that apply outside any folder of tasks."""
    from taskwalk.plan.layers import project_settings, read_environment

    return project_settings(Path.cwd(), flags, read_environment(Path.cwd()))


def is_ignored(name: str, gitignore: Path) -> bool:
    """Whether a line names it, and no later one takes that back. `.env/` is only a folder."""
    try:
        lines = gitignore.read_text(encoding="utf-8-sig", errors="replace").splitlines()
    except OSError:
        return False
    bare = name.rstrip("/")
    endings = ("", "*", "/", "/*", "/**") if name.endswith("/") else ("", "*")
    forms = {start + bare + end for start in ("", "/", "*", "**/") for end in endings}
    naming = [line for line in lines if line.rstrip().removeprefix("!") in forms]
    return bool(naming) and not naming[-1].startswith("!")
