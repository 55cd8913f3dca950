"""What a sentence leaves to variables and settings is refused where it can't be filled in."""

from types import SimpleNamespace

import pytest

from taskwalk.errors import StepError
from taskwalk.language.grammar import parse
from taskwalk.language.printer import sentence
from taskwalk.language.variables import fill
from taskwalk.running.acting.completing import completed
from taskwalk.running.acting.filling import filled
from taskwalk.running.addresses import whole_address
from taskwalk.settings import Settings
from taskwalk.ui.actions import Rotate, Upload


def with_empty_variable(written):
    (instruction,) = parse(written)
    return filled(instruction, lambda text: text.replace("${x}", ""))


@pytest.mark.parametrize(
    "written",
    [
        'Click "Delete" in the "${x}" row',
        'Click the "${x}" button',
        'Click the button with test id "${x}"',
        'Select "${x}" from Country',
        'Uninstall the "${x}" app',
        'Switch to the "${x}" tab',
        'The "${x}" row is shown',
        '"${x}" is shown',
        'The Name field contains "${x}"',
        'The Name field contains ""',
        'Every item in the Tasks list contains "${x}"',
        'The URL contains "${x}"',
        '"" is not downloaded',
        '"A" comes before "${x}"',
    ],
)
def test_an_empty_variable_never_widens_a_sentence(written):
    with pytest.raises(StepError, match="Is a variable empty"):
        with_empty_variable(written)


@pytest.mark.parametrize(
    ("written", "meant"),
    [
        ('Type "${x}" into "Name"', 'Clear "Name"'),
        ('"Name" is "${x}"', '"Name" is ""'),
        ('Use the greeting tool with name "${x}"', 'Use the greeting tool with name ""'),
    ],
)
def test_a_value_may_be_empty(written, meant):
    assert sentence(with_empty_variable(written)) == meant


def test_the_grammars_own_words_are_never_taken_for_a_value():
    assert fill(Rotate("landscape"), str.upper) == Rotate("landscape")


@pytest.mark.parametrize(
    ("name", "why"),
    [
        (r"\\nowhere.invalid\share\a.png", "outside the project"),
        ("a\0.png", "neither beside"),
        ("a" * 5000, "neither beside"),
    ],
    ids=["share", "null", "long"],
)
def test_a_name_that_no_file_of_the_project_can_have_is_refused(tmp_path, name, why):
    task = SimpleNamespace(settings=Settings(), root=tmp_path, file=tmp_path / "a.txt")

    with pytest.raises(StepError, match=why):
        completed(Upload(name), task, None, tmp_path, base="", app="")


def test_an_address_with_a_broken_host_is_refused():
    with pytest.raises(StepError, match="not a web address"):
        whole_address("http://[shop/cart", "", {})
