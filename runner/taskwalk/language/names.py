"""Tells unquoted words that could be a name from those that say more."""

import re
from functools import lru_cache

from taskwalk.language.quotes import VARIABLE

# A condition, a negation, a quantity or a judgement is never part of an unquoted name.
_CLAUSE = re.compile(
    r"\b(?:if|unless|when|whenever|while|whilst|until|till|before|after|then|once|because|so|but"
    r"|except|not|never|nor|or|either|neither|without|only|any|each|every|both|some|several|various"
    r"|twice|times|repeatedly|correctly|properly|successfully|expected|appropriate|desired|valid"
    r"|invalid|correct|incorrect|wrong|random|respective|corresponding|can|cannot|able|should|must"
    r"|will|may|might|is|are|was|has|have|does|do|that|which|whose|where|it|them|its|the|using|via"
    r"|verify|ensure|cheapest|highest|lowest|largest|smallest|biggest|best|most|least|provided"
    r"|providing|assuming|supposing|depending|otherwise|although|though|whether|whereas|wherever"
    r"|however|despite|during|regardless|else|instead|rather|maybe|perhaps|sometimes|seldom|almost"
    r"|could|would|shall|were|been|did|had|unable|nothing|nobody|nowhere|no longer"
    r"|fail(?:s|ed)? to"
    r"|(?:do|does|did|is|are|was|wo|ca|should|must)nt)\b|n['’]t\b",
    re.IGNORECASE,
)
# These start with a word that could also join two parts of a sentence.
PROVISO = re.compile(
    r"\b(?:in case|on condition|as (?:long as|soon as|needed|necessary|applicable|appropriate)"
    r"|(?<!marked )as required)\b",
    re.IGNORECASE,
)
# These describe looks or choice, unless a capital shows that they are on the control itself.
DESCRIPTION = re.compile(
    r"\b(?:no|other|another|same|different|existing|again|this|these|those|newly|newest|oldest"
    r"|latest|just|red|green|blue|yellow|orange|purple|pink|black|white|gr[ae]y|bold|big|small"
    r"|large|left|right|top|bottom|upper|lower|above|below|middle|outside|disabled|enabled|active"
    r"|selected|visible|hidden|highlighted|empty|mandatory|quickly|slowly|always|multiple|non"
    r"|relevant|particular|specific|given|chosen|their|his|her)\b|^all\b"
)
_ADVERB = (
    r"\b(?!(?:re)?apply|reply|supply|multiply|family|assembly|daily|weekly|monthly|quarterly"
    r"|yearly|hourly|italy)[a-z]{3,}ly\b"
)
_PARTICLES = "in|out|up|off|on|down|back|all|now|more|as|me|us"
_LEADING = "add|go|back|return|move|send|proceed|continue|save|export"
_ALSO_CAPTIONS = ("next", "previous", "back", "more", "all", "about", "like")
_MORE_THAN_A_NAME = re.compile(
    # "Terms and Conditions" is one name; "Save and wait" is not, nor is "Save button first".
    r"\b(?:opens|closes|shows|displays|contains|(?:dis)?appears) "
    r"|[.?] |\band(?: (?![A-Z])|$)|\b(?:button|link|field|checkbox|dropdown) "
    r"|\band (?i:click|tap|press|type|enter|select)\b"
    # A name starts where the capitals do: "header Forums". "Reply to a comment" needs one too.
    rf"|^[a-z]+ (?!(?i:{_PARTICLES})\b)\W?[A-Z][a-z]|^[a-z].* an? |{_ADVERB}"
)
# "Error message is displayed" describes something. It doesn't quote it.
DESCRIBES = re.compile(
    r"\b(?:messages?|errors?|results?|page|screen|notification|alert|warning|details|information"
    r"|data|content|confirmation|indicator|spinner|logo|window|app|application|nothing|title"
    r"|toast|snackbar|tooltip|banner|prompt)$",
    re.IGNORECASE,
)
# Which one these mean depends on what went before.
POINTS_BACK = re.compile(
    r"(?:an?|new|next|previous|prior|current|original|initial|former|old|extra|duplicate|target"
    r"|parent|(?![a-z]*(?:eed|bed)\b)[a-z]{2,}ed)\b"
)
_JOINING = re.compile(
    rf"\b(?:{_PARTICLES}|an?|about|across|against|along|among|around|at|behind|beneath|beside"
    r"|between|beyond|by|for|from|inside|into|like|near|onto|over|past|per|since|than|through"
    r"|throughout|towards?|under|upon|with|within|to|of|and|afterwards?|already|also|anymore"
    r"|anywhere|even|ever|here|there|later|meanwhile|often|soon|still|today|tomorrow|tonight|too"
    rf"|yesterday|yet|first|next|no|thus|hence|therefore)\b|{_ADVERB}",
    re.IGNORECASE,
)
_WORD = re.compile(rf"(?:[\w&/#+=%×÷*−$€£.'’?-]|{VARIABLE})+")
_LONGEST_NAME = 6
_LONGEST_PLAIN_NAME = 3


@lru_cache(maxsize=4096)
def is_name(words: str) -> bool:
    """Whether unquoted words could be what is written on a control, and nothing more."""
    parts = words.split(" ")
    if len(parts) > _LONGEST_NAME or not all(map(_WORD.fullmatch, parts)):
        return False
    return not any(one.search(words) for one in (_CLAUSE, PROVISO, DESCRIPTION, _MORE_THAN_A_NAME))


def is_plain_name(words: str) -> bool:
    """Whether a name is sure enough to be proved absent.

    Where a name must be found, a clause that has slipped into it stops the step. Where it must be
    absent, the same slip would pass it: nothing is called "For guests Delete".
    """
    parts = words.split(" ")
    if len(parts) == 1:
        is_loose = POINTS_BACK.fullmatch(words) or _JOINING.fullmatch(words)
        return not is_loose or words.lower() in _ALSO_CAPTIONS
    if len(parts) > _LONGEST_PLAIN_NAME or POINTS_BACK.match(words):
        return False
    # "Log out" and "Add to cart" are names.
    if re.fullmatch(rf"\S+ (?:{_PARTICLES})|(?:(?:{_LEADING}) to|\S+ (?:of|and)) \S+", words, re.I):
        del parts[1]
    elif words.islower() and len(parts) > 2:
        return False
    capitals = [part[0].isupper() for part in parts if part[0].isalpha() and not part.isupper()]
    return capitals == sorted(capitals, reverse=True) and not _JOINING.search(" ".join(parts))


def is_app_id(text: str) -> bool:
    """As `com.example.shop`, which is a site's name backwards."""
    is_dotted = re.fullmatch(r"(?:com|org|net|dev|[a-z]{2}(?=\..+\.))(?:\.[A-Za-z][\w-]*)+", text)
    return bool(is_dotted) and not re.search(r"\.(?:com|org|net|test|[a-z]{2})$", text)
