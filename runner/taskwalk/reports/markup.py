"""The smallest pieces of a page. As macros they would double the time that a large run takes."""

from collections.abc import Sequence
from functools import cache
from html import escape

from markupsafe import Markup

from taskwalk.reports import figures, model_work, outline, standings
from taskwalk.results.history import Seen
from taskwalk.results.model import StepResult
from taskwalk.retelling import retold
from taskwalk.translation import tr


def badge(standing: standings.Standing, label: str = "") -> Markup:
    return _badge(standing, label or standings.label(standing))


@cache
def _badge(standing: standings.Standing, words: str) -> Markup:
    return Markup('<strong class="badge {}">{}</strong>').format(standing, words)


def text(value: str) -> Markup:
    return Markup(_broken(value))


def picture(address: str, description: str, lazy: bool = False) -> Markup:
    address, loading = escape(address), ' loading="lazy"' * lazy
    image = f'<img src="{address}" alt="{escape(description)}" width="640" height="400"{loading}>'
    return Markup(f'<a class="picture" href="{address}">{image}</a>')


def fact(name: str, value: str, css_class: str = "") -> str:
    """Nothing where there is no value."""
    return Markup(_fact(name, value, css_class)) if value else ""


def step_facts(step: StepResult) -> Markup:
    told = [
        (tr("Expected"), step.expected, ""),
        (tr("Seen"), outline.seen(step), outline.seen_as(step)),
        (tr("Why"), outline.why(step), ""),
        *((label, text, "") for label, text in model_work.sources(step)),
        *((tr("Note"), retold(note), "") for note in step.notes),
        *((label, lines, "") for label, lines in outline.unseen_troubles(step)),
    ]
    return Markup("".join([_fact(*one) for one in told if one[1]]))


def earlier(results: Sequence[Seen]) -> Markup:
    return Markup("".join([_earlier(one) for one in results]))


def _earlier(seen: Seen) -> str:
    return f"<li>{badge(seen.state)} <small>{escape(figures.day(seen.run.started))}</small></li>"


def _fact(name: str, value: str, css_class: str) -> str:
    attribute = css_class and f' class="{escape(css_class)}"'
    return f"<div{attribute}><dt>{escape(name)}</dt><dd>{_broken(value)}</dd></div>"


def _broken(value: str) -> str:
    """Line breaks are elements, so that they hold without the stylesheet."""
    return "<br>".join(escape(value.strip()).splitlines())
