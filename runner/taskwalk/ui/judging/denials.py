"""Notices where the words around a text take it back: "Not paid", "Paid: no", "Mark as paid"."""

import re
from collections.abc import Iterable

from taskwalk.ui.finding.columns import title_of, titles_over
from taskwalk.ui.finding.contents import field_text
from taskwalk.ui.snapshot import CELLS, Node, Snapshot
from taskwalk.ui.text import plain, sides
from taskwalk.ui.verdict import Verdict

_HELPERS = r"(?: (?:yet|be|been|being|(?!only)\w{3,}ly))*$"
_NOT = re.compile(
    r"(?:(?<!\w)(?:not|cannot|never|no|no longer|nicht|keine?|non|pas|não|niet|nie|inte|ikke|не|нет"
    rf"|لم|لا|غير|ليس|לא)|n't){_HELPERS}"
)
_NO = "no|false|not yet|never|nein|non|não|nee|nej|nie|нет|否|いいえ|[✗✘❌]"
_ANSWERED_NO = re.compile(rf"(?:[:?=] ?| ?[-–—] )(?:{_NO})(?:\.?$|[,;)]| [|·•(])")
# More can take back words that say what has happened: "saved", "results found".
_OUTCOME = re.compile(r"\b(?:\w{2,}[^\We]ed|paid|sent|done|sold|found|made|taken|written)\b")
_NOT_HAPPENED = re.compile(
    r"(?:(?<![\w.,:/#$€£-])(?:nothing|none|(?:no|0|(?<!\w )zero)(?: [^\W\d]+){0,2}?)"
    r"(?: (?:is|are|was|were|has|have))?"
    r"|\b(?:none of|no \w+ (?:to|in|of|from|for))(?: \w+){1,3} (?:was|were|has|have)"
    r"|(?:\b(?:will|would|can|may|must|should|to)|'ll)(?: (?:now|also|soon|then))? be"
    rf"|\b(?:being|partially|partly|almost|nearly)|\bmark(?: \w+)? as){_HELPERS}"
)
# "Saved: no changes" may mean that nothing was saved. "Saved: no errors" doesn't.
_TROUBLE = "(?:error|warning|problem|issue|failure|conflict|fault)"
_NONE = re.compile(rf"[:=] ?(?:0|none|nothing|(?:0|no|zero) (?!{_TROUBLE})[^\W\d]+)[.!]?$")
# Words that ask when or who. Unlike "Paid", they claim nothing that an answer could take back.
_ONLY_A_LABEL = re.compile(r"last \w+(?: \w+)?|(?:\w+ed|paid|sent|sold|made) (?:by|to|on|at)")
_TITLE_OF_ANSWERS = re.compile("|value|status|state|result|answer")


def denies(lines: Iterable[str], part: str) -> str:
    """The first line with the part in it, if every one takes it back."""
    if not part.strip()[:1].isalpha():
        return ""
    is_outcome, is_label = _OUTCOME.search(plain(part)), _ONLY_A_LABEL.fullmatch(plain(part))

    def takes_back(before: str, after: str) -> bool:
        if _NOT.search(before) or (is_outcome and _NOT_HAPPENED.search(before)):
            return True
        return not is_label and bool(
            _ANSWERED_NO.match(after) or (is_outcome and _NONE.match(after))
        )

    places = [(line, takes_back(*around)) for line in lines for around in sides(line, part)]
    return places[0][0] if places and all(is_denied for _, is_denied in places) else ""


def denial(text: str, holders: list[Node], snapshot: Snapshot) -> Verdict | None:
    """Where all that shows a text may say the opposite of it."""
    lines = []
    for node in holders:
        answered = _with_answer(node, snapshot) if _OUTCOME.search(plain(text)) else ""
        own = [answered] if answered else snapshot.block_around(node).lines
        if not (line := denies([field_text(node, snapshot), *own], text)):
            return None
        lines.append(line)
    if not lines:
        return None
    why = (
        f'"{text}" is shown only in "{lines[0]}", which may say the opposite. '
        "If that is what is expected, give the whole of it"
    )
    return Verdict(None, lines[0], why, (holders[0],))


def _with_answer(node: Node, snapshot: Snapshot) -> str:
    """A label and the value that stands apart from it, as one line."""
    label = snapshot.block_around(node)
    parent = snapshot.parent(label)
    parts = [one for one in parent.children if one.caption] if parent else []
    is_pair = label.role == "term" or (label.role in CELLS and len(parts) == 2)
    if not is_pair or label not in parts[:-1] or len(label.lines) > 1:
        return ""
    value = parts[parts.index(label) + 1]
    if value.role == "columnheader" or (parent and _is_record(parent, snapshot)):
        return ""
    return f"{label.caption.rstrip(':? ')}: {value.caption}"


def _is_record(row: Node, snapshot: Snapshot) -> bool:
    """Under "Name" and "Admin", the "No" answers its column's title, and not the name beside it."""
    titles = list(titles_over(row, snapshot)) if row.role == "row" else []
    return bool(titles) and not _TITLE_OF_ANSWERS.fullmatch(plain(title_of(titles[-1])))
