"""A platform is named where the run has several, or it isn't the browser."""

import pytest

from taskwalk.reports.write import write_reports
from taskwalk.results.model import ItemResult, RunInfo, RunResult


@pytest.mark.parametrize(
    ("platforms", "named"),
    [(["browser"], []), (["ios"], ["iOS"]), (["browser", "android"], ["Browser", "Android"])],
)
def test_where_platforms_are_named(tmp_path, platforms, named):
    items = [
        ItemResult(id=f"{n}.md", kind="task", title="T", report=f"{n}/r.md", platform=platform)
        for n, platform in enumerate(platforms)
    ]
    run = RunInfo(id="run", started="2026-01-01T00:00:00+00:00")

    write_reports(RunResult(run=run, items=items), tmp_path / "run")

    def names_in(file):
        text = (tmp_path / "run" / file).read_text("utf-8")
        return [name for name in ("Browser", "Android", "iOS") if name in text]

    assert names_in("index.html") == names_in("summary.md") == named
    assert names_in("0/r.html") == names_in("0/r.md") == named[:1]
