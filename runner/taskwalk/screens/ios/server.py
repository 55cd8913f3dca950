"""A session on the user's Appium server. Each call has a time limit, and is made once."""

import json
import re
from collections.abc import Callable
from contextlib import suppress
from typing import Any, TypeVar
from urllib.parse import urlsplit

import urllib3
from appium.options.common.base import AppiumOptions
from appium.webdriver.appium_connection import AppiumConnection
from appium.webdriver.client_config import AppiumClientConfig
from appium.webdriver.webdriver import WebDriver
from selenium.common import InvalidSessionIdException, UnknownMethodException, WebDriverException
from selenium.webdriver.common.proxy import Proxy, ProxyType

from taskwalk.errors import StepError
from taskwalk.screens.phone.phone import MAY_HAVE_ARRIVED
from taskwalk.settings import Settings

DEEPEST = 60
"""XCUITest leaves out what is nested deeper than it is told, and fails if told more than 62."""
_UDID = re.compile(r"[0-9A-Fa-f-]{24,40}")
_STANDARD = ("platformName", "browserName", "browserVersion")
_ALWAYS_TEXT = re.compile(r"(?:Version|Name|Id|udid|Password)$")
_UNSUPPORTED = re.compile(
    r"not (?:yet )?(?:been )?implemented|unknown (?:mobile )?command|unsupported execute method"
    r"|could not be found|only supported on|can only be performed on",
    re.IGNORECASE,
)
_LOST = re.compile(r"Could not proxy|ECONNRE|socket hang up|terminated or not started", re.I)

T = TypeVar("T")


class Refused(StepError):
    """Appium has answered, with an error."""

    def __init__(self, text: str, *, is_unsupported: bool) -> None:
        super().__init__(text)
        self.is_unsupported = is_unsupported


def capabilities(settings: Settings) -> dict[str, Any]:
    device = settings.device or ""
    udid = device if _UDID.fullmatch(device) else ""
    own = {
        "platformName": "iOS",
        "automationName": settings.ios_automation,
        "udid": udid if device else settings.ios_udid,
        "deviceName": (not udid and device) or settings.ios_device_name,
        "platformVersion": settings.ios_version,
        "bundleId": settings.ios_bundle_id,
        "noReset": True,
        # A model, or another platform's tasks, may leave the session idle for long.
        "newCommandTimeout": 3600,
        "settings[respectSystemAlerts]": True,
        "settings[snapshotMaxDepth]": DEEPEST,
    }
    given: list[tuple[str, object]] = [(key, value) for key, value in own.items() if value]
    given += [(key, _typed(key, value)) for key, value in settings.capabilities.items()]
    return {key if ":" in key or key in _STANDARD else f"appium:{key}": one for key, one in given}


def _typed(key: str, value: object) -> object:
    """Settings are read as text, so that a version keeps its noughts."""
    is_plain = isinstance(value, str) and re.fullmatch(r"true|false|0|[1-9][0-9]*", value)
    return json.loads(str(value)) if is_plain and not _ALWAYS_TEXT.search(key) else value


def _config(settings: Settings, timeout: float) -> AppiumClientConfig:
    address = settings.appium_server.strip().rstrip("/")
    address = address if "://" in address else f"http://{address}"
    try:
        parts = urlsplit(address)
        is_sound = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
    except ValueError:
        is_sound = False
    if not is_sound:
        raise StepError('"appium_server" should be an address, such as http://127.0.0.1:4723.')
    is_local = parts.hostname in ("127.0.0.1", "localhost", "::1")
    return AppiumClientConfig(
        address,
        timeout=timeout,
        proxy=Proxy({"proxyType": ProxyType.DIRECT if is_local else ProxyType.SYSTEM}),
        init_args_for_pool_manager={"init_args_for_pool_manager": {"retries": False}},
    )


def _place(config: AppiumClientConfig) -> str:
    """Without the name and key that a cloud's address has in it."""
    return re.sub(r"//[^/]*@", "//", config.remote_server_addr)


def _down(config: AppiumClientConfig, consequence: str = "") -> StepError:
    return StepError(
        f'Appium does not answer at {_place(config)}.{consequence} Start it with "appium", or set '
        '"appium_server" to its address.'
    )


def _said(error: WebDriverException) -> str:
    text = (error.msg or "it gave no reason").split("Original error: ")[-1]
    return text.strip().partition("\n")[0].partition("; For documentation")[0][:400].rstrip(".")


def status(settings: Settings) -> str:
    """Says which server answers, or raises."""
    config = _config(settings, min(10, settings.device_timeout))
    connection = AppiumConnection(client_config=config)
    connection.add_command("status", "GET", "/status")  # type: ignore[no-untyped-call]
    try:
        said = json.dumps(connection.execute("status", {}))  # type: ignore[no-untyped-call]
    except (urllib3.exceptions.HTTPError, OSError, ValueError, TypeError):
        raise _down(config) from None
    finally:
        connection.close()  # type: ignore[no-untyped-call]
    if not re.search(r'"(?:ready|build)":', said):
        raise _down(config, " Something else does, or its base path is another, such as /wd/hub.")
    version = re.search(r'"version": "([^"]+)"', said)
    return f"Appium{f' {version[1]}' if version else ''} answers at {_place(config)}."


class Session:
    def __init__(self, settings: Settings) -> None:
        self._settings, self.timeout = settings, settings.device_timeout
        self.is_lost = False
        self._unsupported: set[str] = set()
        self._start(capabilities(settings))

    def start_in(self, bundle: str) -> None:
        """A server that has no command for opening an app still opens the one of a new session."""
        self.close()
        self.is_lost = True
        self._start(capabilities(self._settings) | {"appium:bundleId": bundle})
        self.is_lost = False

    def _start(self, wanted: dict[str, Any]) -> None:
        settings, options = self._settings, AppiumOptions()
        self._config = config = _config(settings, settings.boot_timeout)
        options.load_capabilities(wanted)
        try:
            self._driver = WebDriver(config.remote_server_addr, None, options, config)
        except urllib3.exceptions.ReadTimeoutError:
            raise StepError(
                f"Appium had not started a session after {settings.boot_timeout:g} seconds. The "
                'first one builds WebDriverAgent, so raise "boot_timeout".'
            ) from None
        except (urllib3.exceptions.HTTPError, OSError):
            raise _down(config) from None
        except (WebDriverException, ValueError, TypeError, AttributeError) as error:
            why = _said(error) if isinstance(error, WebDriverException) else "its answer is not one"
            advice = 'Check the device and the capabilities: "taskwalk devices" lists devices.'
            if "Could not find a driver" in why:
                advice = "Run: appium driver install xcuitest"
            elif "could not be found" in why:
                advice = 'Check the path in "appium_server": Appium 1 has /wd/hub.'
            raise StepError(f"Appium could not start a session: {why}. {advice}") from None

    def ask(self, call: Callable[[WebDriver], T]) -> T:
        """For a call that changes nothing."""
        return self._call(call, "", self.timeout)

    def do(self, call: Callable[[WebDriver], T], timeout: float | None = None) -> T:
        return self._call(call, MAY_HAVE_ARRIVED, timeout or self.timeout)

    def mobile(self, command: str, timeout: float | None = None, **arguments: object) -> Any:
        try:
            return self.do(lambda d: _script(d, command, arguments), timeout)
        except Refused as refusal:
            if not refusal.is_unsupported:
                raise
            said = f'The server does not offer "mobile: {command}" for this device. {refusal}'
            raise Refused(said, is_unsupported=True) from None

    def query(self, command: str, **arguments: object) -> Any:
        """None where this server can't say."""
        if command in self._unsupported:
            return None
        try:
            return self.ask(lambda d: _script(d, command, arguments))
        except Refused as refusal:
            self._unsupported |= {command} if refusal.is_unsupported else set()
            return None

    def close(self) -> None:
        with suppress(StepError):
            self._call(lambda d: d.quit(), "", min(self.timeout, 5 if self.is_lost else 30))

    def _call(self, call: Callable[[WebDriver], T], consequence: str, timeout: float) -> T:
        self._config.timeout = timeout
        try:
            return call(self._driver)
        except urllib3.exceptions.ReadTimeoutError:
            limit = "boot_timeout" if timeout > self.timeout else "device_timeout"
            raise StepError(
                f"The iOS device did not answer in time.{consequence} "
                f'If it is this slow, raise "{limit}".'
            ) from None
        except (urllib3.exceptions.HTTPError, OSError):
            self.is_lost = True
            raise _down(self._config, consequence) from None
        except WebDriverException as error:
            if isinstance(error, InvalidSessionIdException) or _LOST.search(error.msg or ""):
                self.is_lost = True
                raise StepError(
                    f"Appium has lost the iOS device.{consequence} Check its cable, and that it "
                    "is unlocked."
                ) from None
            is_unknown = isinstance(error, UnknownMethodException)
            is_unsupported = is_unknown or bool(_UNSUPPORTED.search(error.msg or ""))
            raise Refused(f"Appium says: {_said(error)}.", is_unsupported=is_unsupported) from None


def _script(driver: WebDriver, command: str, arguments: dict[str, object]) -> Any:
    return driver.execute_script(f"mobile: {command}", arguments)
