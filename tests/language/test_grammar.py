import pytest

from taskwalk.language.action_forms import ACTION_FORMS
from taskwalk.language.check_forms import CHECK_FORMS
from taskwalk.language.grammar import parse
from taskwalk.language.printer import sentence
from taskwalk.language.quotes import lex
from taskwalk.language.slots import Context

DATA = ("username", "password")


def meaning(text, names=DATA):
    found = parse(text, names)
    return found and " | ".join(map(sentence, found))


@pytest.mark.parametrize(
    ("form", "example"),
    [(form, example) for form in ACTION_FORMS + CHECK_FORMS for example in form.examples],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_each_example_is_read_by_its_own_form_and_no_earlier_one(form, example):
    lexed = lex(example)

    assert parse(example, DATA) == form.read(lexed.skeleton, Context(lexed, DATA)) is not None


SAME = {
    'Click the "Log in" button': [
        "CLICK ON THE “Log in” BUTTON.",
        "The user clicks the 'Log in' button",
        "I press the `Log in` button",
        "Then, push the button «Log in»",
        "Click Log in button",
    ],
    '"Saved" is shown': [
        'Verify that "Saved" is displayed.',
        '"Saved" should be visible',
        "The message 'Saved' will be shown",
        'assert: the page shows "Saved"',
        'Confirm "Saved" appears on the screen',
        'The user sees "Saved"',
    ],
    '"Saved" is not shown': [
        '"Saved" shouldn’t be displayed',
        'The page does not show "Saved"',
        '"Saved" no longer appears',
        '"Saved" is hidden',
        'I should not see "Saved"',
    ],
    'Type "x" into "Search" | Press Enter': [
        'Type "x" into Search and press Enter',
        'User types "x" into Search and presses Enter',
        'Enter "x" in Search, then hit the Return key.',
    ],
    'Click "Help" in the header': ["In the header, click Help"],
    'Type "Ada" into the "Name" field': ['In the Name field, type "Ada"'],
    'Type "King" into the "Last name" field': ['Type "King" into the Last name field'],
    'Click the "Sign in" form': ["Click the Sign in form"],
    'Click the "Terms and Conditions" link': ["Click the Terms and Conditions link"],
    'Type "it\'s ""and"" if" into "Name"': ["""Type “it's "and" if” into Name"""],
    'Type "C:\\new\\table" into "Path"': ['Type "C:\\new\\table" into Path'],
    'Click "OK" in the dialog': ["Click OK in the alert"],
    'Type "ada" into the "Login" field': ['Enter a valid username "ada" in the Login field'],
    'Clear "name"': ["Clear the name"],
    'The message is "Saved"': ['The success message should be "Saved"'],
    "Tick the checkbox": ["Check the box"],
    "The checkbox is checked": ["Check the checkbox is checked"],
    'Click "Delete"': ['Press "Delete"'],
    'Wait until "Done" is shown': ['Wait for "Done"', 'Wait for "Done" to appear'],
    'Ensure "Wi-Fi" is checked': ["Make sure Wi-Fi is on"],
    '"Name" is not empty': ["Name should not be blank"],
    '"Save" is enabled': ["Save is not disabled"],
}


@pytest.mark.parametrize(
    ("text", "canonical"), [(text, canonical) for canonical in SAME for text in SAME[canonical]]
)
def test_wordings_that_make_no_difference(text, canonical):
    assert meaning(text) == canonical


@pytest.mark.parametrize(
    "text",
    [
        'Do not click "Save"',
        "Don't click Save",
        'Click "Save" if it is enabled',
        "Click Save unless the form is empty",
        'If "Sale" is shown, click "Buy"',
        'Click "Save" twice',
        "Click Save again",
        'Click "Save" and wait for the magic',
        'Click "Save" or "Apply"',
        'Click "Next" until "Done" is shown',
        'In the header, click "Help" and click "Close"',
        'Click "Save" on the Settings page',
        "Click any product",
        "Click a product",
        "Click the red button",
        "Click the cheapest plan",
        "Click the button at the top right",
        "Enter valid data",
        'Enter a number greater than "100" in the Amount field',
        'Enter email missing "@" in the Email field',
        'Enter a name starting with "A"',
        'Enter uppercase "ada" in the Name field',
        'Enter reversed name "ada" in the Name field',
        "Enter Name: 256 chars",
        "Enter Date: today",
        "Press enter for login",
        "Click over one product",
        "Clear completed",
        "Enter a valid email",
        "Enter an invalid password",
        "Type something into Name",
        "Fill in the title field: a long text",
        "Select a country from the dropdown",
        "Go to the Products page",
        "Confirm deletion",
        "Check the Results table",
        '"Saved" is displayed correctly',
        '"Saved" is displayed in red',
        '"Saved" is displayed for 3 seconds',
        'Only "Milk" is displayed',
        'Either "A" or "B" is displayed',
        '"A" or "B" is displayed',
        'Is "Saved" displayed?',
        "No error is shown",
        "The error message is not displayed",
        "An error message is displayed",
        "Error is not displayed",
        "The loading icon is not displayed",
        "Products are displayed",
        "The dashboard is displayed",
        "All fields are empty",
        "The user can click Save",
        "The user is able to log in",
        "The Total is correct",
        "The Total is Red",
        "The Results list has 3 red items",
        "The page works as expected",
        "The correct page is displayed",
        'Click "Save',
        "",
    ],
)
def test_a_sentence_that_is_not_wholly_understood_is_declined(text):
    assert meaning(text) is None


def test_data_supplies_a_value_only_where_exactly_one_name_fits():
    assert (
        meaning("Enter a valid user name", ["User_Name"]) == 'Type "${User_Name}" into "user name"'
    )
    assert meaning("Enter the username", ["user name", "username"]) is None
    assert meaning("Enter the username", ["admin username"]) is None


def test_only_unquoted_words_without_a_kind_are_bare():
    targets = [parse(text)[0].target for text in ("Click Save", 'Click "Save"', "Click Save link")]

    assert [target.bare for target in targets] == [True, False, False]
