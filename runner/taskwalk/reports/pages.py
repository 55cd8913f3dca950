"""The HTML reports: the run's index, and a page for each item."""

from contextlib import suppress
from functools import cache, partial
from importlib.resources import files

from jinja2 import Environment, FileSystemBytecodeCache, PackageLoader, StrictUndefined
from jinja2.bccache import Bucket

from taskwalk.reports import (
    causes,
    changes,
    counting,
    figures,
    joining,
    markup,
    model_work,
    outline,
    standings,
    trends,
    wording,
)
from taskwalk.reports.escaping import href, printable
from taskwalk.reports.ticket import Tickets
from taskwalk.reports.verdict import is_required, verdict
from taskwalk.results.history import History, Past
from taskwalk.results.model import ItemResult, RunInfo, RunResult
from taskwalk.retelling import retold
from taskwalk.translation import for_templates


def index(result: RunResult, history: History) -> str:
    gate = result.run.gate
    return _render(
        "index.html",
        result=result,
        run=result.run,
        link=href,
        history=history,
        verdict=verdict(result),
        groups=changes.groups(result, history),
        tickets=Tickets(result),
        tags={tag.casefold(): (n, tag) for n, tag in enumerate(outline.by_tag(result))},
        required={
            item.id
            for item in result.items
            if gate.tags and item.kind == "task" and is_required(item, gate)
        },
    )


def item_page(
    item: ItemResult, run: RunInfo, past: Past, ticket: str, *, is_mixed: bool = False
) -> str:
    link = partial(outline.link_from, item)
    return _render(
        "item.html", item=item, run=run, past=past, ticket=ticket, link=link, is_mixed=is_mixed
    )


def asset(name: str) -> str:
    return (files("taskwalk.reports") / "templates" / name).read_text("utf-8")


def compile_templates() -> None:
    for name in _templates().list_templates(["html"]):
        _templates().get_template(name)


def _render(template: str, **values: object) -> str:
    return printable(_templates().get_template(template).render(values))


class _Compiled(FileSystemBytecodeCache):
    """In the user's own temporary folder. A full or read-only one costs only time."""

    def load_bytecode(self, bucket: Bucket) -> None:
        try:
            super().load_bytecode(bucket)
        except Exception:  # A damaged file raises whatever unpickling it does.
            bucket.reset()

    def dump_bytecode(self, bucket: Bucket) -> None:
        with suppress(OSError):
            super().dump_bytecode(bucket)


def _compiled() -> _Compiled | None:
    try:
        return _Compiled(pattern="taskwalk-%s.cache")
    except (OSError, RuntimeError):
        return None


@cache
def _templates() -> Environment:
    templates = Environment(
        loader=PackageLoader("taskwalk.reports"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
        auto_reload=False,
        bytecode_cache=_compiled(),
    )
    templates.globals.update(wording=wording, outline=outline, model_work=model_work)
    templates.globals.update(standings=standings, counting=counting, figures=figures)
    templates.globals.update(causes=causes, changes=changes, trends=trends, markup=markup)
    templates.globals.update(badge=markup.badge, fact=markup.fact)
    templates.globals.update(picture=markup.picture, text=markup.text)
    templates.globals.update(for_templates(), joining=joining, retold=retold)
    templates.filters["standing"] = standings.standing
    return templates
