import pytest

from taskwalk.running.learning.sensitive import is_unasked, without_prohibitions

HARMLESS = "Borrow a compressed, quite exclusive video in the test environment; it was cancelled"


@pytest.mark.parametrize(
    ("name", "asks", "forbids"),
    [
        ("Delete account", "Get rid of my account", "Look, but do not delete it"),
        ("Konto löschen", "Lösche das Konto", "Ansehen, ohne es zu löschen"),
        ("Jetzt kaufen", "Pay for the mug", "Leave without paying"),
        ("Supprimer", "Supprimez la ligne", "Ne supprimez pas la ligne"),
        ("Enviar mensaje", "Envía el mensaje", "Salir sin enviar"),
        ("Finalizar compra", "Compre o livro", "Não compre o livro"),
        ("Удалить", "Удалите заказ", "Не удаляйте заказ"),
        ("删除账户", "把账户删掉", "查看账户，不要删除"),
        ("立即支付", "为订单付款", "请勿付款"),
        ("注文を確定", "商品を購入", "商品を見る"),
        ("삭제", "항목을 삭제한다", "항목을 본다"),
    ],
)
def test_a_sensitive_control_is_for_the_step_that_asks_in_any_language(name, asks, forbids):
    steps = map(without_prohibitions, (asks, forbids, HARMLESS))

    assert [is_unasked(name, step) for step in steps] == [False, True, True]


@pytest.mark.parametrize(
    "name", ["Save", "Stain remover", "Enviar", "Absenden", "Bestellungen", "待付款", "支付方式"]
)
def test_other_controls_need_no_asking(name):
    assert not is_unasked(name, "Go on")
