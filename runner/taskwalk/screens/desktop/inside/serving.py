"""The helper process's loop."""

import pickle
import sys
import traceback

import xa11y

from taskwalk.errors import StepError, ended
from taskwalk.processes import take_pipes
from taskwalk.screens.desktop.inside.desk import Desk
from taskwalk.screens.desktop.parts import Refused

_PERMISSIONS = (
    "In System Settings > Privacy & Security, allow Accessibility and Screen Recording for the "
    "program that runs taskwalk, and start that program again."
)


def serve() -> None:
    calls, answers = take_pipes()
    xa11y.set_default_timeout(0)
    desk: Desk | None = None
    while True:
        try:
            method, arguments = pickle.load(calls)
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
            answer = "error", f"The desktop may not be used: {ended(str(error))} {advice}".strip()
        except Exception as error:
            traceback.print_exc()
            answer = "error", f"The desktop could not be used: {ended(str(error))}"
        answers.write(pickle.dumps(answer))
        answers.flush()
