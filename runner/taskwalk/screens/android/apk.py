"""Reads the name of an APK's package from its manifest, which is binary XML."""

import struct
import zipfile
import zlib
from pathlib import Path

_STRINGS, _ELEMENT = 0x0001, 0x0102
_UTF8 = 0x100
_LARGEST_MANIFEST = 1 << 24


def package_of(apk: Path) -> str:
    """Empty where it can't be read. The phone has the last word on whether it is an APK."""
    try:
        with zipfile.ZipFile(apk) as archive, archive.open("AndroidManifest.xml") as manifest:
            return _package(manifest.read(_LARGEST_MANIFEST))
    except (OSError, LookupError, RuntimeError, zipfile.BadZipFile, zlib.error, struct.error):
        return ""


def _package(data: bytes) -> str:
    place, pool = 8, 0
    while True:
        kind, header, size = struct.unpack_from("<HHI", data, place)
        if kind == _ELEMENT:
            break
        pool = place if kind == _STRINGS else pool
        place += max(size, 8)
    start, step, count = struct.unpack_from("<HHH", data, place + header + 8)
    for number in range(count):
        attribute = place + header + start + number * step
        _, name, _, _, value = struct.unpack_from("<5I", data, attribute)
        if _string(data, pool, name) == "package":
            return _string(data, pool, value)
    return ""


def _string(data: bytes, pool: int, number: int) -> str:
    _, header, _, _, _, flags, first = struct.unpack_from("<HHIIIII", data, pool)
    place = pool + first + struct.unpack_from("<I", data, pool + header + 4 * number)[0]
    if flags & _UTF8:
        # Two lengths come first, each of one byte or two.
        for _ in range(2):
            place += 2 if data[place] & 0x80 else 1
        return data[place : place + 256].partition(b"\0")[0].decode("utf-8", "replace")
    length = struct.unpack_from("<H", data, place)[0]
    return data[place + 2 : place + 2 + 2 * length].decode("utf-16-le", "replace")
