"""The words in which text hand histories say what a player does. Sites and converters mix them freely."""

import re
from collections.abc import Callable
from enum import Enum, auto
from functools import cache
from typing import Any, NamedTuple

from housesim.core.hand_events import Event, event_of
from housesim.core.money import Currency
from housesim.records.histories.posting import ForcedBet
from housesim.records.histories.values import Memo, amounts_in, read_cards

NUMBER = r"(?:[^\s\d\[\]()|]{0,3}|[$€£] )\d[^\s\[\]()|]*(?: \d{3}[^\s\[\]()|]*)*(?: (?-i:[A-Z]{3}|chips?)\b| [$€£])?"
"""An amount with its sign or code. It is loose, so that a misspelled amount is named as such."""
AMOUNT = rf"[\[(]? ?({NUMBER}) ?[\])]?"
CARDS = r"\[([^\[\]]*)\]"

NOTICE = re.compile(
    r"timed out|connect|has returned|is back|sits out|sitting out|sat out|out of hand|time ?bank|seconds"
    r"|respond in time|allowed to play|den(?:y|ies) |eliminat|does(?:n't| not) show(?: (?:hand|cards))?\.?$"
    r"|did not show|shows ?[\w,]+ +for low|^ ?opens$|^\((?:Hi|Lo): |pair on board|is reshuffled|was run|no low"
    r"|no small blind|betting is capped|probabil\w+ is|wins an? ",
    re.IGNORECASE,
)
"""A line that moves no chips in the hand, so long as it names no money."""
NOTICE_WITH_MONEY = re.compile(
    r' said, "|(?:joins|joined|left|leaves|removed from) the table|moved (?:from|to) table|\bbounty\b|for eliminating'
    r"|knock(?:ing|ed) out|the tournament|finished in|re-?buys|add-on|wins an? .*(?:ticket|entry|seat|package)"
    r"|^creating (?:main|side) pot|cash-?out premium|opted for cash-?out|chooses to ev cashout|get an all-in insurance",
    re.IGNORECASE,
)
"""A line that moves no chips in the hand, whatever money it names."""

_POSTS = {
    "ante|bomb pot(?: ante)?": ForcedBet.ANTE,
    "small blind": ForcedBet.SMALL_BLIND,
    "big blind": ForcedBet.BIG_BLIND,
    "button blind": ForcedBet.BUTTON_BLIND,
    "straddle": ForcedBet.STRADDLE,
    r"small (?:&|and) big blinds|big blind \+ dead|miss(?:ed|ing) big blind|dead|now": ForcedBet.EXTRA_BLIND,
    "(?:miss(?:ed|ing)|dead)(?: small)? blind": ForcedBet.DEAD,
}
_TAIL = r"(?:,? and .*| \(.*\))?"
_ALL_IN = re.compile(r"\ball[ -]?in\b", re.IGNORECASE)


class Verb(Enum):
    """What a player's line does, other than bet."""

    ALL_IN = auto()
    POST = auto()
    COLLECT = auto()
    SHOW = auto()
    DRAW = auto()
    CASH_OUT = auto()
    INSURE = auto()


class Move(NamedTuple):
    """What the words after a player's name mean: a packed bet with no player in it, or else a verb and its details."""

    bet: int | None
    verb: Verb | None = None
    details: tuple[Any, ...] = ()
    is_all_in: bool = False


Meaning = Callable[[re.Match[str], Memo[str, int]], Move]


def _bet(kind: Event) -> Meaning:
    return lambda match, amounts: Move(event_of(kind, 0, amounts[match[1]] if match.lastindex else 0))


def _post(kind: ForcedBet) -> Meaning:
    return lambda match, amounts: Move(None, Verb.POST, (kind, sum(amounts[each] for each in match.groups())))


def _show(after: Event | None) -> Meaning:
    return lambda match, _: Move(None, Verb.SHOW, (read_cards(match[1] or ""), after))


def _with_money(verb: Verb, sign: int = 1) -> Meaning:
    return lambda match, amounts: Move(None, verb, tuple(sign * amounts[each or "0"] for each in match.groups()))


_MEANINGS: dict[str, Meaning] = {
    r"folds(?: \(.*\))?": _bet(Event.FOLD),
    r"checks(?: \(.*\))?": _bet(Event.CALL_FOR),
    rf"calls {AMOUNT}{_TAIL}": _bet(Event.CALL_FOR),
    # Winamax writes a short all-in after the bring-in as a negative raise, "to" the chips that it adds.
    rf"raises -\S+ to {AMOUNT}{_TAIL}": _bet(Event.RAISE_BY),
    rf"(?:raises(?: [\[(]?{NUMBER}[\])]?)?|completes(?: it)?) to {AMOUNT}{_TAIL}": _bet(Event.RAISE_TO),
    rf"(?:(?:double )?bets |(?:raises|completes|is all-in) +(?=[\[(])){AMOUNT}{_TAIL}": _bet(Event.RAISE_BY),
    rf"(?:brings[ -]in(?: low)?(?: for)?|bring-ins) {AMOUNT}{_TAIL}": _bet(Event.BRING_IN),
    r"is all-in": lambda *_: Move(None, Verb.ALL_IN),
    rf"posts dead blind \[({NUMBER}) \+ ({NUMBER})\]": _post(ForcedBet.EXTRA_BLIND),
    rf"posts big blind {AMOUNT} out of position{_TAIL}": _post(ForcedBet.EXTRA_BLIND),
    rf"posts small blind {AMOUNT} out of position{_TAIL}": _post(ForcedBet.DEAD),
    **{rf"posts? (?:the |an? )?(?:{words})(?: of)? +{AMOUNT}{_TAIL}": _post(kind) for words, kind in _POSTS.items()},
    rf"straddles? {AMOUNT}{_TAIL}": _post(ForcedBet.STRADDLE),
    rf"(?:collected|wins(?: lo| hi)?) {AMOUNT}(?: from (?:the )?(?:main |side )?pot.*)?": _with_money(Verb.COLLECT),
    # partypoker's software has read a hand that it says a player "doesn't show".
    rf"(?:shows|doesn't show) {CARDS}.*": _show(None),
    rf"folds {CARDS}.*": _show(Event.FOLD),
    rf"mucks[^\[]*(?:{CARDS}.*)?": _show(Event.MUCK),
    rf"(?:discards (\d) cards?|stands pat(?: on)?)(?: {CARDS})?": lambda match, _: Move(
        None, Verb.DRAW, (int(match[1] or 0), read_cards(match[2] or ""))
    ),
    rf"(?:cashed out the hand for|cashout amount is) {AMOUNT}(?: \| cash out fee {AMOUNT})?": _with_money(
        Verb.CASH_OUT
    ),
    rf"(?:receives cashout|get compensation of all-in insurance) {AMOUNT}": _with_money(Verb.INSURE),
    rf"(?:pays cashout risk|pay premium of all-in insurance) {AMOUNT}": _with_money(Verb.INSURE, -1),
}
_PATTERNS = [(re.compile(pattern, re.IGNORECASE), meaning) for pattern, meaning in _MEANINGS.items()]


@cache
def moves_in(currency: Currency, point_may_group: bool) -> Memo[str, Move | None]:
    """A cached lookup from words such as `calls $2` to their Move, or to None if they are not known."""
    amounts = amounts_in(currency, point_may_group)

    def move(words: str) -> Move | None:
        plain = words.strip().removesuffix(".")
        for pattern, meaning in _PATTERNS:
            if match := pattern.fullmatch(plain):
                found = meaning(match, amounts)
                is_all_in = found.verb in (None, Verb.POST, Verb.ALL_IN) and _ALL_IN.search(plain)
                return found._replace(is_all_in=True) if is_all_in else found
        return None

    return Memo(move)
