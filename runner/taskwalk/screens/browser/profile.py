"""Turns a task's settings into the options of a browser context."""

import json
import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from playwright.async_api import StorageState

from taskwalk.errors import StepError, did_you_mean
from taskwalk.settings import Settings

Profile = dict[str, Any]

_VIEWPORT = {"width": 1280, "height": 800}
_SAVE_STATE = 'Save it with "playwright codegen --save-storage=FILE", or context.storage_state().'


def profile_for(
    settings: Settings, devices: Mapping[str, Profile], storage: StorageState | None
) -> Profile:
    """`storage` is what the setups left, which began from the `storage_state` setting."""
    profile: Profile = {"viewport": _VIEWPORT, **_device(settings, devices)}
    if settings.viewport:
        width, height = map(int, settings.viewport.split("x"))
        profile["viewport"] = {"width": width, "height": height}
    if settings.basic_auth:
        profile["http_credentials"] = _credentials(settings.basic_auth, settings.url)
    saved = _saved_state(Path(settings.storage_state)) if settings.storage_state else None
    return profile | {
        "locale": settings.locale,
        "timezone_id": settings.timezone,
        "ignore_https_errors": settings.ignore_https_errors,
        "storage_state": storage or saved,
    }


def refused_setting(message: str, profile: Profile) -> StepError | None:
    """Only the browser can tell whether these are right."""
    # The message of a browser that has died quotes its flags, which speak of cookies too.
    if "has been closed" in message:
        return None
    if "timezone" in message.lower():
        zone = profile["timezone_id"]
        return StepError(f'The setting timezone must be a name like Europe/Berlin, not "{zone}".')
    if re.search("Invalid locale", message):
        return StepError(f'The browser doesn\'t know the locale "{profile["locale"]}".')
    if profile["storage_state"] and re.search("storage ?state|cookie", message, re.IGNORECASE):
        return StepError(f"The browser refuses the saved cookies or storage. {_SAVE_STATE}")
    return None


def _device(settings: Settings, devices: Mapping[str, Profile]) -> Profile:
    if not settings.device:
        return {}
    wanted = "".join(settings.device.lower().split())
    name = next((one for one in devices if "".join(one.lower().split()) == wanted), None)
    if name is None:
        hint = did_you_mean(settings.device, devices) or ' Name one such as "Pixel 7".'
        raise StepError(f'The browser can\'t imitate the device "{settings.device}".{hint}')
    left_out = {"default_browser_type", *(["is_mobile"] if settings.browser == "firefox" else [])}
    return {key: value for key, value in devices[name].items() if key not in left_out}


def _credentials(pair: str, url: str | None) -> dict[str, str]:
    """For the app's own site alone. Otherwise any site that asked would be given them."""
    if not url:
        raise StepError('The setting basic_auth is for the site that "url" names. Set "url" too.')
    name, _, password = pair.partition(":")
    parts = urlsplit(url)
    usual_port = ":443" if parts.scheme == "https" else ":80"
    origin = f"{parts.scheme}://{parts.netloc.rpartition('@')[2].removesuffix(usual_port)}"
    return {"username": name, "password": password, "origin": origin}


def _saved_state(file: Path) -> object:
    about = f"The setting storage_state names {file}, which"
    try:
        state = json.loads(file.read_bytes())
    except OSError as error:
        raise StepError(f"{about} can't be read: {error.strerror}. {_SAVE_STATE}") from None
    except (ValueError, RecursionError):
        state = None
    if not isinstance(state, dict) or not state.keys() & {"cookies", "origins"}:
        raise StepError(f"{about} holds no saved sign-in. {_SAVE_STATE}")
    return state
