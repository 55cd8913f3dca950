"""Completes what a sentence leaves to the settings: a whole address, a file's path, the app."""

from pathlib import Path, PureWindowsPath

from taskwalk.errors import StepError
from taskwalk.plan.model import Task
from taskwalk.running.acting.platforms import for_native, is_deep_link, refuse_in_browser
from taskwalk.running.addresses import rewritten, whole_address
from taskwalk.running.watching.watch import Watch
from taskwalk.ui import actions as a
from taskwalk.ui.screen import not_allowed


def completed(
    action: a.ScreenAction, task: Task, watch: Watch, project: Path, *, base: str, app: str
) -> a.ScreenAction:
    """Raises `StepError` for an address that is not allowed, or a file that is private."""
    is_browser = task.settings.platform == "browser"
    if is_browser:
        refuse_in_browser(action)
    else:
        action = for_native(action, app)
    match action:
        case a.OpenApp(name="") if is_browser:
            return a.Open(base or "about:blank")
        case a.Open(address):
            here = base or (watch.latest.address if watch.latest else "")
            if is_browser or not is_deep_link(address):
                address = whole_address(address, here, task.settings.rewrite_urls)
            else:
                address = rewritten(address, task.settings.rewrite_urls)
            allows = watch.screen.limits.allows
            if allows and not allows(address):
                raise StepError(not_allowed(address))
            return a.Open(address)
        case a.Upload(path, target):
            return a.Upload(str(_file(path, task, project)), target)
        case a.InstallApp(path):
            return a.InstallApp(str(_file(path, task, project, installs=True)))
    return action


def _file(name: str, task: Task, project: Path, *, installs: bool = False) -> Path:
    """Looked for beside the task, then in each folder above it up to the root."""
    private = StepError(
        f'The file "{name}" is hidden, or lies outside the project, so it was not '
        f"{'installed' if installs else 'uploaded'}. Keep such files in a _data folder."
    )
    # Merely to look at \\host\share, Windows signs in to that host.
    drive = PureWindowsPath(name).drive.lower()
    if drive.startswith("\\\\") and drive not in (task.root.drive.lower(), project.drive.lower()):
        raise private
    above = [folder for folder in task.file.parents if folder.is_relative_to(task.root)]
    places = ((folder / name.replace("\\", "/")).resolve() for folder in (*above, project))
    # A simulator's app is a folder.
    bundles = installs and name.rstrip("/\\").lower().endswith(".app")
    try:
        path = next((one for one in places if one.is_file() or (bundles and one.is_dir())), None)
    except (OSError, ValueError):  # No file can have that name.
        path = None
    if path is None:
        raise StepError(f'The file "{name}" is neither beside the task nor in a folder above it.')
    homes = [home for home in (task.root.resolve(), project.resolve()) if path.is_relative_to(home)]
    if not homes or any(part.startswith(".") for part in path.relative_to(homes[0]).parts):
        raise private
    return path
