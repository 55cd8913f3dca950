"""Judges claims about where the user is: the address, the title, the page, a download."""

import re
from dataclasses import replace
from itertools import islice
from urllib.parse import unquote, urlsplit

from taskwalk.ui.checks import Address, Downloaded, NewTab, OnPage, Reported, Title
from taskwalk.ui.finding.fit import Fit, fit
from taskwalk.ui.finding.read import read
from taskwalk.ui.finding.sections import drawn_title
from taskwalk.ui.judging.relations import expectation, relates
from taskwalk.ui.snapshot import CELLS, CONTROLS, DIALOGS, FIELDS, Node, Snapshot
from taskwalk.ui.target import Target
from taskwalk.ui.text import contains, one_wording, plain, undecorated
from taskwalk.ui.verdict import BLANK, Verdict

_TITLE_PARTS = re.compile(r"\s[-–—|·•»/]\s|:+\s")
# The one word that a page's own name may have beside the tester's: "Your cart", "Order details".
_BEFORE = re.compile(r"^(?:your|my|our|all|the|shopping)\s+")
_AFTER = re.compile(r"\s+(?:page|screen|list|overview|details)$")
_WAY_IN = re.compile(r"(?:please )?(login|register)(?: (?:to|with|for|required)\b.*)?")
# What an app shows in place of the page that was asked for, often under that page's address.
_STAND_IN = re.compile(
    r"\b(?:not found|went wrong|access denied|forbidden|unauthori[sz]ed|unavailable)\b"
    r"|^(?:error )?[45]\d\d(?: error|\W*$)|\berror\W*$|^(?:an )?error(?::| occurred)|^oops\b"
    r"|^(?:please )?login(?:\W*$| to | required)"
)
_MARGINS = frozenset({"banner", "navigation", "contentinfo", "complementary"})
_AROUND_CONTENT = CONTROLS | _MARGINS
_FEW_TEXTS = 3
_WAY_BACK = re.compile(
    r"([?&](?:next|continue|goto|(?:redirect|return|callback|back)[\w-]*)=)[^&#]*", re.IGNORECASE
)


def judge_place(
    check: Address | Title | OnPage | NewTab | Downloaded | Reported, snapshot: Snapshot
) -> Verdict:
    match check:
        case Address():
            return _address(check, snapshot)
        case Title():
            return _title(check, snapshot)
        case OnPage():
            return _on_page(check, snapshot)
        case NewTab():
            return _new_tab(check, snapshot)
        case Downloaded():
            return _downloaded(check, snapshot)
        case Reported(name, negated):
            there = fit(name, snapshot.reported) <= Fit.DECORATED
            observed = f"The report has: {', '.join(snapshot.reported) or 'nothing'}"
            why = f'expected "{name}" {"not " if negated else ""}to be in the report'
            return Verdict(there != negated, observed, why)


def _address(check: Address, snapshot: Snapshot) -> Verdict:
    address, value = unquote(snapshot.address), unquote(check.value)
    # Being sent to /login?next=/cart is not being at /cart.
    if "/" in value and not re.search(r"[?=&]", value):
        address = re.sub(r"\?[^#]*", "", address)
    if check.relation == "is":
        holds: bool | None = _is_address(address, value)
    elif check.relation == "matches":
        holds = relates(address.replace("/", " / "), "matches", value.replace("/", " / "))
    else:
        if check.relation == "ends with":
            address, value = address.rstrip("/"), value.rstrip("/") or value
        # In an address, hyphens and dots part words, and are no signs of numbers.
        holds = relates(_spaced(address), check.relation, _spaced(value))
        if holds and value.startswith("/") and value[-1].isalnum():
            # A path names whole segments: /cart-error is not /cart.
            holds = bool(re.search(rf"{re.escape(plain(value))}(?![\w-])", plain(address)))
        elif holds and not re.search(r"[?=&]", value):
            # Whether /login?next=dashboard "contains dashboard" depends on why it is asked.
            here = _spaced(_WAY_BACK.sub(r"\1", address))
            holds = relates(here, check.relation, _spaced(value)) or None
    verb = expectation(check.relation, check.value, check.negated).replace("to show", "to contain")
    why = f'expected the address {verb}, but it is "{snapshot.address}"'
    return Verdict(None if holds is None else holds != check.negated, snapshot.address, why)


def _spaced(address: str) -> str:
    return re.sub(r"([^\w\s]|_)", r" \1 ", address)


def _is_address(address: str, value: str) -> bool:
    if "#" not in value:
        address = re.sub(r"#(?![/!]).*|#[/!]*$", "", address)
    if value.startswith(("/", "#")):
        parts = urlsplit(address)
        start = address.find("#") if value[0] == "#" else len(f"{parts.scheme}://{parts.netloc}")
        address = address[start:]
    elif "://" not in value:
        address = address.partition("://")[2]
    return plain(address).rstrip("/") == plain(value).rstrip("/")


def _title(check: Title, snapshot: Snapshot) -> Verdict:
    verdict = _page_title(check, snapshot)
    found, readings = read(Target("Title"), snapshot)
    if check.of_page or found.fit > Fit.DECORATED:
        return verdict
    # A table's Title column, or a link that sorts by it, is not "the title".
    others = [one for one in readings if one.node.role not in CELLS | (CONTROLS - FIELDS)]
    verdicts = [_page_title(check, replace(snapshot, title=one.value)) for one in others]
    if snapshot.title or not verdicts:
        verdicts.insert(0, verdict)
    if len({one.holds for one in verdicts}) == 1:
        return verdicts[0]
    why = (
        f'the page\'s title is "{snapshot.title}", and the Title on it is "{others[0].observed}". '
        'Write "the page title" or "the Title field"'
    )
    return Verdict(None, others[0].observed, why, (others[0].node,))


def _page_title(check: Title, snapshot: Snapshot) -> Verdict:
    holds = relates(snapshot.title, check.relation, check.value)
    verb = expectation(check.relation, check.value, check.negated)
    why = f'expected the title {verb}, but it is "{snapshot.title}"'
    return Verdict(None if holds is None else holds != check.negated, snapshot.title, why)


def main_headings(snapshot: Snapshot) -> list[Node]:
    """The headings of the highest rank, leaving out a site's name in its banner."""
    apart = DIALOGS | {"navigation", "contentinfo", "complementary", "link"}
    headings = [
        node
        for node in snapshot.nodes
        if node.role == "heading"
        and not any(parent.role in apart for parent in snapshot.ancestors(node))
    ]
    if not headings and (title := drawn_title(snapshot)):
        return [title]
    own = [h for h in headings if all(p.role != "banner" for p in snapshot.ancestors(h))]
    top = min((heading.level for heading in headings), default=0)
    best = [heading for heading in headings if heading.level == top]
    if not any(heading in own for heading in best) and own:
        best.append(min(own, key=lambda heading: heading.level))
    # Several headings of one rank are a page's sections, unless they are of the first.
    return best if top == 1 or len(best) <= 2 else best[:1]


def _on_page(check: OnPage, snapshot: Snapshot) -> Verdict:
    headings = main_headings(snapshot)
    heading = next((node for node in headings if _names_page(check.name, node.caption)), None)
    titled = any(_names_page(check.name, part) for part in _TITLE_PARTS.split(snapshot.title))
    addressed = _names_page(check.name, _last_part(snapshot.address))
    broken = snapshot.status >= 400 and heading is None
    here = bool(heading or titled or addressed) and not broken
    shown = heading or next(iter(headings), None)
    facts = [f'the heading "{shown.caption}"'] if shown else []
    facts += [f'the title "{snapshot.title}"'] if snapshot.title else []
    facts += [f"the error status {snapshot.status}"] if broken else []
    seen = ", ".join([*facts, f"the address {snapshot.address}"])
    observed = f"The page has {seen}."
    if here and not heading:
        if _is_undrawn(snapshot):
            return BLANK
        instead = _stand_in(check.name, shown, snapshot)
        if instead := instead or (None if titled else _way_in(check.name, snapshot)):
            said = [] if instead is shown else [f'the text "{instead.caption}"']
            seen = ", ".join([*said, seen])
            why = f'it is not clear whether this is the "{check.name}" page: it has {seen}'
            return Verdict(None, observed, why, (instead,))
    if not here and undecorated(check.name) == "home":
        why = f'nothing calls this page "{check.name}": it has {seen}'
        return Verdict(None, observed, why, unnamed=True)
    wanted = "not to be on" if check.negated else "to be on"
    why = f'expected {wanted} the "{check.name}" page, but the page has {seen}'
    return Verdict(here != check.negated, observed, why, (shown,) if shown else ())


def _is_undrawn(snapshot: Snapshot) -> bool:
    """A page whose script has crashed still has its address and its title."""
    pictures = (n for n in snapshot.nodes[1:] if n.role == "img" or n.looks_like == "canvas")
    unread = (node for node in snapshot.nodes if "partial" in node.states)
    return snapshot.root.is_blank and not (snapshot.is_native or any(pictures) or any(unread))


def _stand_in(name: str, heading: Node | None, snapshot: Snapshot) -> Node | None:
    """The main heading, or one of the few texts of a page with none, if it tells of trouble."""
    texts = (
        node
        for node in snapshot.nodes
        if node.role == "text" and node.caption
        if not any(one.role in _AROUND_CONTENT for one in snapshot.ancestors(node))
    )
    said = [heading] if heading else list(islice(texts, _FEW_TEXTS + 1))
    for node in said if len(said) <= _FEW_TEXTS else ():
        found = _STAND_IN.search(one_wording(node.caption))
        if found and not contains(found[0], one_wording(name)):
            return node
    return None


def _way_in(name: str, snapshot: Snapshot) -> Node | None:
    """The button of a form to log in with, which an app may show under any address."""
    if re.search("login|register|auth|account|home", one_wording(name)):
        return None
    # A form in the header or the sidebar is on every page, and stands in for none.
    has_password = any(
        "masked" in node.states and all(one.role not in _MARGINS for one in snapshot.around(node))
        for node in snapshot.nodes
    )
    buttons = (node for node in snapshot.nodes if node.role == "button" and has_password)
    return next((one for one in buttons if one_wording(one.caption) == "login"), None)


def _names_page(name: str, text: str) -> bool:
    name, text = one_wording(name), one_wording(text)
    if way_in := _WAY_IN.fullmatch(text):
        return name in (text, way_in[1])
    shorter = _BEFORE.sub("", text), _AFTER.sub("", text), _AFTER.sub("", _BEFORE.sub("", text))
    return fit(name, [text, *shorter, text.partition(": ")[0]]) <= Fit.DECORATED


def _last_part(address: str) -> str:
    parts = urlsplit(address)
    routed = parts.fragment.startswith(("/", "!/"))
    path = parts.fragment.partition("?")[0] if routed else parts.path
    last = unquote(path).rstrip("/").rpartition("/")[2]
    return re.sub(r"[-_]", " ", re.sub(r"\.(?:html?|php|aspx?|jsp)$", "", last))


def _new_tab(check: NewTab, snapshot: Snapshot) -> Verdict:
    if snapshot.is_native:
        return Verdict(None, why="only a browser says whether a tab is new")
    if not snapshot.is_new_tab:
        return Verdict(check.negated, snapshot.address, "no new tab has opened")
    if check.negated:
        return Verdict(False, snapshot.address, f'a new tab has opened, at "{snapshot.address}"')
    if snapshot.status >= 400:
        why = f"the new tab shows an error page ({snapshot.status})"
        return Verdict(False, snapshot.address, why)
    is_drawn = snapshot.address != "about:blank" or bool(snapshot.root.caption)
    return Verdict(is_drawn and not snapshot.loading, snapshot.address, "the new tab is blank")


def _downloaded(check: Downloaded, snapshot: Snapshot) -> Verdict:
    there = any(plain(name) == plain(check.name) for name in snapshot.downloads)
    names = ", ".join(f'"{name}"' for name in snapshot.downloads)
    observed = f"Downloaded: {names}" if names else "Nothing was downloaded."
    wanted = "not to be" if check.negated else "to be"
    was = f"the downloads are {names}" if names else "nothing was"
    why = f'expected "{check.name}" {wanted} downloaded, but {was}'
    return Verdict(there != check.negated, observed, why)
