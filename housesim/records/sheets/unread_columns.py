"""Detects unread columns that hold money or voids, since an audit's verdict cannot ignore those."""

import re
from collections import Counter
from functools import lru_cache

import numpy as np
import polars as pl
from numpy.typing import NDArray

from housesim.core.money import CURRENCIES
from housesim.records.sheets.headers import Header

_UNIT = rf"(?:[A-Z]{{0,2}}\$|[€£¥₩₱₹₫]|{'|'.join(CURRENCIES)})"
_NUMBER = r"(?:\d{1,3}(?:[.,' \x{a0}]\d{2,3})*[.,' \x{a0}]\d{3}|\d{1,13})(?:[.,]\d+)?"
_AMOUNT = rf"^[-+(\s]*{_UNIT}?[-(\s]*{_NUMBER}\s*{_UNIT}?[-)\s]*(?:CR|DR)?\s*$"
_AS_MONEY = rf"{_UNIT}|[.,]\d\d[-)\s]*$|[CD]R\s*$"
_IN_CHIPS = r"^\s*\d{0,4}[05](\.0)?\s*$"
_NOTHING = r"(?i)^([^\p{L}1-9]*|\s*(n/?a|none|null|nil|nan)\s*)$"
_VOID = r"(?i)^\W*(void(ed)?|cancell?ed|misdeal|reversed|deleted)\W*$"
_YES = r"(?i)^\s*(y|yes|true|x|1)\s*$"
_MIN_TO_LOOK_LIKE_CHIPS = 5

_LIMITS = "min|max|minimum|maximum|avg|average"
_MEASURE = re.compile(
    rf"%|^({_LIMITS})\b|\b({_LIMITS}|limit|pct|percent|rate|ratio|hold|hour|minute|second|time|duration|version)s?$"
)
_LABELS = (
    "id|no|nr|num|number|code|ref|badge|hand|round|timestamp|date|day|week|month|year|fy|period|page|line|row|index|seq"
    "|sequence|shift|pit|zone|table|game|seat|spot|deck|shoe|camera|session|rating|box|slip|seal|player|patron|dealer"
    "|supervisor|manager|employee|clerk|cashier|by|headcount"
)
_ENDS_IN_A_LABEL = re.compile(rf"\b({_LABELS})s?$")
_HAS_A_LABEL = re.compile(rf"\b({_LABELS}|counter|hour|minute|time|hold)s?\b")
_HAS_A_MONEY_WORD = re.compile(
    r"\b(bet|wager|stake|paid|pay|payout|win|won|loss|net|bonus|tip|toke|amount|amt|jackpot|prize|fee|commission|rake"
    r"|marker|coupon|cash|chip|money|credit|fill|drop|buy|promo|adjustment|refund|insurance|plus|deposit|check|cheque"
    r"|total|value)(s|nings|ed)?\b"
)
_NO_HEADING = re.compile(r"(unnamed|column) ?\d*")


class UnreadColumns:
    """Tallies the contents of the columns that match no field, to tell which hold money or mark voids.

    `is_mostly_money` is for a kind of sheet in which a number is money unless its heading says otherwise.
    """

    def __init__(self, is_mostly_money: bool) -> None:
        self._is_mostly_money = is_mostly_money
        self._by_sheet: dict[int, dict[str, Counter[str]]] = {}

    @property
    def _tallies(self) -> dict[str, Counter[str]]:
        return self._by_sheet.get(0, {})

    def part(self, sheet: int) -> "UnreadColumns":
        """The tallies of one of several sheets whose rows were added together."""
        part = UnreadColumns(self._is_mostly_money)
        part._by_sheet[0] = self._by_sheet.get(sheet, {})
        return part

    def add(self, header: Header, cells: pl.DataFrame, sheets: NDArray[np.intp] | None) -> None:
        """Tally the unread columns of a block of rows. `sheets` has each row's sheet, if they are of several."""
        if not header.unread_places:
            return
        text, rows = pl.col("text"), pl.col("count")
        is_amount, is_nothing = text.str.contains(_AMOUNT), text.str.contains(_NOTHING)
        tests = {
            "amounts": is_amount & ~is_nothing & text.str.contains("[1-9]"),
            "nothing": is_nothing,
            "words": ~is_amount & ~is_nothing,
            "as_money": is_amount & text.str.contains(_AS_MONEY),
            "in_chips": text.str.contains(_IN_CHIPS) & ~is_nothing,
            "voids": text.str.contains(_VOID),
            "yes": text.str.contains(_YES),
        }
        for place, heading in header.unread_places.items():
            column = cells[str(place)].alias("text")
            if sheets is None:
                texts = column.value_counts().with_columns(sheet=0)
            else:
                texts = column.to_frame().with_columns(sheet=sheets, count=1)
            marked = texts.select("sheet", **{name: rows * test for name, test in tests.items()})
            for tally in marked.group_by("sheet").sum().iter_rows(named=True):
                self._by_sheet.setdefault(tally.pop("sheet"), {}).setdefault(heading, Counter()).update(tally)

    def with_money(self) -> list[str]:
        """The headings of the unread columns that appear to hold money."""
        return [heading for heading, tally in self._tallies.items() if self._is_money(_words(heading), tally)]

    def with_voids(self) -> list[str]:
        """The headings of the unread columns that appear to mark rows as void."""
        return [
            heading
            for heading, tally in self._tallies.items()
            if tally["voids"] or (tally["yes"] and re.search(r"\b(void|voided|cancell?ed)\b", _words(heading)))
        ]

    def _is_money(self, heading: str, tally: Counter[str]) -> bool:
        """Whether a column holds money. A heading's last word counts most: Drop Box is a box, Box Total a total."""
        if not tally["amounts"] or _MEASURE.search(heading):
            return False
        is_mostly_amounts = tally["amounts"] >= tally["words"]
        if tally["as_money"] and is_mostly_amounts:
            return True
        if _ENDS_IN_A_LABEL.search(heading):
            return False
        if _HAS_A_MONEY_WORD.search(heading):
            return True
        if _HAS_A_LABEL.search(heading) or not is_mostly_amounts:
            return False
        # A bet is whole chips, or nothing.
        is_like_a_bet = tally["in_chips"] == tally["amounts"]
        if self._is_mostly_money:
            return is_like_a_bet or not _NO_HEADING.fullmatch(heading)
        return is_like_a_bet and (tally["nothing"] > 0 or tally["amounts"] >= _MIN_TO_LOOK_LIKE_CHIPS)


@lru_cache(maxsize=1024)
def _words(heading: str) -> str:
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z0-9])", " ", heading.replace("#", " no ").replace("+", " plus "))
    return " ".join(re.findall(r"[^\W_]+|%", spaced.casefold()))
