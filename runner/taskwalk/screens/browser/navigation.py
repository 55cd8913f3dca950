"""Waits for an address to be opened, and says in a tester's words why it could not be."""

import logging
import re
from collections.abc import Awaitable

from playwright.async_api import Error, Response

from taskwalk.errors import StepError

log = logging.getLogger(__name__)

_CAUSES = {
    "CONNECTION_REFUSED|Could not connect": "nothing is listening there",
    "ERR_NAME_NOT_RESOLVED|UNKNOWN_HOST": "that name is not known on this network",
    "ERR_CERT|SEC_ERROR|PKIX_ERROR": 'its certificate is not trusted. See "ignore_https_errors"',
    "ERR_SSL": "it offers no secure connection",
    "ERR_TOO_MANY_REDIRECTS": "it redirects without end",
    "ERR_UNSAFE_PORT": "browsers refuse that port",
    "ERR_FILE_NOT_FOUND": "there is no such file",
    "ERR_INVALID_AUTH": 'it asks for a user name and password. See "basic_auth"',
    "invalid URL": "that is not an address",
    "Timeout": "it did not answer in time",
}


async def arrive(address: str, going: Awaitable[Response | None]) -> None:
    """A page that tells of an error, such as a 404, has arrived: the checks will judge it."""
    try:
        response = await going
    except Error as error:
        if "Download is starting" in error.message or "interrupted by another" in error.message:
            return
        log.info("Opening %s: %s", address, error.message)
        causes = (why for sign, why in _CAUSES.items() if re.search(sign, error.message))
        raise _unreachable(address, next(causes, "the connection failed")) from error
    if response is None:
        return
    if response.status in (502, 503, 504):
        cause = f"its server answers that it is unavailable ({response.status})"
        raise _unreachable(address, cause)
    if response.status == 401 and _asks_for_password(response):
        raise _unreachable(address, _CAUSES["ERR_INVALID_AUTH"])


def _unreachable(address: str, cause: str) -> StepError:
    return StepError(f"The app at {address} could not be reached: {cause}.")


def _asks_for_password(response: Response) -> bool:
    return response.headers.get("www-authenticate", "").lower().startswith(("basic", "digest"))
