"""The catalogs hold what the source says, no more and no less.

UPDATE_CATALOGS=1 pytest tests/test_catalogs.py brings them up to date.
"""

import os
import re
from string import Formatter

import pytest

import catalogs
from taskwalk import retelling, translation

UPDATE = "Run UPDATE_CATALOGS=1 pytest tests/test_catalogs.py, then translate what is new or fuzzy."


@pytest.fixture(scope="module", params=sorted(translation.LANGUAGES.keys() - {"en"}))
def language(request):
    if os.environ.get("UPDATE_CATALOGS"):
        catalogs.update(request.param)
    return request.param


def entries(language, domain):
    return [one for one in catalogs.read(language, domain) if one.id]


def forms(text):
    return (text,) if isinstance(text, str) else tuple(text)


def placeholders(text):
    return {re.match(r"\w*", name)[0] for _, name, _, _ in Formatter().parse(text) if name}


def test_the_catalog_has_every_marked_message_and_no_other(language):
    has = {(one.context, one.id) for one in entries(language, "messages")}
    assert has == catalogs.messages().keys(), UPDATE


def test_every_template_of_a_reason_is_still_in_the_source(language):
    dead = [one.id for one in entries(language, "reasons") if one.id not in catalogs.sentences()]
    assert not dead, UPDATE


@pytest.mark.parametrize("domain", ["messages", "reasons"])
def test_no_entry_lacks_its_translation(language, domain):
    plurals = catalogs.read(language, domain).num_plurals
    lacking = [
        one.id
        for one in entries(language, domain)
        if one.fuzzy
        or not all(forms(one.string))
        or len(forms(one.string)) != (plurals if one.pluralizable else 1)
    ]
    assert not lacking, UPDATE


def test_a_translation_has_the_placeholders_and_tags_of_its_message(language):
    for one in entries(language, "messages"):
        english = forms(one.id)[-1]
        for text in filter(None, forms(one.string)):
            assert placeholders(text) == placeholders(english), english
            assert sorted(re.findall("<[^>]*>?", text)) == sorted(re.findall("<[^>]*>?", english))
            # It may stand in an attribute, where templates don't escape it.
            assert '"' not in text or '"' in english, english


def test_a_retold_reason_loses_none_of_its_values(language):
    for one in entries(language, "reasons"):
        slots = [sorted(n for n, _ in retelling.SLOT.findall(t)) for t in (one.id, one.string)]
        assert slots[0] == slots[1], one.id


@pytest.mark.parametrize("domain", ["messages", "reasons"])
def test_taskwalk_reads_a_catalog_as_babel_does(language, domain):
    theirs = {
        "\x04".join(filter(None, (one.context, forms(one.id)[0]))): list(forms(one.string))
        for one in entries(language, domain)
        if all(forms(one.string)) and not one.fuzzy
    }
    assert translation.catalog(language, domain).forms == theirs
