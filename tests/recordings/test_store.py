from pathlib import Path

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from taskwalk.errors import StepError
from taskwalk.recordings import answers, files
from taskwalk.recordings.model import Answer, Entry, Part, Recording
from taskwalk.recordings.store import load, path_for, propose, save

LONG = f'Type "{"é and more " * 20}" into "Note"'
ENTRY = Entry(platform="browser", action="Pay", parts=(Part(sentence="Pay", do=(LONG,)),))
RECORDING = Recording(task="pay.md", steps=(ENTRY,))
TEXT = f"""\
format: 1
task: pay.md
steps:
  - platform: browser
    action: Pay
    parts:
      - sentence: Pay
        do:
          - {LONG}
"""
TEXTS = st.text() | st.text("ab :#-'\"\\\n\r\t\x85\u2028\ufeff\xa0<=|>&*!%~")


@pytest.fixture
def path(tmp_path):
    return tmp_path / "pay.md.yaml"


def test_a_recording_is_plain_unwrapped_yaml_without_defaults(path):
    assert load(path) is None
    save(path, RECORDING)
    header, rest = path.read_text("utf-8").split("\n", 1)
    assert header.startswith("# ")
    assert rest == TEXT
    assert list(path.parent.iterdir()) == [path]


@given(TEXTS)
@example("no")
@example("007")
@example("\n<<<<<<< HEAD\n")
@example("\ud800")
def test_any_text_comes_back_as_it_was(tmp_path_factory, text):
    path = tmp_path_factory.getbasetemp() / "any.yaml"
    part = Part(sentence=text, claim=True, checks=(text, text), chosen=(text,), assumed=True)
    entry = Entry(platform=text, expected=text, occurrence=2, data=text, parts=(part, part))
    recording = Recording(task=text, steps=(entry,))
    save(path, recording)
    assert load(path) == recording


def test_values_stay_text_and_an_unchanged_file_is_left_alone(path):
    written = ("\ufeff# mine\n" + TEXT.replace("action: Pay", "action: 010")).replace("\n", "\r\n")
    path.write_bytes(written.encode())
    recording = load(path)
    assert recording.steps[0].action == "010"
    save(path, recording)
    assert path.read_bytes() == written.encode()


@pytest.mark.parametrize(
    ("text", "says"),
    [
        (TEXT + "<<<<<<< HEAD\n", "line 10: a merge conflict"),
        (TEXT.replace("action", "acton"), 'line 5: "acton" is not a key.*Did you mean "action"'),
        (TEXT + "task: b\n", 'line 10: "task" is given twice'),
        (TEXT.replace("action: Pay", "action: [a]"), 'line 5: "action" must be text'),
        (TEXT.replace("platform", "rules"), 'line 4: "platform" is missing'),
        ("a: &a [x, x]\nb: [*a, *a]\n", "line 2: a recording can't use aliases"),
        ("[" * 500, "line 1: this is nested too deeply"),
        ("task: 'a\n", "line 2: this is not valid YAML"),
        ("task: a\n\0", "line 2: it holds a control character"),
        (TEXT + "---\n", "line 10: a second document"),
        ("", "line 1: the file is empty"),
        (TEXT.replace("format: 1\n", ""), 'line 1: "format" must be 1'),
        ("hello", "line 1: this is not a recording"),
    ],
)
def test_damage_is_named_with_its_place_and_fix(path, text, says):
    path.write_text(text, "utf-8")
    with pytest.raises(StepError, match=f"pay.md.yaml, {says}.*delete the file"):
        load(path)


@pytest.mark.parametrize("name", ["pay.md.yaml", "pay.md.healed.yaml", answers.FILE])
def test_a_newer_format_asks_for_an_upgrade_and_is_neither_replaced_nor_deleted(path, name):
    newer = b"# new\r\nformat: 2\r\nnovel: &a yes\r\nagain: *a\r\n"
    (file := path.with_name(name)).write_bytes(newer)
    uses = {
        "pay.md.yaml": [
            lambda: load(path),
            lambda: save(path, RECORDING),
            lambda: save(path, Recording(task="pay.md", steps=())),
        ],
        "pay.md.healed.yaml": [lambda: propose(path, [ENTRY], "a"), lambda: propose(path, [], "a")],
        answers.FILE: [lambda: answers.add(path.parent, Answer(app="a", question="b"), 5)],
    }
    for use in uses[name]:
        with pytest.raises(StepError, match=r"format 2.*Upgrade"):
            use()
    assert file.read_bytes() == newer


def test_a_file_that_windows_denies_for_a_moment_is_replaced_after_all(path, monkeypatch):
    denials, replace = [PermissionError(13, "Access is denied")] * 2, Path.replace

    def held_open(draft, onto):
        if denials:
            raise denials.pop()
        return replace(draft, onto)

    monkeypatch.setattr(files, "_PAUSES", (0, 0))
    monkeypatch.setattr(Path, "replace", held_open)
    save(path, RECORDING)
    assert load(path) == RECORDING


def test_a_failed_write_keeps_the_old_recording(path, monkeypatch):
    def full(_):
        raise OSError(28, "No space left")

    save(path, RECORDING)
    monkeypatch.setattr("os.fsync", full)
    with pytest.raises(StepError, match=r"can't be written \(No space left"):
        save(path, Recording(task="other", steps=(ENTRY,)))
    assert load(path) == RECORDING
    assert list(path.parent.iterdir()) == [path]


def test_a_proposal_lies_beside_the_recording_and_no_steps_means_no_file(path):
    propose(path, [ENTRY], "pay.md")
    assert load(path) is None
    assert load(path.with_name("pay.md.healed.yaml")) == RECORDING
    save(path, RECORDING)
    propose(path, [], "pay.md")
    save(path, Recording(task="pay.md", steps=()))
    assert not list(path.parent.iterdir())


def test_ordinary_names_are_kept():
    assert path_for(Path("r"), "shop/cart.md", "") == Path("r/shop/cart.md.yaml")
    assert path_for(Path("r"), "shop/cart.csv", "TC-2") == Path("r/shop/cart.csv/TC-2.yaml")


def test_the_names_that_are_made_up_stay_as_they_are():
    """Committed recordings are found by them."""
    names = [
        path_for(Path(), *one).as_posix()
        for one in [("login.yaml", ""), ("a.csv", "Pay: by card " * 9), ("cafe\u0301.md", "nul")]
    ]
    assert names == [
        "login.yaml~b69eca2637.yaml",
        "a.csv/Pay_ by card Pay_ by card Pay_ by card Pay_ by c~4d7b6a48ab.yaml",
        "café.md/_nul~99e6242759.yaml",
    ]


def test_cases_that_a_disk_would_confuse_get_files_of_their_own():
    cases = ["TC-2", "tc-2", "Tc-2", "TC-2.", "TC-2 ", "A/B", "A:B", "A_B", "A", "A.HEALED", "É"]
    cases += ["é", "X" * 300, "X" * 301, "NUL", "COM1.A"]
    names = [path_for(Path("r"), "a.csv", case).name.casefold() for case in cases]
    assert len(set(names)) == len(cases)
    assert not [n for n in names if n.endswith(".healed.yaml") or n.startswith(("nul", "com1"))]


@given(TEXTS | st.sampled_from(["../../a.md", "/a.md", "C:/a.md", "..\\a"]), TEXTS | st.just(".."))
def test_no_name_leaves_the_folder_or_upsets_windows(file, case):
    top, *parts = path_for(Path("r"), file, case).parts
    assert top == "r"
    for part in parts:
        assert part == part.strip(". ")
        assert not set(part) & set('<>:"\\|?*\n\0')
        assert len(part.encode()) < 150
