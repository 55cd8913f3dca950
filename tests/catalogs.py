"""Finds the messages in the source, and brings the catalogs up to date with them."""

import ast
import difflib
import html
import itertools
import re
from functools import cache
from pathlib import Path

from babel.messages import Catalog, pofile

import taskwalk
from taskwalk import retelling
from taskwalk.cli import cli
from taskwalk.cli.helping import texts_of
from taskwalk.translation import LOCALES

PACKAGE = Path(taskwalk.__file__).parent

_LITERAL = r"""\s*("(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*')\s*"""
_CALL = re.compile(rf"(?<![\w.])(tr|trn|trc|marked)\({_LITERAL}(?:,{_LITERAL})?")
_TAGGED = re.compile(r"<\w+[^<>]*\sdata-tr(?![\w-])[^<>]*>([^<>]+)<")
_HOLE = "\0"


@cache
def _modules():
    return {
        path.relative_to(PACKAGE).as_posix(): ast.parse(path.read_text("utf-8"))
        for path in sorted(PACKAGE.rglob("*.py"))
        if "_starter" not in path.parts
    }


@cache
def messages():
    """The files of each marked message, by its context and its English form or forms."""
    found = {}
    for file, function, texts in itertools.chain(_in_python(), _in_pages(), _in_help()):
        context = texts[0] if function == "trc" else None
        english = tuple(texts[:2]) if function == "trn" else texts[function == "trc"]
        found.setdefault((context, english), set()).add(file)
    return found


def _in_python():
    for file, tree in _modules().items():
        for call in (node for node in ast.walk(tree) if isinstance(node, ast.Call)):
            function = getattr(call.func, "id", None) or getattr(call.func, "attr", None)
            if function in ("tr", "trn", "trc", "marked") and call.args:
                assert not isinstance(call.args[0], ast.JoinedStr), f"{file}:{call.lineno}"
                if isinstance(call.args[0], ast.Constant):
                    yield file, function, [getattr(one, "value", None) for one in call.args]


def _in_help():
    yield "cli/helping.py", "tr", ["Show this message and exit."]
    for command in (cli, *cli.commands.values()):
        yield from (("cli/helping.py", "tr", [text]) for text in texts_of(command))


def _in_pages():
    for path in sorted(path for path in PACKAGE.rglob("*") if path.suffix in (".html", ".js")):
        file, text = path.relative_to(PACKAGE).as_posix(), path.read_text("utf-8")
        for function, *literals in _CALL.findall(text):
            yield file, function, [ast.literal_eval(one) for one in literals if one]
        for words in _TAGGED.findall(text):
            yield file, "tr", [html.unescape(" ".join(words.split()))]


@cache
def sentences():
    """Every sentence of every string, as a template, with its files. Any may be a reason."""
    found = {template: {"retelling.py"} for template in retelling.JOINED}
    for file, tree in _modules().items():
        for text in _strings(tree):
            # What follows a full stop, such as "Did you mean…?", is a sentence of its own.
            hidden = re.sub(f"\\.{_HOLE}(?= |$)", ".", retelling.QUOTED.sub(_HOLE, text))
            for sentence in retelling.SENTENCE_END.split(hidden)[::2]:
                first, *rest = sentence.strip().split(_HOLE)
                template = first + "".join(f"{{{n}}}{piece}" for n, piece in enumerate(rest, 1))
                found.setdefault(template, set()).add(file)
    return found


def _strings(node):
    if isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant):
        return  # A docstring.
    if isinstance(node, ast.Constant) and isinstance(node.value, str):
        yield re.sub(r"\{[a-z_]+\}", _HOLE, node.value)  # It may be filled in by format().
    children = ast.iter_child_nodes(node)
    if isinstance(node, ast.JoinedStr):
        yield "".join(one.value if isinstance(one, ast.Constant) else _HOLE for one in node.values)
        children = (one for one in node.values if isinstance(one, ast.FormattedValue))
    for child in children:
        yield from _strings(child)


def read(language, domain):
    path = LOCALES / language / f"{domain}.po"
    if not path.exists():
        return Catalog(locale=language)
    with path.open("rb") as file:
        return pofile.read_po(file, abort_invalid=True)


def update(language):
    """What was reworded keeps its old translation, marked as fuzzy."""
    old = {(one.context, one.id): one for one in read(language, "messages") if one.id}
    _write(language, "messages", messages(), old)
    old = {(None, one.id): one for one in read(language, "reasons") if one.id}
    kept = (_nearest(english, sentences()) for _, english in old)
    _write(language, "reasons", {(None, one): sentences()[one] for one in kept if one}, old)


def _nearest(english, among):
    if english in among:
        return english
    return next(iter(difflib.get_close_matches(english, among, n=1, cutoff=0.8)), None)


def _write(language, domain, wanted, old):
    before = read(language, domain)
    catalog = Catalog(
        locale=before.locale,
        project="taskwalk",
        header_comment=before.header_comment,
        creation_date=before.creation_date,
        revision_date=before.revision_date,
        last_translator=before.last_translator,
        fuzzy=False,
    )
    gone = {one.id: one for key, one in old.items() if key not in wanted and not one.pluralizable}
    for (context, english), files in wanted.items():
        known = same = old.get((context, english))
        if same is None and isinstance(english, str):
            known = gone.get(_nearest(english, gone))
        added = catalog.add(english, known and known.string, [(min(files), None)], context=context)
        added.flags = {"fuzzy"} if known and (same is None or same.fuzzy) else set()
    (LOCALES / language).mkdir(exist_ok=True)
    with (LOCALES / language / f"{domain}.po").open("wb") as file:
        pofile.write_po(file, catalog, width=100, sort_by_file=True)
