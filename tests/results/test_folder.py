from taskwalk.results.folder import task_folders


def test_names_fit_the_file_systems_encoding(monkeypatch):
    monkeypatch.setattr("sys.getfilesystemencoding", lambda: "ascii")
    assert task_folders([["café"], ["日本"], ["中国"]]) == ["caf_", "__", "___2"]
