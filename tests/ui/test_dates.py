"""Dates and times are read as testers write them, and never guessed."""

import pytest

from taskwalk.errors import StepError
from taskwalk.ui.dates import for_native


@pytest.mark.parametrize(
    ("text", "kind", "value"),
    [
        ("2026-01-31", "date", "2026-01-31"),
        ("31/01/2026", "date", "2026-01-31"),
        ("1/31/2026", "date", "2026-01-31"),
        ("01.02.2026", "date", "2026-02-01"),
        ("03/03/2026", "date", "2026-03-03"),
        ("Saturday, 31st of January 2026", "date", "2026-01-31"),
        ("Sept. 5, 2026", "date", "2026-09-05"),
        ("12 am", "time", "00:00"),
        ("9:05:30", "time", "09:05:30"),
        ("31 Jan 2026 at 1:45 PM", "datetime-local", "2026-01-31T13:45"),
        ("2026-01-31T13:45", "datetime-local", "2026-01-31T13:45"),
        ("March 2026", "month", "2026-03"),
        ("01/02/2026", "text", "01/02/2026"),
    ],
)
def test_a_native_field_gets_its_own_format(text, kind, value):
    assert for_native(text, kind) == value


@pytest.mark.parametrize(
    ("text", "kind"),
    [
        ("01/02/2026", "date"),
        ("30 February 2026", "date"),
        ("31/01/26", "date"),
        ("13:00 pm", "time"),
        ("2026-01-31", "datetime-local"),
    ],
)
def test_what_is_unclear_is_refused(text, kind):
    with pytest.raises(StepError):
        for_native(text, kind)
