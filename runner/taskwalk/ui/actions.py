"""What can be done to a screen, and the few things that the runner does itself."""

from dataclasses import dataclass, field
from typing import Literal

from taskwalk.ui.checks import Check, Quantity
from taskwalk.ui.target import Target

Gesture = Literal["click", "double-click", "right-click", "long-press", "hover"]
Direction = Literal["up", "down", "left", "right"]


@dataclass(frozen=True)
class Open:
    address: str


@dataclass(frozen=True)
class Navigate:
    way: Literal["back", "forward", "reload"]


@dataclass(frozen=True)
class OpenApp:
    name: str = ""
    """Empty for the app under test."""


@dataclass(frozen=True)
class CloseApp:
    name: str = ""


@dataclass(frozen=True)
class InstallApp:
    path: str


@dataclass(frozen=True)
class UninstallApp:
    name: str = ""


@dataclass(frozen=True)
class ClearAppData:
    name: str = ""


@dataclass(frozen=True)
class Rotate:
    orientation: Literal["portrait", "landscape"]


@dataclass(frozen=True)
class Click:
    target: Target
    gesture: Gesture = "click"
    or_key: str = field(default="", compare=False)
    """The phone's own key that "Press Back" means, where no control has that name."""


@dataclass(frozen=True)
class Type:
    """Replaces what a field holds. With no target, it types on where the focus is."""

    text: str
    target: Target | None = None


@dataclass(frozen=True)
class Select:
    option: str
    target: Target | None = None


@dataclass(frozen=True)
class Toggle:
    """An end state: it does nothing where the control is already so."""

    target: Target
    on: bool
    folds: bool = False
    """It is to be expanded or collapsed, and not ticked."""


@dataclass(frozen=True)
class Press:
    keys: str
    """Such as `Enter` or `Ctrl+Shift+S`."""


@dataclass(frozen=True)
class Upload:
    path: str
    target: Target | None = None


@dataclass(frozen=True)
class Drag:
    target: Target
    onto: Target


@dataclass(frozen=True)
class ScrollTo:
    target: Target


@dataclass(frozen=True)
class Scroll:
    direction: Direction | Literal["top", "bottom"]


@dataclass(frozen=True)
class Swipe:
    """The direction is the finger's."""

    direction: Direction
    target: Target | None = None


@dataclass(frozen=True)
class Answer:
    """Accepts or dismisses a dialog."""

    accept: bool


@dataclass(frozen=True)
class SwitchTab:
    name: str = ""
    """Empty for the newest."""


@dataclass(frozen=True)
class CloseTab:
    """A desktop's driver is sent this to close the window in front."""


@dataclass(frozen=True)
class CloseWindow:
    name: str = ""
    """Empty for the one in front."""


@dataclass(frozen=True)
class ListOpen:
    """Puts them into the report."""

    what: Literal["windows", "processes"]


@dataclass(frozen=True)
class Wait:
    seconds: str


@dataclass(frozen=True)
class WaitUntil:
    check: Check


@dataclass(frozen=True)
class Ensure:
    """In a setup, a teardown or a precondition: make the check true if it isn't."""

    check: Check


@dataclass(frozen=True)
class WaitForPage:
    pass


@dataclass(frozen=True)
class TakeScreenshot:
    pass


@dataclass(frozen=True)
class Remember:
    target: Quantity
    variable: str


@dataclass(frozen=True)
class Report:
    target: Target


@dataclass(frozen=True)
class UseTool:
    name: str
    arguments: tuple[tuple[str, str], ...] = ()


@dataclass(frozen=True)
class AskModel:
    """A decision, which a model makes afresh on every run."""

    sentence: str


@dataclass(frozen=True)
class Judge:
    """What no check can say, such as looks. A model judges it from a picture on every run."""

    claim: str


ScreenAction = (
    Open | Navigate | OpenApp | CloseApp | Click | Type | Select | Toggle | Press | Upload | Drag
    | ScrollTo | Scroll | Swipe | Answer | SwitchTab | CloseTab | InstallApp | UninstallApp
    | ClearAppData | Rotate | CloseWindow
)  # fmt: skip
RunnerAction = (
    Wait | WaitUntil | Ensure | WaitForPage | TakeScreenshot | Remember | Report | UseTool
    | ListOpen
)  # fmt: skip
AppAction = OpenApp | CloseApp | InstallApp | UninstallApp | ClearAppData
Action = ScreenAction | RunnerAction
Instruction = Action | Check | AskModel | Judge
"""What a literal sentence is made of."""
