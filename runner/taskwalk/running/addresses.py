"""Turns the addresses in steps and settings into whole ones, and says which are allowed."""

import re
from collections.abc import Callable, Mapping, Sequence
from fnmatch import fnmatchcase
from urllib.parse import urljoin, urlsplit

from taskwalk.errors import StepError

SCHEME = re.compile(r"(?:https?|file)://|about:blank$", re.IGNORECASE)
_LOCAL = re.compile(r"(?:localhost|\d+(?:\.\d+){3}|[\w.-]+(?=:\d))(?:[:/?#]|$)", re.IGNORECASE)
_HOST = re.compile(
    r"(?:[a-z0-9-]+\.)+(?!(?:html?|php|aspx?|jsp|pdf|csv|txt)\b)[a-z]{2,}(?:[/?#]|$)", re.IGNORECASE
)


def with_scheme(address: str) -> str | None:
    """None where the address is relative."""
    if SCHEME.match(address):
        return address
    if _LOCAL.match(address):
        return f"http://{address}"
    return f"https://{address}" if _HOST.match(address) else None


def rewritten(address: str, rewrites: Mapping[str, str]) -> str:
    for old in sorted(rewrites, key=len, reverse=True):
        start = old.rstrip("/")
        rest = address[len(start) :]
        if address.lower().startswith(start.lower()) and (not rest or rest[0] in "/?#"):
            return rewrites[old].rstrip("/") + rest
    return address


def whole_address(address: str, base: str, rewrites: Mapping[str, str]) -> str:
    address = rewritten(address.strip(), rewrites)
    try:
        urlsplit(with_scheme(address) or address)
    except ValueError:
        raise StepError(f'"{address}" is not a web address: its host can\'t be read.') from None
    if whole := with_scheme(address):
        return whole if whole == address else rewritten(whole, rewrites)
    if re.match(r"[a-z][a-z0-9+.-]*:", address, re.IGNORECASE):
        raise StepError(
            f'"{address}" is not a web address. It should start with http:// or https://.'
        )
    if not base.startswith(("http", "file")):
        raise StepError(f'"{address}" is only part of an address. Set "url" in a rules file.')
    return urljoin(base, address)


def site_guard(allow: Sequence[str] | None, base: str) -> Callable[[str], bool] | None:
    """The site that `url` names is always allowed, and `*.shop.test` takes in shop.test."""
    if allow is None:
        return None
    sites = [re.sub(r"^\w+://|/.*", "", site.strip().lower()) for site in allow]
    sites += [site.removeprefix("*.") for site in sites]

    def allows(address: str) -> bool:
        # A browser reads a backslash as a slash.
        parts = urlsplit(address.removeprefix("blob:").replace("\\", "/"))
        if parts.scheme in ("", "about") or (base and parts[:2] == urlsplit(base)[:2]):
            return True
        names = (parts.hostname or "", parts.netloc.rpartition("@")[2].lower())
        return any(name and fnmatchcase(name, site) for name in names for site in sites)

    return allows
