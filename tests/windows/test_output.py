"""What reaches a pipe or a file, which Python gives a code page on Windows."""

import io

import pytest

from taskwalk.cli.terminal import set_up_output


@pytest.mark.parametrize(
    ("given", "variable", "written"),
    [
        ("cp1252", "", "ü → 好".encode()),
        ("cp1251", "", "ü → 好".encode()),
        ("gbk", "", "ü → 好".encode("gbk")),
        ("cp1252", "cp1252", b"\xfc -> \\u597d"),
    ],
)
def test_redirected_output_keeps_every_character(monkeypatch, given, variable, written):
    streams = {name: io.TextIOWrapper(io.BytesIO(), given) for name in ("stdout", "stderr")}
    monkeypatch.setenv("PYTHONIOENCODING", variable)
    for name, stream in streams.items():
        monkeypatch.setattr(f"sys.{name}", stream)

    set_up_output()

    for stream in streams.values():
        print("ü → 好", end="", file=stream, flush=True)
        assert stream.buffer.getvalue() == written
