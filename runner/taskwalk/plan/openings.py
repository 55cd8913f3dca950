"""Decides what the `url` settings above a folder or a task open."""

import os
import re
from collections.abc import Iterable
from pathlib import Path, PurePath

from taskwalk.plan.layer import Layer
from taskwalk.plan.model import Opening

_SITE = re.compile(r"(?:[\w+.-]+://)?[^/?#]*")


def opening(layers: Iterable[Layer], overrides: Iterable[Layer]) -> Opening | None:
    """The highest `url`. A page, such as `/login`, is on the highest site."""
    own, given = _declared(layers), _declared(overrides)
    sites = [each for each in (*own, *given) if not _is_page(each.url)]
    if not sites:
        return next(reversed(own + given), None)
    pages = [each.url for each in (*own[-1:], *given[-1:]) if _is_page(each.url)]
    return _joined(sites[-1], pages[-1]) if pages else sites[-1]


def _declared(layers: Iterable[Layer]) -> list[Opening]:
    return [Opening(each.values["url"], each.base) for each in layers if "url" in each.values]


def _is_page(url: str) -> bool:
    if not url.startswith("/") or url.startswith("//"):
        return False
    # /srv/site may be a folder to serve, but /home and /media are pages that disks have too.
    path = _without_query(url)
    return len(PurePath(path).parts) < 3 or not os.path.exists(path)  # noqa: PTH110


def _joined(site: Opening, page: str) -> Opening:
    name = _without_query(site.url)
    if os.path.exists(site.base / name):  # noqa: PTH110 (`Path.exists` raises where it is denied)
        folder = Path(name) if (site.base / name).is_dir() else Path(name).parent
        return Opening(folder.as_posix() + page, site.base)
    host = _SITE.match(site.url)
    assert host  # every part of the pattern is optional
    return Opening(host[0] + page, site.base)


def _without_query(url: str) -> str:
    return re.split(r"[?#]", url)[0]
