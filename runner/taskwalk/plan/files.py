"""Gets a file's bytes and text, or says why there are none."""

import codecs
import errno
import os
import re
import stat
from pathlib import Path
from unicodedata import normalize

from taskwalk.errors import UnreadableFile
from taskwalk.plan import limits
from taskwalk.plan.code_pages import code_page

# UTF-32 first: its little-endian mark begins with UTF-16's.
_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
_SIGNATURES = {
    b"%PDF-": "a PDF",
    b"PK\x03\x04": "a zip, Word or Excel file",
    b"\xd0\xcf\x11\xe0": "a Word or Excel file",
    b"{\\rtf": "rich text",
}
_CONTROL = re.compile(r"[\x00-\x08\x0e-\x1f]")
_CONTROL_BYTE = re.compile(_CONTROL.pattern.encode())
_APART = re.compile(r".[\u0300-\u036f\u3099\u309a]{1,8}")
_FENCED = re.compile(r"(\s*+)```\w*+[ \t]*+(\n.*\n)```\s*+", re.DOTALL)
_PLACE = re.compile(r'(?:line|page|paragraph|table|case|step|row) \d|sheet "')
_WINDOWS_PATH = 248
"""Without long paths, the limit is 260 characters for a file and 12 fewer for a folder."""
_BINARY = "the file is binary, not text. Save it as UTF-8 text, or move it under _data/."


def naming(file: str, error: object) -> str:
    """A reader's message, which starts with the place if it has one, after the file's name."""
    return f"{file}{',' if _PLACE.match(str(error)) else ':'} {error}"


def read_bytes(file: Path) -> bytes:
    try:
        # Opening a pipe would wait for a writer for ever.
        if not stat.S_ISREG((status := file.stat()).st_mode):
            raise UnreadableFile(
                "this is a pipe, a device or a folder, not an ordinary file. Remove or rename it."
            )
        with file.open("rb") as stream:
            # A read sets aside all that it asks for, which is slow for a small file.
            data = stream.read(min(status.st_size, limits.FILE_BYTES) + 1)
            if len(data) > status.st_size:
                data += stream.read(limits.FILE_BYTES)
    except OSError as error:
        raise UnreadableFile(explain(file, error)) from None
    if len(data) > limits.FILE_BYTES:
        raise UnreadableFile(
            f"the file is over the limit of {limits.FILE_BYTES // limits.MEGABYTE} MB. Split it."
        )
    return data


def explain(path: Path, error: OSError) -> str:
    if isinstance(error, PermissionError):
        # Office leaves such a file beside one that it has open. Word's name may lack two letters.
        if any(os.path.lexists(path.parent / f"~${path.name[cut:]}") for cut in range(3)):
            return "it is open in Excel or Word, which locks it. Close it there."
        return (
            "permission to read it was denied. Give this user read access, "
            "and close any program that locks it."
        )
    if os.path.lexists(path) and not os.path.exists(path):  # noqa: PTH110 (or a junction)
        return "this is a broken link, or a link loop. Point it at something, or remove it."
    if error.errno == errno.ENAMETOOLONG or (os.name == "nt" and len(str(path)) >= _WINDOWS_PATH):
        return "its path is too long for this system. Shorten it, or turn on Windows' long paths."
    return f"it can't be opened ({error.strerror}). Check the disk or the share that holds it."


def composed(text: str) -> str:
    """With each accent and its letter as one character, as a keyboard types them."""
    return text if text.isascii() else _APART.sub(lambda m: normalize("NFC", m[0]), text)


def decode(data: bytes) -> str:
    """The text, with `\\n` ending each line."""
    return composed(decode_exactly(data))


def decode_unfenced(data: bytes) -> str:
    """As `decode`, without the code fence of a file that was copied from a chat or a wiki."""
    text = decode(data)
    fenced = _FENCED.fullmatch(text) if text.lstrip().startswith("```") else None
    return fenced[1] + fenced[2] if fenced else text


def decode_exactly(data: bytes) -> str:
    """For secrets, which must keep their very characters."""
    for signature, kind in _SIGNATURES.items():
        if data.startswith(signature):
            raise UnreadableFile(
                f"the file is binary or formatted ({kind}), not plain text. Save it as UTF-8 text."
            )
    try:
        text = _text(data).rstrip("\x1a").replace("\ufeff", "")
    except UnicodeError:
        raise UnreadableFile(_BINARY) from None
    if found := _CONTROL.search(text):
        if len(_CONTROL.findall(text, 0, 1000)) > 8 or "\n" not in text:
            raise UnreadableFile(_BINARY)
        line = text.count("\n", 0, found.start()) + 1
        raise UnreadableFile(
            f"line {line}: this holds the control character U+{ord(found[0]):04X}, as a binary "
            "file would. Remove it, or move the file under _data/."
        )
    return re.sub(r"\r\r?\n|\r", "\n", text)


def _text(data: bytes) -> str:
    for mark, encoding in _MARKS:
        if data.startswith(mark):
            return data.decode(encoding)
    even, odd = data[0::2].count(0), data[1::2].count(0)
    # In Russian or Chinese, only spaces, separators and line ends hold a zero byte.
    wide = "utf-16-be" if even > odd else "utf-16-le"
    in_step = max(even, odd) > 10 * min(even, odd) + 1 and "\n".encode(wide) in data
    if max(even, odd) > len(data) / 4 or (in_step and len(data) % 2 == 0):
        return data.decode(wide)
    try:
        return data.decode("utf-8")
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
    data = data.removeprefix(codecs.BOM_UTF8)
    if _CONTROL_BYTE.search(data.rstrip(b"\x1a")):
        raise UnreadableFile(_BINARY)
    lenient = data.decode("utf-8", "replace")
    bad = lenient.count("\ufffd")
    is_mixed = len(lenient) - len(lenient.encode("ascii", "ignore")) - bad > 2 * bad
    if is_mixed or (page := code_page(data)) is None:
        raise UnreadableFile(
            f"line {line}: this is not UTF-8, and the file fits no one code page. Save it as UTF-8."
        )
    return data.decode(page)
