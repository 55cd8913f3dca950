import os
import re
import sys

import pytest

_READING = "\x1b[?2004h"  # prompt_toolkit turns bracketed paste on when it waits for a line.


class Terminal:
    """The real shell, on a pseudo-terminal."""

    def __init__(self, folder, arguments, env):
        import pexpect

        plain = {"TERM": "xterm", "PROMPT_TOOLKIT_NO_CPR": "1"}
        self.child = pexpect.spawn(
            sys.executable,
            ["-m", "taskwalk", "shell", *arguments],
            cwd=folder,
            env={**os.environ, **plain, **env},
            encoding="utf-8",
            dimensions=(50, 300),
            timeout=90,
        )
        self.child.delaybeforesend = None
        self.shown = ""
        self.wait()

    def wait(self, text=_READING):
        self.child.expect_exact(text)
        said = re.sub(r"\x1b\[[\d;?]*[A-Za-z]", "", self.child.before)
        self.shown += said
        assert "Traceback" not in said, said
        return said

    def say(self, line):
        """Gives what is printed up to the next prompt."""
        self.child.send(f"{line}\r")
        self.wait("\x1b[?2004l")
        return self.wait()

    def leave(self):
        self.child.send("/exit\r")
        self.child.read()
        return self.child.wait()


@pytest.fixture
def terminal(project):
    if sys.platform == "win32":
        pytest.skip("pexpect has no pseudo-terminal on Windows")
    started = []

    def start(*arguments, env=None):
        started.append(Terminal(project.folder, arguments, env or {}))
        return started[-1]

    yield start
    for one in started:
        one.child.close(force=True)
