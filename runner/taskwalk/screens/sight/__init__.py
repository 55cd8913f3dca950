"""Gives any platform's screen the text that OCR sees on it."""

from __future__ import annotations

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from taskwalk.secrets import Secrets
    from taskwalk.settings import Settings
    from taskwalk.ui.screen import Screen


def with_sight(screen: Screen, settings: Settings, secrets: Secrets) -> Screen:
    if settings.ocr == "off":
        return screen
    from taskwalk.screens.sight.screen import SightScreen

    return SightScreen(screen, secrets, everywhere=settings.ocr == "always")
