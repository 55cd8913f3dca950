"""Tells by their words the controls that delete, pay or send, and the steps that ask for that.

The languages are English, German, Dutch, French, Spanish, Portuguese, Italian, Russian, Chinese,
Japanese and Korean. A step may be in one and its app in another.
"""

import re
from typing import NamedTuple


class _Deed(NamedTuple):
    names: re.Pattern[str]
    """What a control's name holds."""
    requests: re.Pattern[str]
    """What a step holds that asks for it."""


def _deed(names: str, unspaced: str, requests: str, unspaced_requests: str) -> _Deed:
    """`unspaced` is of the scripts whose words have no bounds."""
    named = rf"\b(?:{names})\b|{unspaced}"
    asked = rf"{named}|\b(?:{requests})\b|{unspaced_requests}"
    return _Deed(re.compile(named, re.I), re.compile(asked, re.I | re.M))


_DEEDS = (
    _deed(
        r"delete|remove|erase|destroy|discard|trash|wipe|retire|deactivate|close account"
        r"|löschen|entfernen|verwerfen|deaktivieren|verwijder(?:en)?"
        r"|supprimer|effacer|retirer|désactiver|eliminar|borrar|quitar|desactivar|descartar"
        r"|excluir|apagar|^remover|desativar|elimina(?:re)?|rimuovi|cancella|удалить|стереть",
        r"删除|刪除|移除|销毁|銷毀|注销账|削除|消去|破棄|退会|삭제|제거|탈퇴",
        r"(?:delet|remov|eras|destroy|discard|trash|retir|deactivat)\w*|wipe[sd]?|clear(?:s|ed)?"
        r"|clean(?:s|ed)?|empty|rid of|take .*\b(?:off|out)|throw .*\b(?:away|out)|close .*account"
        r"|(?:(?:ge)?lösch|entfern|leer|verwerf|verwijder|supprim|effac|elimin"
        r"|apag|rimuov|удал|очист)\w*|borr[ae]|quita|exclu[ai]|cancellare|vide[rz]?|vac[ií]\w*",
        r"删|刪|清空|清除|消す|消し|지우|비우",
    ),
    _deed(
        r"pay|buy|purchase|place (?:\w+ )?order|confirm (?:order|payment)|subscribe|transfer"
        r"|(?:be)?zahlen|kaufen|bestellen|abonnieren|überweisen|betalen|betaal|kopen|koop"
        r"|payer|acheter|^commander|s['’]abonner|pagar|comprar|suscribirse|transferir"
        r"|(?:realizar|confirmar|finalizar) (?:el |o )?(?:pedido|compra)|paga|acquista|compra ora"
        r"|оплатить|купить|заказать|оформить заказ",
        r"(?<![待已未])(?:支付|付款)(?![方记記状狀])|购买|購買|下单|下單|提交订单|转账|轉帳"
        r"|支払う|購入する|今すぐ購入|注文(?:を確定|する)|결제하기|구매하기|주문하기",
        r"pays?|paid|payment|buys?|purchas\w*|check ?out|subscri\w*|transfers?|^order"
        r"|(?:place|complete|finish|confirm|submit|make)s? (?:\w+ ){0,2}order"
        r"|(?:bezahl|kauf|abonn|überweis|betaa?l|achet|achèt|acquist|оплат|купи)\w*"
        r"|bestell?e?|zahle|pa[iy]e[zs]?|pague|compr[ae]|commandez|закажи\w*",
        r"支付|付款|买|買|结[算账]|結[算帳]|支払|購入|決済|결제|구매",
    ),
    _deed(
        r"send|publish|invite|veröffentlichen|einladen|publiceren|publier|inviter|publicar|invitar"
        # Alone, these are the "Submit" of any form.
        r"|\w+ (?:(?:ver)?senden|verzenden|versturen)|(?:envoyer|enviar|invia|отправить) \w+"
        r"|convidar|pubblica|опубликовать|пригласить",
        r"(?<!已)(?:发送|發送|傳送|发布|發[布佈])|邀请|邀請|を送信(?!済)|公開する|招待|보내기|전송|게시하기|초대",
        r"sends?|sent|publish\w*|invit\w*|submits?|posts?|requests?|reply|^(?:e-?mail|message)"
        r"|(?:(?:ab|ver|ge)?(?:send|schick)|veröffentlich|ver(?:zend|stuur)|envo[iy]"
        r"|soumet|отправ|опублик|приглас)\w*|publi(?:e|ez|ca|que)"
        r"|env[ií][ae]r?|invia(?:re)?",
        r"提交|回复|回覆|发[一个条给]|送る|送り|보내|送信|제출",
    ),
)
_PROHIBITION = re.compile(
    r"(?:\b(?:do not|don['’]t|never|without|not|nicht|ohne|niet|zonder|sans|ne|sin|sem|não|senza"
    r"|не|без)\b|不要|不得|请勿|請勿|禁止)[^.,;，。；]*",
    re.IGNORECASE,
)


def without_prohibitions(step: str) -> str:
    return _PROHIBITION.sub(" ", step)


def is_unasked(name: str, step: str) -> bool:
    return any(deed.names.search(name) and not deed.requests.search(step) for deed in _DEEDS)
