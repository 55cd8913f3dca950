"""The settings that apply to one task, after every layer has had its say."""

from pydantic import ConfigDict

from taskwalk.settings import models, prompting, runs, screens, tasks
from taskwalk.settings.runs import GateSettings

__all__ = ["GateSettings", "Settings"]


class Settings(
    tasks.TaskSettings,
    screens.ScreenSettings,
    screens.WaitingSettings,
    tasks.GuardSettings,
    runs.RunSettings,
    runs.ReportSettings,
    models.ModelSettings,
    models.RecordingSettings,
    screens.BrowserSettings,
    screens.DesktopSettings,
    screens.PhoneSettings,
    models.ExperienceSettings,
    models.EvaluatorSettings,
    prompting.PromptSettings,
    prompting.FilterSettings,
    runs.ServerSettings,
):
    model_config = ConfigDict(defer_build=False)
