import pytest

from taskwalk.errors import UsageError

TASK = {"a.md": 'Click "Go"'}


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("rules.md", "\n---\nnever: [Pay, Quit]\nvars: {n: 007}\n---\nBe slow, please.\n"),
        (
            "Rules.TXT",
            "---\r\nnever:\r\n- Pay\r\n- Quit\r\nvars:\r\n n: 007\r\n---\r\nBe slow, please.",
        ),
        (
            "rules.json",
            '{"never": ["Pay", "Quit"], "vars": {"n": "007"}, "rules": ["Be slow, please."]}',
        ),
        (
            "rules.json",
            '{"never": ["Pay", "Quit"], "vars": {"n": "007"}, "steps": ["Be slow, please."]}',
        ),
        ("rules.csv", "key,value\nnever,Pay\nNever,Quit\nvars.n,007\nBe slow, please.\n"),
        (
            "rules.csv",
            'Why,Value,Setting\nx,Pay,never\nx,Quit,never\n,007,vars.n\n,"Be slow, please.",',
        ),
        ("rules.csv", "never;Pay;Quit\nvars;n;007\nrule;Be slow, please.\n"),
        (
            "rules.csv",
            'never,"[Pay, Quit]"\nvars,n=007\nStep,Expected result\n"Be slow, please.",\n',
        ),
    ],
)
def test_rules_give_settings_and_prose_in_each_format(items, name, content):
    task = items(TASK | {name: content})["a.md"]
    assert (task.settings.never, task.settings.vars) == (("Pay", "Quit"), {"n": "007"})
    assert task.rules == ("Be slow, please.",)


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("rules.md", "never: [Pay]"),
        ("rules.md", "# Rules\n---\nnever:\n  - Pay\n---"),
        ("rules.txt", "---\nnever: Pay"),
        ("rules.json", '{"settings": {"never": ["Pay"]}}'),
        ("rules.json", '{"nevr": ["Pay"], "steps": ["Be slow"]}'),
        ("rules.json", '["never: Pay"]'),
        ("rules.csv", "nevr,Pay"),
        ("rules.csv", "never: Pay"),
        ("rules.csv", "never\nPay"),
        ("rules.csv", "url,never\n/shop,Pay"),
        ("rules.csv", "1,never,Pay"),
    ],
)
def test_a_misplaced_never_is_refused_and_not_taken_for_prose(plan, name, content):
    with pytest.raises(UsageError, match=name):
        plan(TASK | {name: content})


def test_prose_may_say_never(plan):
    made = plan(TASK | {"rules.md": "Never pay.\n\n- Never: guess"})
    assert (next(made.items()).rules, made.warnings) == (("Never pay.\n\n- Never: guess",), ())


@pytest.mark.parametrize("suffix", ["md", "txt", "csv", "json", "pdf"])
def test_empty_rules_and_phrases_are_fine(items, suffix):
    assert list(items(TASK | {f"rules.{suffix}": "", f"phrases.{suffix}": ""})) == ["a.md"]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        (
            "phrases.md",
            "# Ours\nShared wording.\n"
            "## Pay {a_b}\n1. Click A\n   Expected: B\n## Cleanup\nClick C",
        ),
        (
            "phrases.md",
            "## Shop\n### Pay {a_b}\n#### Steps\n- Click A\n#### Expected\n- B\n"
            "### Cleanup\n- Click C",
        ),
        ("phrases.txt", "## Pay {a_b}\nClick A\nExpected: B\n\n## Cleanup\nClick C"),
        ("phrases.txt", "Title: Pay {a_b}\nClick A\nExpected: B\nTitle: Cleanup\nClick C"),
        ("phrases.csv", "Phrase,Step,Expected result\nPay {a_b},Click A,B\nCleanup,Click C,"),
        (
            "phrases.json",
            '{"Pay {a_b}": [{"action": "Click A", "expected": "B"}], "Cleanup": ["Click C"]}',
        ),
        (
            "phrases.json",
            '[{"name": "Pay {a_b}", "steps": ["Click A"], "expected": "B"},'
            ' {"name": "Cleanup", "steps": "Click C"}]',
        ),
    ],
)
def test_phrases_read_alike_in_each_format(items, name, content):
    phrases = items(TASK | {name: content})["a.md"].phrases
    assert [(phrase.wording, phrase.steps, phrase.source) for phrase in phrases] == [
        ("Pay {a_b}", (("Click A", "B"),), name),
        ("Cleanup", (("Click C", ""),), name),
    ]


def test_the_nearest_phrases_come_first(items):
    tree = {"phrases.md": "## Pay\n- Far", "sub/phrases.md": "## Pay\n- Near", "sub/a.md": "Pay"}
    phrases = items(tree)["sub/a.md"].phrases
    assert [phrase.source for phrase in phrases] == ["sub/phrases.md", "phrases.md"]


@pytest.mark.parametrize(
    ("tree", "message"),
    [
        ({"phrases.md": "## Pay\n- A\n## pay\n- B"}, 'line 3: "pay" is already defined'),
        ({"phrases.md": "## Pay\n- A", "phrases.txt": "## Pay\nB"}, "defined in phrases.md"),
        ({"phrases.md": "## Pay\n## Quit\n- B"}, '"Pay" has no steps'),
        ({"phrases.md": "- Click A\n## Pay\n- B"}, "belongs to no phrase"),
        ({"phrases.md": "---\nnever: Pay\n---\n## Pay\n- B"}, "Move it to a rules file"),
        ({"phrases.json": '["Click A"]'}, "no wording"),
    ],
)
def test_a_fault_in_phrases_blocks_the_folder(items, tree, message):
    first = next(iter(items(TASK | tree).values()))
    assert first.kind == "setup"
    assert message in first.problem
