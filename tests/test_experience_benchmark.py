"""A small run of the experience benchmark, on a real browser."""

import sys
from pathlib import Path

import pytest

sys.path.append(str(Path(__file__).parents[1] / "benchmarks"))
from experience import cold_run, name_of, right_outcomes


@pytest.mark.browser
def test_shared_steps_are_paid_for_once_and_every_fault_is_still_found(tmp_path):
    staff, faulty = 3, [9, 15, 27]
    numbers = [0, staff, 6, *faulty]

    without = cold_run(tmp_path / "without", [0, 6], experience=False)
    learning = cold_run(tmp_path / "with", numbers, experience=True)

    assert learning.outcomes == right_outcomes(numbers)
    assert (learning.reused[name_of(6)], without.reused[name_of(6)]) == ([1, 2], [])
    assert learning.reused[name_of(staff)] == [2]
    assert learning.calls / len(numbers) <= without.calls / 2 / 2
