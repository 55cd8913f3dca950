import pytest

from taskwalk.ui.judging.relations import relates
from taskwalk.ui.text import contains, decorates, same


@pytest.mark.parametrize(
    ("text", "part"),
    [
        ("Saved.", "saved"),
        ("Total:\u00a0$5", "5"),
        ("It costs 5.", "5"),
        ("5, 6 and 7", "5"),
        ("Ada’s “note”", 'ada\'s "note"'),
        ("Ada's note", "Ada"),
        ("Loading…", "Loading..."),
        ("−5", "-5"),
        ("STRASSE", "straße"),
        ("Cafe\u0301", "Café"),
        ("订单已保存成功", "已保存"),
        ("invalid, then valid", "valid"),
        ("ＩＤ：１２", "id:12"),
        ("ﾃｽﾄ", "テスト"),
        ("Çıkış ve giriş", "ÇIKIŞ VE GİRİŞ"),
        ("\u202bשלום\u202c 5", "שלום 5"),
        ("المجموع ١٢", "12"),
    ],
)
def test_text_holds_a_whole_part(text, part):
    assert contains(text, part)


@pytest.mark.parametrize(
    ("text", "part"),
    [
        ("invalid", "valid"),
        ("non-refundable", "refundable"),
        ("You can't pay", "you can"),
        *(
            (text, "5")
            for text in ("15", "5.5", "0.5", ".5", "-5", "−5", "-$5", "5,000", "A5", "5:30")
        ),
        ("-$5.00", "$5.00"),
        ("$1,250", "250"),
        ("Invoice 70", "Invoice 7"),
        ("共15件", "5件"),
        ("anything", ""),
        ("订单未保存", "保存"),
        ("ไม่สำเร็จ", "สำเร็จ"),
        ("5²", "52"),
        ("résumé", "resume"),
    ],
)
def test_text_does_not_hold_a_piece_of_a_word_or_number(text, part):
    assert not contains(text, part)


def test_a_vowel_sign_is_no_decoration():
    assert decorates("काम *", "काम")
    assert not decorates("काम", "कम")


@pytest.mark.parametrize(
    ("shown", "expected", "equal"),
    [
        ("$12.50", "12.5", True),
        ("1,200", "1200", True),
        ("12.00", "12", True),
        ("€12.50", "$12.50", False),
        ("7", "007", False),
        ("007", "7", False),
        ("1.10", "1.1", False),
        ("1.000", "1", False),
    ],
)
def test_amounts_are_equal_only_where_that_is_certain(shown, expected, equal):
    assert same(shown, expected) is equal


@pytest.mark.parametrize(
    ("shown", "answer"),
    [
        ("$1,250.00", True),
        ("1.250,00 €", True),
        ("-$20", False),
        ("9,50", False),
        ("1.250", None),
        ("3 of 20", None),
        ("none", None),
    ],
)
def test_a_comparison_needs_one_clear_number(shown, answer):
    assert relates(shown, "greater than", "10") is answer
