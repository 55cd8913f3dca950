"""Pass rate, time and cost over the last runs, laid out as charts."""

import math
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from taskwalk.reports import figures, joining
from taskwalk.results.digest import Digest
from taskwalk.results.history import History
from taskwalk.translation import marked, tr

WIDTH, HEIGHT = 320, 128
LEFT, TOP, BOTTOM = 50, 10, 104

_WIDEST_BAR = 22


@dataclass(frozen=True)
class Night:
    started: str
    passed: int
    """With something checked."""
    failed: int
    tasks: int
    seconds: float
    cost: float | None
    is_cut_short: bool

    @property
    def cells(self) -> tuple[str, ...]:
        """Under `COLUMNS`."""
        when = figures.moment(self.started)
        return (
            joining.aside(when, tr("cut short")) if self.is_cut_short else when,
            figures.percent(self.passed, self.tasks),
            f"{self.failed:,}",
            f"{self.tasks:,}",
            figures.duration(self.seconds),
            _dollars(self.cost),
        )


COLUMNS = (
    marked("Run"),
    marked("Pass rate"),
    marked("Failed"),
    marked("Tasks"),
    marked("Time"),
    marked("Model cost"),
)


@dataclass(frozen=True)
class Mark:
    x: float
    y: float
    label: str
    is_cut_short: bool
    is_latest: bool


@dataclass(frozen=True)
class Chart:
    name: str
    now: str
    before: str
    scale: tuple[str, str]
    """What its bottom and its top stand for."""
    marks: list[Mark]
    bar_width: float
    """0 for a line."""


def nights(history: History) -> list[Night]:
    """None unless there are two to compare."""
    return [_night(digest) for digest in history.series] if len(history.series) > 1 else []


def _night(digest: Digest) -> Night:
    states = Counter(line[3] for line in digest.items if line[1] == "task")
    run, passed = digest.run, states["passed"] + states["flaky"]
    is_cut_short = run.interrupted or bool(run.missing_shards or states["not_run"])
    cost = digest.usage.cost_usd
    return Night(
        run.started, passed, states["failed"], states.total(), run.seconds, cost, is_cut_short
    )


def charts(runs: Sequence[Night]) -> list[Chart]:
    rates = [100 * night.passed / max(night.tasks, 1) for night in runs]
    # A line may start above zero, which shows a drop of two points. A bar may not.
    floor = min(math.floor(min(rates) / 10) * 10, 90)
    times, costs = [night.seconds for night in runs], [night.cost for night in runs]
    slot = (WIDTH - LEFT) / len(runs)

    def chart(
        column: int,
        values: Sequence[float | None],
        ends: tuple[float, float],
        say: Callable[[float], str],
    ) -> Chart:
        low, high = ends
        marks = [
            Mark(
                round(LEFT + slot * (place + 0.5), 1),
                round(BOTTOM - (BOTTOM - TOP) * (value - low) / (high - low), 1),
                joining.labelled(night.cells[0], night.cells[column]),
                night.is_cut_short,
                night is runs[-1],
            )
            for place, (night, value) in enumerate(zip(runs, values, strict=True))
            if value is not None and math.isfinite(value)
        ]
        width = 0 if values is rates else round(min(slot * 0.65, _WIDEST_BAR), 1)
        now, before = runs[-1].cells[column], runs[-2].cells[column]
        return Chart(tr(COLUMNS[column]), now, before, (say(low), say(high)), marks, width)

    longest = _highest(times)
    unit = 3600 if longest > 4800 else 60 if longest > 120 else 1
    name = {3600: tr("{number:g} h"), 60: tr("{number:g} min"), 1: tr("{number:g} s")}[unit]
    return [
        chart(1, rates, (floor, 100), "{:g}%".format),
        chart(
            4, times, (0, unit * _round_up(longest / unit)), lambda s: name.format(number=s / unit)
        ),
        chart(5, costs, (0, _round_up(_highest(costs))), "${:g}".format),
    ]


def _highest(values: Sequence[float | None]) -> float:
    return max((value for value in values if value and math.isfinite(value)), default=0)


def _round_up(value: float) -> float:
    if value <= 0:
        return 1
    power = 10.0 ** max(math.floor(math.log10(value)), -2)
    return next(power * n for n in (1, 1.5, 2, 3, 4, 5, 6, 8, 10, 20) if power * n >= value)


def _dollars(cost: float | None) -> str:
    if cost is None:
        return tr("unknown")
    return tr("under $0.01") if 0 < cost < 0.01 else f"${cost:,.2f}"
