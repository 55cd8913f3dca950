"""Puts variables' values into the settings that guard a task, such as `never` and `mask`."""

from collections.abc import Mapping

from taskwalk.errors import StepError
from taskwalk.language import variables
from taskwalk.settings import Settings

_LISTS = ("never", "dismiss", "mask", "allow")


def expanded(settings: Settings, data: Mapping[str, str]) -> tuple[Settings, str]:
    """The settings with every value that can be put in, and why the first other one can't."""
    lists = {key: texts for key in _LISTS if (texts := getattr(settings, key))}
    groups = (*lists.values(), *settings.rewrite_urls.items())
    if not any("${" in text for texts in groups for text in texts):
        return settings, ""
    known = variables.merge(settings.vars, data)
    problems: list[str] = []

    def fill(key: str, text: str) -> str:
        try:
            return variables.expand(text, known, _kept if key == "mask" else _refused)
        except StepError as error:
            problems.append(f'the setting "{key}" can\'t be used. {error}')
            return text

    update: dict[str, object] = {
        key: tuple(filled for text in texts if (filled := fill(key, text)))
        for key, texts in lists.items()
    }
    update["rewrite_urls"] = {
        fill("rewrite_urls", old): fill("rewrite_urls", new)
        for old, new in settings.rewrite_urls.items()
    }
    return settings.model_copy(update=update), next(iter(problems), "")


def _kept(name: str) -> str:
    return f"${{secret:{name}}}"


def _refused(name: str) -> str:
    raise StepError(f"It can't hold the secret {name}. Use a variable, and set that with --var.")
