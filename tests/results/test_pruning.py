import os

import pytest

from reports.samples import draw_pictures, failing, history, night
from taskwalk.reports.write import write_reports
from taskwalk.results.events import RunStarted
from taskwalk.results.model import Selection
from taskwalk.results.pruning import prune

KEPT = {"history.json", "journal.jsonl", "junit.xml", "results.json", "results.xlsx"}


def made(workspace, day, *items, **fields):
    result, folder = night(workspace, day, *(items or [failing("a")]), **fields)
    start = RunStarted(run=result.run, items=result.items)
    (folder / "journal.jsonl").write_text(start.model_dump_json() + "\n")
    draw_pictures(result, folder)
    write_reports(result, folder)
    return folder


def files(folder):
    return {path.relative_to(folder).as_posix() for path in folder.rglob("*")}


def link(path, target):
    try:
        path.symlink_to(target, target_is_directory=target.is_dir())
    except OSError:
        pytest.skip("This user may not make links.")


def test_old_runs_keep_what_history_needs_and_what_others_put_there(tmp_path):
    runs = [made(tmp_path, day) for day in range(1, 5)]
    whole = files(runs[0])
    (runs[1] / "a" / "my notes.md").write_text("mine")
    assert prune(runs[-1], None) == []
    assert files(runs[0]) == whole
    assert prune(runs[-1], 2) == []
    assert [files(one) for one in runs] == [KEPT, KEPT | {"a", "a/my notes.md"}, whole, whole]
    assert len(history(*night(tmp_path, 5, failing("a"))).of("a").streak) == 4


def test_frames_videos_and_other_attempts_go_too(tmp_path):
    names = ("a/attempt-2/frames/0001.jpg", "a/attempt-2/video.mp4", "a/files/order.png")
    other = failing("a", frames=names[:1], video=names[1])
    old = made(tmp_path, 1, failing("a", other_attempts=(other,), files=names[2:]))
    for name in names:
        (old / name).parent.mkdir(parents=True, exist_ok=True)
        (old / name).touch()
    prune(made(tmp_path, 2), 1)
    assert files(old) == KEPT | {"a", "a/files", names[2]}


def test_the_last_whole_run_outlasts_any_number_of_parts(tmp_path):
    whole = made(tmp_path, 1)
    parts = [made(tmp_path, day, selection=Selection(keyword="a")) for day in (2, 3)]
    prune(parts[-1], 1)
    assert [(one / "index.html").exists() for one in (whole, *parts)] == [True, False, True]


@pytest.mark.parametrize("case", ["renamed", "no journal", "unfinished", "newer", "damaged"])
def test_a_folder_that_is_not_plainly_an_ended_run_is_left_alone(tmp_path, case):
    old = made(tmp_path, 1)
    results = old / "results.json"
    match case:
        case "renamed":
            old = old.rename(tmp_path / "release 4")
        case "no journal":
            (old / "journal.jsonl").unlink()
        case "unfinished":
            results.unlink()
        case "newer":
            results.write_text(results.read_text().replace('"format": 1', '"format": 2'))
        case "damaged":
            results.write_text(results.read_text()[:-20])
    now, before = made(tmp_path, 2), files(old)
    prune(now, 1)
    assert files(old) == before


def test_no_link_or_path_leads_out_of_a_run(tmp_path):
    workspace, outside = tmp_path / "runs", made(tmp_path / "elsewhere", 1)
    picture = outside / "a" / "step-1.jpg"
    ways_out = (f"../../elsewhere/{outside.name}/a/step-1.jpg", str(picture), "b/step-1.jpg")
    old = made(workspace, 2, failing("a", frames=ways_out))
    link(old / "b", outside / "a")
    link(workspace / outside.name, outside)
    now, before = made(workspace, 3), files(outside)
    prune(now, 1)
    assert files(outside) == before
    assert set(os.listdir(old)) == KEPT | {"b"}  # noqa: PTH208
