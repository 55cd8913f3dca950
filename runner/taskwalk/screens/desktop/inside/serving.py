"""The helper process's loop."""

import os
import pickle
import sys
import traceback

import xa11y

from taskwalk.errors import StepError
from taskwalk.screens.desktop.inside.desk import Desk
from taskwalk.screens.desktop.parts import Refused

_PERMISSIONS = (
    "In System Settings > Privacy & Security, allow Accessibility and Screen Recording for the "
    "program that runs taskwalk, and start that program again."
)


def serve() -> None:
    # Whatever a library prints must not land among the answers.
    answers = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)
    xa11y.set_default_timeout(0)
    desk: Desk | None = None
    while True:
        try:
            method, arguments = pickle.load(sys.stdin.buffer)
        except EOFError:
            return
        answer: tuple[str, object]
        try:
            desk = desk or Desk()
            answer = "done", getattr(desk, method)(*arguments)
        except Refused as error:
            answer = "refused", str(error)
        except StepError as error:
            answer = "error", str(error)
        except xa11y.PermissionDeniedError as error:
            advice = _PERMISSIONS if sys.platform == "darwin" else ""
            answer = "error", f"The desktop may not be used: {error}. {advice}".strip()
        except Exception as error:
            traceback.print_exc()
            answer = "error", f"The desktop could not be used: {str(error).rstrip('.')}."
        answers.write(pickle.dumps(answer))
        answers.flush()
