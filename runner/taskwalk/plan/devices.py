"""Keeps a `device` to the platform that it was meant for, in a run that mixes them."""

from collections.abc import Iterable

from taskwalk.platforms import PLATFORMS


def for_platform(device: str, platform: str) -> str | None:
    """None where it is written `PLATFORM:NAME`, with another platform."""
    meant, colon, name = device.partition(":")
    if colon and meant.lower() in PLATFORMS:
        return name if meant.lower() == platform else None
    return device


def chosen_device(declared: Iterable[tuple[str, str | None]], platform: str) -> str | None:
    """Takes each layer's device, the lowest first, with the platform that the same layer sets."""
    names = (for_platform(device, platform) for device, own in declared if own in (None, platform))
    return next(filter(None, reversed(list(names))), None)
