import os
import subprocess
import sys
import threading

import pytest

from taskwalk import translation
from taskwalk.retelling import retold
from taskwalk.translation import accepted, chosen_for_process, language, speaking, tr, trc, trn

LOCALE = ("TASKWALK_LANG", "LANGUAGE", "LC_ALL", "LC_MESSAGES", "LANG")


@pytest.fixture(autouse=True)
def no_locale(monkeypatch):
    for name in LOCALE:
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setattr(translation, "_display_language", lambda: "")


def process(flag=None, setting=None, encoding="utf-8"):
    return chosen_for_process(flag, lambda: setting, encoding)


@pytest.mark.parametrize(
    ("variables", "expected"),
    [
        ({}, "en"),
        ({"LANG": "zh_CN.UTF-8"}, "zh"),
        ({"LANG": "zh-Hans-HK"}, "zh"),
        ({"LANG": "zh_TW.UTF-8"}, "en"),
        ({"LANG": "de_DE.UTF-8"}, "en"),
        ({"LANG": "../../etc"}, "en"),
        ({"LANG": "zh_CN", "LC_MESSAGES": "en_GB"}, "en"),
        ({"LC_ALL": "zh_SG", "LC_MESSAGES": "en_GB"}, "zh"),
        ({"LANGUAGE": "fr:zh_CN:en", "LANG": "en_US"}, "zh"),
        ({"LANGUAGE": "zh_CN", "LC_ALL": "C"}, "en"),
        ({"TASKWALK_LANG": "en", "LANG": "zh_CN"}, "en"),
    ],
)
def test_the_locale_decides(monkeypatch, variables, expected):
    for name, value in variables.items():
        monkeypatch.setenv(name, value)
    with process():
        assert language() == expected


def test_the_display_language_counts_only_where_no_variable_is_set(monkeypatch):
    monkeypatch.setattr(translation, "_display_language", lambda: "zh_CN")
    with process():
        assert language() == "zh"
    monkeypatch.setenv("LANG", "de_DE")
    with process():
        assert language() == "en"


def test_the_flag_wins_over_the_setting_and_that_over_the_locale(monkeypatch):
    monkeypatch.setenv("LANG", "en_US")
    with process(setting="zh"):
        assert language() == "zh"
    with process("en", setting="zh"):
        assert language() == "en"
    assert "TASKWALK_LANG" not in os.environ


def test_a_child_process_speaks_the_language_of_the_flag():
    code = "from taskwalk.translation import language; print(language())"
    with process("zh"):
        assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "zh"


@pytest.mark.parametrize(("encoding", "shown"), [("cp1252", "Passed"), ("gbk", "通过")])
def test_a_console_gets_what_it_can_show_and_files_what_was_chosen(encoding, shown):
    with process("zh", encoding=encoding):
        assert tr("Passed") == shown
        with translation.in_files():
            assert tr("Passed") == "通过"


def test_a_request_has_its_own_language():
    elsewhere = []
    with process(), speaking(accepted("de, en;q=0.5, zh-CN;q=0.8, ;;q=x")):
        other = threading.Thread(target=lambda: elsewhere.append(language()))
        other.start()
        other.join()
        assert (language(), elsewhere) == ("zh", ["en"])
        assert accepted("zh;q=0") == accepted("") == "en"
    with process("en"):
        assert accepted("zh-CN") == "en"


def test_plurals_and_contexts():
    def said():
        counts = [trn("Running {count:,} task", "Running {count:,} tasks", n) for n in (1, 1200)]
        return [*counts, trc("answer", "none"), tr("Not in any {place}", place="{catalog}")]

    with speaking("en"):
        assert said() == ["Running 1 task", "Running 1,200 tasks", "none", "Not in any {catalog}"]
    with speaking("zh"):
        assert said()[:3] == ["开始运行 1 个任务", "开始运行 1,200 个任务", "无"]


def test_english_opens_no_catalog(monkeypatch, tmp_path):
    monkeypatch.setattr(translation, "LOCALES", tmp_path)
    translation.catalog.cache_clear()
    with process():
        assert (tr("Passed"), retold("No dialog is open.")) == ("Passed", "No dialog is open.")


def test_a_value_in_a_template_is_escaped():
    with speaking("zh"):
        assert translation.for_templates()["tr"]("Run {id}", id="<b>") == "运行编号 &lt;b&gt;"


@pytest.mark.parametrize(
    ("english", "chinese"),
    [
        (
            'Step 3: expected the "Total" field not to show "5. Or no", but it is empty.',
            '第 3 步：预期"Total"输入框不应显示"5. Or no"，但实际为空。',
        ),
        (
            'Step 1: expected the "Save" button to be enabled, but it is disabled.',
            '第 1 步：预期"Save"按钮为启用状态，但实际为禁用状态。',
        ),
        (
            'Step 2: "the button" is not on the screen. The nearest text is "No dialog is open".',
            '第 2 步：屏幕上没有"the button"。最接近的文字是"No dialog is open"。',
        ),
        ('2 rows fit "Remove" in the "Milk" row.', '有 2 行符合"Milk"行中的"Remove"。'),
        (
            '2 controls fit "Edit": the "Edit" link in the "A" row and the link in the "B" row',
            '有 2 个控件符合"Edit"："A"行中的"Edit"链接和"B"行中的链接',
        ),
        (
            "Step 4: the moon is out of order. No dialog is open.",
            "第 4 步：the moon is out of order. 没有打开的对话框。",
        ),
    ],
)
def test_a_reason_is_retold_around_its_quoted_text(english, chinese):
    with speaking("zh"):
        assert retold(english) == chinese


@pytest.mark.parametrize(
    "text",
    [
        "disabled",
        "The cart is not on the screen.",
        '"Click "Save" now" is not on the screen.',
        '"\U000f0000" is not on the screen.',
        "the button and " * 30 + "moon",
        "the " * 5000,
    ],
)
def test_what_the_templates_do_not_account_for_stays_as_it_is(text):
    with speaking("zh"):
        assert retold(text) == text


def test_the_screens_own_text_is_not_retold():
    with speaking("zh"):
        assert retold("No dialog is open.", is_evidence=True) == "No dialog is open."
        assert retold('"Hi" is not on the screen.', is_evidence=True) == '屏幕上没有"Hi"。'
