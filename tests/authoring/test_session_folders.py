import os

from taskwalk.authoring.session_folders import new_session_folder


def test_only_folders_unused_for_a_week_are_removed(tmp_path):
    names = ("2020-01-01_10-00-00", "2020-01-01_10-00-00_2", "2020-01-01_10-00-00 for the ticket")
    _, still_open, renamed = folders = [tmp_path / ".sessions" / name for name in names]
    for folder in folders:
        folder.mkdir(parents=True)
        (folder / "run.log").touch()
        for path in (folder / "run.log", folder):
            os.utime(path, (1e9, 1e9))
    (still_open / "run.log").touch()

    new = new_session_folder(tmp_path)

    assert set(new.parent.iterdir()) == {new, still_open, renamed}
