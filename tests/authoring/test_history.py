from taskwalk.authoring.history import History


def test_lines_are_kept_under_the_formats_number(tmp_path):
    file = tmp_path / "history.txt"
    for line in ("Go back", "/list"):
        History(file).keep(line)

    assert History(file).load_history_strings() == ["/list", "Go back"]
    assert file.read_text("utf-8").count("history, format 1\n") == 1


def test_a_newer_file_is_left_alone(tmp_path):
    data = b"# taskwalk shell history, format 2\n+Go back\n"
    (file := tmp_path / "history.txt").write_bytes(data)

    (history := History(file)).keep("/list")

    assert (history.load_history_strings(), file.read_bytes()) == ([], data)
    assert "Upgrade taskwalk" in history.problem
