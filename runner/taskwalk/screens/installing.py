"""Runs the installers that get a browser or a virtual display onto this computer."""

import os
import re
import shutil
import subprocess
import sys
from collections.abc import Callable, Sequence
from contextlib import suppress

import psutil

from taskwalk.errors import TaskwalkError

Say = Callable[[str], None]


def apt_install(what: str, packages: Sequence[str], say: Say, extras: Sequence[str] = ()) -> None:
    """`extras` are good to have, and may be missing."""
    by_hand = f'As root, run "apt-get update && apt-get install {" ".join(packages)}".'
    if sys.platform != "win32" and os.geteuid() == 0:
        sudo = []
    elif shutil.which("sudo"):
        # With nobody at the keyboard, a password prompt would hang a nightly job.
        sudo = ["sudo"] if sys.stdin.isatty() else ["sudo", "-n"]
    else:
        raise TaskwalkError(f"Installing {what} needs root, and there is no sudo.\n{by_hand}")

    say(f"Installing {what} with {' '.join([*sudo[:1], 'apt-get'])} ...")
    apt = [*sudo, "env", "DEBIAN_FRONTEND=noninteractive", "apt-get", "-o=DPkg::Lock::Timeout=120"]
    # One broken package source fails the update, though the others may well have the packages.
    failure([*apt, "update"])
    install = [*apt, "install", "-y", "--no-install-recommends"]
    if reason := failure([*install, *packages]):
        raise TaskwalkError(f"apt-get could not install {what}: {reason}\n{by_hand}")
    if extras:
        failure([*install, *extras])


def failure(
    command: Sequence[str], environment: dict[str, str] | None = None, seconds: float | None = None
) -> str:
    """Runs a program quietly. Gives the line that says why it failed, or nothing."""
    with subprocess.Popen(
        command,
        env=environment,
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        errors="replace",
    ) as process:
        try:
            output, _ = process.communicate(timeout=seconds)
        except subprocess.TimeoutExpired:
            # The download itself runs in a grandchild, which would outlive its parent.
            for child in psutil.Process(process.pid).children(recursive=True):
                with suppress(psutil.NoSuchProcess):
                    child.kill()
            process.kill()
            return f"it did not finish in {seconds:g} seconds."
    if process.returncode == 0:
        return ""
    if marked := re.search(r"^(?:Error|E): (?:Download failed: )?(.+)", output, re.MULTILINE):
        return marked[1]
    return output.strip().rpartition("\n")[2] or f"exit status {process.returncode}"
