"""The standard streams: how they are encoded, and whether a person is there to be asked."""

import io
import os
import sys
from typing import TextIO

from taskwalk.reports.escaping import PLAINER


def set_up_output() -> None:
    is_chosen = bool(os.environ.get("PYTHONIOENCODING"))
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            # Python gives a pipe or a file on Windows the code page of old programs, such as
            # cp1252, which loses characters and which neither a CI's log nor a console reads.
            # Those of East Asia are the console's too, so they stay.
            if stream.encoding.startswith("cp125") and not is_chosen:
                stream.reconfigure(encoding="utf-8")
            # A character that it lacks, in some file's name, must not end the program.
            stream.reconfigure(errors=PLAINER)


def is_attended() -> bool:
    return _is_terminal(sys.stdin) and _is_terminal(sys.stdout)


def _is_terminal(stream: TextIO | None) -> bool:
    if stream is None or not stream.isatty():
        return False
    if sys.platform != "win32":
        return True
    import ctypes
    import msvcrt

    # There NUL counts as a terminal too, and is what a scheduler hands a program.
    handle, mode = ctypes.c_void_p(msvcrt.get_osfhandle(stream.fileno())), ctypes.c_ulong()
    return bool(ctypes.windll.kernel32.GetConsoleMode(handle, ctypes.byref(mode)))
