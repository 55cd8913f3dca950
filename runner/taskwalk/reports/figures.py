"""Times, dates and shares, as people write them."""

from datetime import datetime
from functools import lru_cache

from taskwalk.translation import tr


def duration(seconds: float) -> str:
    if seconds < 59.95:
        return tr("{seconds:.1f} s", seconds=seconds)
    minutes, rest = divmod(round(seconds), 60)
    if minutes < 60:
        return tr("{minutes} min {seconds} s", minutes=minutes, seconds=rest)
    return tr("{hours} h {minutes} min", hours=minutes // 60, minutes=minutes % 60)


def took(seconds: float) -> str:
    return tr("It took {duration}.", duration=duration(seconds))


def moment(iso: str) -> str:
    """A time as people write it, in the zone where the run took place."""
    return _written(iso, tr("{when.day} {when:%B %Y, %H:%M %Z}"))


def day(iso: str) -> str:
    return _written(iso, tr("{when.day} {when:%b}"))


@lru_cache
def _written(iso: str, pattern: str) -> str:
    try:
        return pattern.format(when=datetime.fromisoformat(iso)).strip()
    except ValueError:
        return iso


def percent(part: int, whole: int) -> str:
    """Rounded down, so that nothing short of a share reads as reaching it."""
    return f"{1000 * part // whole / 10:g}%" if whole else "0%"
