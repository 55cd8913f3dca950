"""Paints, compresses and writes pictures on a thread of its own, while the steps go on."""

import logging
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from threading import Semaphore

from PIL import Image

from taskwalk.running.watching.capture import Shot

log = logging.getLogger(__name__)

_MOST_WAITING = 16
_SPARE_BLOCKS = 3
# Pillow doesn't promise these calls, and they only save time.
_CORE = getattr(Image, "core", None)
_get_blocks = getattr(_CORE, "get_blocks_max", lambda: 0)
_set_blocks = getattr(_CORE, "set_blocks_max", lambda count: None)


class Darkroom:
    def __init__(self) -> None:
        # Getting fresh memory for a picture takes as long as decoding it, and stops every thread.
        self._usual_blocks = _get_blocks()
        _set_blocks(max(self._usual_blocks, _SPARE_BLOCKS))
        self._worker = ThreadPoolExecutor(1, "darkroom")
        self._room = Semaphore(_MOST_WAITING)
        self._problem = ""

    def save(self, shot: Shot, path: Path) -> None:
        path.parent.mkdir(parents=True, exist_ok=True)
        self._room.acquire()
        self._worker.submit(self._write, shot, path)

    def _write(self, shot: Shot, path: Path) -> None:
        try:
            if path.suffix == ".png":
                shot.image().quantize(method=Image.Quantize.FASTOCTREE).save(path, compress_level=3)
            else:
                shot.image().save(path, quality=72, optimize=True)
        except Exception as error:
            log.exception("%s", path)
            cause = getattr(error, "strerror", None) or "see run.log"
            self._problem = self._problem or f"The picture {path} could not be written: {cause}."
        finally:
            self._room.release()

    def wait(self) -> None:
        """Until every picture that was handed in so far is written."""
        self._worker.submit(int).result()

    def close(self) -> str:
        """Waits for the last picture. Gives the first problem, if there was one."""
        self._worker.shutdown()
        if self._usual_blocks < _SPARE_BLOCKS:
            _set_blocks(self._usual_blocks)
        return self._problem
