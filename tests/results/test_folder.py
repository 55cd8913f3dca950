from taskwalk.results.folder import task_folders


def test_names_fit_the_file_systems_encoding(monkeypatch):
    monkeypatch.setattr("sys.getfilesystemencoding", lambda: "ascii")
    assert task_folders([["café"], ["日本"], ["中国"]]) == ["caf_", "__", "___2"]


def test_a_long_name_keeps_its_cases_id_and_leaves_room_for_a_project_on_windows():
    stems = [
        "Regression suite for the customer portal, release candidate " * 3,
        "回归" * 90,
        "😀" * 90,
    ]
    names = task_folders([["shop", f"{stem}_TC-{n}"] for stem in stems for n in (1, 2)])

    assert [name[-5:] for name in names] == ["_TC-1", "_TC-2"] * 3
    project = r"C:\Users\firstname.lastname\OneDrive - Some Company\Documents\QA\ui-tests"
    for name in names:
        path = rf"{project}\agent_workspace\2026-12-25_02-00-00_2\{name}\{name}_screenshot.png"
        assert len(path.encode("utf-16-le")) // 2 < 260
        assert len(name.encode()) <= 100


def test_no_name_is_a_device_on_windows_or_the_same_folder_on_a_mac():
    devices = ["COM¹", "conout$", "nul .txt", "console"]

    assert task_folders([[one] for one in devices]) == ["COM¹_", "conout$_", "nul _txt_", "console"]
    assert task_folders([["caf\u00e9"], ["cafe\u0301"]]) == ["caf\u00e9", "cafe\u0301_2"]
