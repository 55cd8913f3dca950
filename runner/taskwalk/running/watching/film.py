"""Keeps a frame of each action and step of a task, and joins them into a video."""

import logging
import shutil
import subprocess
from contextlib import suppress
from pathlib import Path

from PIL import Image

from taskwalk.errors import StepError
from taskwalk.running.watching.capture import Shot, shoot
from taskwalk.running.watching.darkroom import Darkroom
from taskwalk.running.watching.watch import Watch
from taskwalk.secrets import Secrets
from taskwalk.ui.snapshot import Node

log = logging.getLogger(__name__)

_FRAMES = "frames"
_FRAMES_A_SECOND = 1.25
_LONGEST_ENCODING = 120
# Browsers play both. Builds of ffmpeg that avoid patents have only the second.
_ENCODERS = {
    "video.mp4": ("-c:v", "libx264", "-preset", "veryfast", "-movflags", "+faststart"),
    "video.webm": ("-c:v", "libvpx", "-deadline", "realtime", "-b:v", "1M"),
}


class Film:
    """A driver's own recorder would show secrets, so this is made of masked pictures."""

    def __init__(
        self, watch: Watch, secrets: Secrets, darkroom: Darkroom, run_folder: Path, folder: Path
    ) -> None:
        self._watch, self._secrets, self._darkroom = watch, secrets, darkroom
        self._run_folder, self._folder = run_folder, folder
        self._frames: list[Path] = []
        self._last: Shot | None = None

    def take(self, outline: tuple[Node, ...] = ()) -> None:
        try:
            shot = shoot(self._watch, self._secrets, outline)
        except StepError:  # A screen that has broken says so through the step.
            return
        is_blank = bool(self._watch.latest and self._watch.latest.address == "about:blank")
        # An action on a control that is not ready is tried again and again.
        if shot and not is_blank and not (outline and shot == self._last):
            self._last = shot
            self._frames.append(self._folder / _FRAMES / f"{len(self._frames) + 1:04}.jpg")
            self._darkroom.save(shot, self._frames[-1])

    def finish(self) -> dict[str, object]:
        """The `frames` and `video` of the task's result."""
        self._darkroom.wait()
        frames = [frame for frame in self._frames if frame.is_file()]
        video = _join(frames, self._folder) if frames and frames == self._frames else None
        return {
            "frames": tuple(map(self._named, frames)),
            "video": self._named(video) if video else None,
        }

    def _named(self, path: Path) -> str:
        return path.relative_to(self._run_folder).as_posix()


def _join(frames: list[Path], folder: Path) -> Path | None:
    if not (ffmpeg := shutil.which("ffmpeg")):
        return None
    with Image.open(frames[0]) as first:
        width, height = (side + side % 2 for side in first.size)
    # A window may change its size, and a video can't.
    fit = (
        f"trim=end_frame={len(frames)}",
        f"scale={width}:{height}:force_original_aspect_ratio=decrease:out_range=tv",
        f"pad={width}:{height}:(ow-iw)/2:(oh-ih)/2",
        "format=yuv420p",
    )
    # Names are relative, since ffmpeg gives a meaning to the % and : that a path may hold.
    command = [
        str(Path(ffmpeg).absolute()),
        *("-nostdin", "-loglevel", "error", "-y", "-reinit_filter", "0"),
        *("-framerate", str(_FRAMES_A_SECOND), "-i", f"{_FRAMES}/%04d.jpg", "-vf", ",".join(fit)),
    ]
    for name, options in _ENCODERS.items():
        try:
            ended = subprocess.run(
                [*command, *options, name],
                cwd=folder,
                capture_output=True,
                timeout=_LONGEST_ENCODING,
                check=False,
            )
            problem = ended.stderr.decode(errors="replace").strip() if ended.returncode else None
        except (OSError, subprocess.TimeoutExpired) as error:
            problem = str(error)
        if problem is None:
            return folder / name
        log.warning("ffmpeg could not make %s: %s", folder / name, problem)
        with suppress(OSError):
            (folder / name).unlink()
    return None
