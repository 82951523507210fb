"""Tells which of a sheet's unread columns hold money, since a verdict cannot pass over those."""

import re
from collections import Counter
from collections.abc import Collection

import polars as pl

from housesim.core.money import CURRENCIES
from housesim.records.sheets.headers import Header

_UNIT = rf"(?:[A-Z]{{0,2}}\$|[€£¥₩₱₹₫]|{'|'.join(CURRENCIES)})"
_NUMBER = r"(?:\d{1,3}(?:[.,' \x{a0}]\d{2,3})*[.,' \x{a0}]\d{3}|\d{1,13})(?:[.,]\d+)?"
_AMOUNT = rf"^[-+(\s]*{_UNIT}?[-(\s]*{_NUMBER}\s*{_UNIT}?[-)\s]*$"
_AS_MONEY = rf"{_UNIT}|[.,]\d\d[-)\s]*$"
_IN_CHIPS = r"^\s*\d{0,4}[05](\.0)?\s*$"

_NEVER_MONEY = re.compile(
    r"%|\b(id|no|nr|num|number|code|ref|badge|pct|percent|rate|ratio|min|max|minimum|maximum|limit)\b"
)
_MONEY_WORDS = re.compile(
    r"\b(bet|wager|stake|paid|pay|payout|win|won|loss|net|bonus|tip|toke|amount|amt|jackpot|prize|fee|commission|rake"
    r"|marker|coupon|cash|chip|money|credit|fill|drop|buy|promo|adjustment|refund|insurance|plus)(s|nings|ed)?\b"
)
_OTHER_WORDS = re.compile(
    r"\b(hand|round|hour|minute|second|time|timestamp|date|day|week|month|year|period|page|line|row|index|unnamed|seq"
    r"|sequence|version|shift|pit|zone|table|game|seat|deck|shoe|camera|session|rating|hold|box|slip|player|patron"
    r"|dealer|supervisor|manager|employee|clerk|counter|by|headcount|duration)s?\b"
)


class UnreadMoney:
    """`is_mostly_money` is for a kind of sheet in which a number is money unless its heading says otherwise."""

    def __init__(self, is_mostly_money: bool) -> None:
        self._is_mostly_money = is_mostly_money
        self._tallies: dict[str, Counter[str]] = {}

    def add(self, header: Header, cells: pl.DataFrame) -> None:
        for place, heading in header.unread_places.items():
            words = _words(heading)
            if _NEVER_MONEY.search(words) or (_OTHER_WORDS.search(words) and not _MONEY_WORDS.search(words)):
                continue
            text, rows = pl.col("text"), pl.col("count")
            is_amount, is_nothing = text.str.contains(_AMOUNT), ~text.str.contains(r"[\p{L}1-9]")
            tests = {
                "amounts": is_amount & text.str.contains("[1-9]"),
                "nothing": is_nothing,
                "words": ~is_amount & ~is_nothing,
                "as_money": is_amount & text.str.contains(_AS_MONEY),
                "in_chips": text.str.contains(_IN_CHIPS) & ~is_nothing,
            }
            texts = cells[str(place)].alias("text").value_counts()
            tally = texts.select(**{name: rows.filter(test).sum() for name, test in tests.items()})
            self._tallies.setdefault(heading, Counter()).update(tally.row(0, named=True))

    def headings(self, other_than: Collection[str]) -> list[str]:
        return [name for name, tally in self._tallies.items() if name not in other_than and self._is_money(name, tally)]

    def _is_money(self, heading: str, tally: Counter[str]) -> bool:
        if not tally["amounts"]:
            return False
        if _MONEY_WORDS.search(_words(heading)):
            return True
        # A bet that is not always made is whole chips or nothing.
        is_like_a_bet = tally["in_chips"] == tally["amounts"] and tally["nothing"] > 0
        return tally["amounts"] >= tally["words"] and (self._is_mostly_money or tally["as_money"] > 0 or is_like_a_bet)


def _words(heading: str) -> str:
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z0-9])|_", " ", heading.replace("#", " no ").replace("+", " plus "))
    return spaced.casefold()
