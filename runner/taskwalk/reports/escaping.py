"""Keeps text that a tester or a page wrote as text, wherever it is shown."""

import codecs
import re
from urllib.parse import quote

PLAINER = "taskwalk.plainer"
"""For a stream's `errors`: punctuation becomes its nearest in ASCII, and a letter its number."""
_LOOKALIKES = str.maketrans(
    dict(zip("“”‘’–—•·×\u00a0", "\"\"''--*-x ", strict=True)) | {"→": "->", "…": "..."}
)

_LINE_END = re.compile("\r\n?|[\x85\u2028\u2029]")
_UNPRINTABLE: dict[int, int | None] = {
    # Unicode has a picture for each of these, so a reader still sees that one was there.
    **{code: 0x2400 + code for code in range(0x20) if chr(code) not in "\t\n"},
    **dict.fromkeys((*range(0x7F, 0xA0), *range(0xD800, 0xE000), 0xFFFE, 0xFFFF), 0xFFFD),
    # These have no shape, and one that is left open reverses the report's own words after it.
    **dict.fromkeys((*range(0x202A, 0x202F), *range(0x2066, 0x206A))),
}
# Searching first is several times faster than translating a whole page.
_SUSPECT = re.compile(f"[{''.join(map(chr, _UNPRINTABLE))}]+")

_INLINE_SYNTAX = re.compile(
    r"""
      (?P<harmless> (?<=[^\W_]) _+ (?=[^\W_]) | (?<=[ ]) [*_~] (?=[ ]) )  # snake_case, 3 * 4
    | [*_~`|]
    | \\ (?= [!-/:-@\[-`{-~] | $ )   # before punctuation, but not in C:\temp
    | \] (?= [(\[] ) | \[ (?= [\[^] )  # a link or a footnote, but not [3]
    | < (?! [ ] )
    | & (?= \#?\w+; )
    | (?<![^ ]) \# (?= \#*$ )        # would close a heading
    """,
    re.VERBOSE,
)
_MAY_BE_SYNTAX = re.compile(r"[*_~`|\\\[\]<&#]")
# Inside a link's text, any bracket could end it.
_LINK_SYNTAX = re.compile(rf"[\[\]] | {_INLINE_SYNTAX.pattern}", re.VERBOSE)
_BLOCK_SYNTAX = re.compile(r"(?=[>\[]|(?:#+|[-+])(?: |$)|[-=: ]+$)|\d+(?=[.)](?: |$))")
_PLAIN_PATH = re.compile(r"[\w./-]*", re.ASCII)
# Not every Markdown reader honours a backslash before these two.
_ENTITIES = {"<": "&lt;", "&": "&amp;"}


def printable(text: str) -> str:
    """The text without anything that a terminal would obey, or that UTF-8 or XML can't hold."""
    if text.replace("\n", " ").isprintable():  # Nearly always, and far sooner known.
        return text
    return _SUSPECT.sub(lambda m: m[0].translate(_UNPRINTABLE), _LINE_END.sub("\n", text))


def encodable(text: str, encoding: str) -> str:
    """For a console or a pipe that lacks some characters, as those of Windows often do."""
    return text.encode(encoding, PLAINER).decode(encoding)


def _plainer(error: UnicodeError) -> tuple[str, int]:
    if not isinstance(error, UnicodeEncodeError):
        raise error
    lacking = error.object[error.start : error.end].translate(_LOOKALIKES)
    return lacking.encode("ascii", "backslashreplace").decode(), error.end


codecs.register_error(PLAINER, _plainer)


def lines(text: str) -> list[str]:
    """The printable lines that hold something, trimmed."""
    if text.isprintable():
        return [line] if (line := text.strip()) else []
    trimmed = (line.strip() for line in printable(text).replace("\t", " ").split("\n"))
    return [line for line in trimmed if line]


def one_line(text: str) -> str:
    return " ".join(lines(text))


def markdown(text: str, indent: str = "") -> str:
    """Text for a paragraph, or for a list item whose further lines need `indent`."""
    return f"  \n{indent}".join(_escape_start(_escape_inline(line)) for line in lines(text))


def markdown_line(text: str) -> str:
    """Text for a heading, a table's cell, or the rest of a line that is already begun."""
    return _escape_inline(one_line(text))


def markdown_link(text: str, address: str) -> str:
    return f"[{_escape_inline(one_line(text), _LINK_SYNTAX)}]({address})"


def href(path: str) -> str:
    """A relative path as an address. A file name that is not UTF-8 keeps its bytes."""
    return path if _PLAIN_PATH.fullmatch(path) else quote(path, errors="surrogateescape")


def _escape_inline(line: str, syntax: re.Pattern[str] = _INLINE_SYNTAX) -> str:
    if not _MAY_BE_SYNTAX.search(line):
        return line
    return syntax.sub(lambda m: m["harmless"] or _ENTITIES.get(m[0], f"\\{m[0]}"), line)


def _escape_start(line: str) -> str:
    if start := _BLOCK_SYNTAX.match(line):
        return f"{start[0]}\\{line[start.end() :]}"
    return line
