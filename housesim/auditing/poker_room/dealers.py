"""Tests whether a poker dealer's drop per hand is lower than chance allows.

A dealer is compared with the others at the same tables, on the same shifts and days of the week, since stakes and
traffic move the rake far more than a thief does. How much a shift varies is measured on the sheet itself.
"""

import math
from collections import defaultdict
from collections.abc import Hashable, Sequence
from dataclasses import dataclass, replace

import numpy as np
from scipy.special import stdtr

from housesim.auditing.arrays import Numbers, Reals
from housesim.auditing.entries import EntryCheck, total
from housesim.auditing.findings import Finding, FindingKind, compared, first_few, out_of_scope
from housesim.auditing.poker_room.boxes import BOXES
from housesim.auditing.statistics.significance import FINDING_P_VALUE, chance_in_words
from housesim.config.changes import table_key
from housesim.core.money import Currency
from housesim.core.words import counted
from housesim.records.entry_sheets import Entry
from housesim.records.shifts import shift_key

MIN_DEALERS = 3
"""Of two dealers who differ, either may be the odd one."""
MIN_SHIFTS = 5

_MIN_FREEDOM = 10
_SWEEPS = 25
_NEGLIGIBLE = 1e-6


@dataclass(frozen=True)
class DealerTest:
    """One dealer's drop in one kind of box, against what other dealers dropped on like hands."""

    dealer: str
    box: str
    currency: Currency
    expected: int
    actual: int
    score: float
    p_value: float
    """The chance of a drop this far off in this direction, before correcting for the number of tests."""
    is_too_low: bool = False


def compare_dealers(drop: EntryCheck) -> list[DealerTest]:
    """Test each dealer's rake and jackpot drop per hand, and add a finding for each that is too low."""
    by_currency: defaultdict[str, list[Entry]] = defaultdict(list)
    for row in drop.rows:
        if row.texts["dealer"] and row.numbers.get("hands"):
            by_currency[row.currency.code].append(row)
    tests: list[DealerTest] = []
    for rows in by_currency.values():
        boxes = [box for box in BOXES if total(rows, box)]
        number = len(boxes) * len({table_key(row.texts["dealer"]) for row in rows})
        for box in boxes:
            own = tests_of_one_box([row for row in rows if box in row.numbers], box, FINDING_P_VALUE / number)
            drop.findings += [_finding(each, rows, number) for each in own if each.is_too_low]
            tests += own
    tested = {table_key(each.dealer) for each in tests}
    if tested:
        words = f"The drop per hand of {counted(len(tested), 'poker dealer')}, with the others' at the same tables."
        drop.coverage.append(compared("drop_per_hand", f"{words} A shortfall of a tenth or less seldom shows."))
    named = {table_key(row.texts["dealer"]): row.texts["dealer"] for row in drop.rows if row.texts["dealer"]}
    if drop.rows and (
        others := [name for key, name in named.items() if key not in tested] or ["each dealer"] * (not named)
    ):
        needs = f"That needs hand counts, {MIN_DEALERS} dealers who share tables, and {MIN_SHIFTS} shifts for each"
        drop.coverage.append(out_of_scope("drop_per_hand", f"The drop per hand of {first_few(others)}. {needs}."))
    return tests


def tests_of_one_box(rows: Sequence[Entry], box: str, threshold: float) -> list[DealerTest]:
    """Each dealer's test. One who stands out either way is set aside, so as not to make the rest look odd."""
    turns: defaultdict[Hashable, list[Entry]] = defaultdict(list)
    for row in rows:
        # One dealer's turns in a shift have much the same players, so they are no separate evidence.
        turns[row.day, *_place(row), table_key(row.texts["dealer"])].append(row)
    shifts, outliers = list(turns.values()), []
    while tests := _Shifts(shifts, box).tests():
        worst = min(tests, key=lambda each: each.p_value)
        if worst.p_value >= threshold:
            break
        outliers.append(replace(worst, is_too_low=worst.score < 0))
        shifts = [own for own in shifts if table_key(own[0].texts["dealer"]) != table_key(worst.dealer)]
    return [*outliers, *tests]


def _place(row: Entry) -> tuple[str, str]:
    return table_key(row.texts["table"]), shift_key(row.texts["shift"])


class _Shifts:
    """A regression of each dealer shift's drop per hand, as a share of what is usual at its table and shift."""

    def __init__(self, shifts: Sequence[Sequence[Entry]], box: str) -> None:
        usual: defaultdict[Hashable, int] = defaultdict(int)
        for own in shifts:
            usual[_place(own[0])] += total(own, box)
        self._shifts, self._box = [own for own in shifts if usual[_place(own[0])]], box
        firsts = [own[0] for own in self._shifts]
        self._hands, self._drops = (np.array([total(own, x) for own in self._shifts], float) for x in ("hands", box))
        self._dealers = _codes([table_key(row.texts["dealer"]) for row in firsts])
        self._groupings = _codes(list(map(_place, firsts))), _codes([row.day.weekday() for row in firsts])

    def tests(self) -> list[DealerTest]:
        """A test for each dealer who can be told apart from the tables and shifts that they work."""
        sizes = np.bincount(self._dealers)
        freedom = len(self._shifts) - sum(len(set(codes.tolist())) for codes in self._groupings)
        if len(sizes) < MIN_DEALERS or freedom < _MIN_FREEDOM:
            return []
        places = self._groupings[0]
        usual = (np.bincount(places, self._drops) / np.bincount(places, self._hands))[places]
        residuals = self._without_groups(self._drops / self._hands / usual)
        found = (
            self._test(self._dealers == code, residuals, usual, freedom) for code in np.flatnonzero(sizes >= MIN_SHIFTS)
        )
        return list(filter(None, found))

    def _test(self, is_own: Numbers, residuals: Reals, usual: Reals, freedom: int) -> DealerTest | None:
        hands, contrast = self._hands, self._without_groups(is_own.astype(float))
        if (information := hands @ contrast**2) < _NEGLIGIBLE * hands[is_own].sum():
            return None
        weights = hands * contrast / information
        effect = float(weights @ residuals)
        errors = (residuals - effect * contrast) ** 2
        # A shift's luck may shrink with its hands, or come with its players, or be greater at this dealer's tables.
        variances = (
            hands @ errors / information,
            errors.sum() * (weights @ weights),
            weights**2 @ errors * len(errors),
        )
        error = max(math.sqrt(max(variances) / freedom), _NEGLIGIBLE)
        first, actual = self._shifts[int(np.argmax(is_own))][0], int(self._drops[is_own].sum())
        expected = actual - round(effect * float(usual[is_own] @ hands[is_own]))
        p_value = float(stdtr(freedom, -abs(effect) / error))
        return DealerTest(first.texts["dealer"], self._box, first.currency, expected, actual, effect / error, p_value)

    def _without_groups(self, values: Reals) -> Reals:
        """What is left of `values` after the effects of table, shift and weekday, which are taken out in turn."""
        for _ in range(_SWEEPS):
            for codes in self._groupings:
                values = values - (np.bincount(codes, values * self._hands) / np.bincount(codes, self._hands))[codes]
        return values


def _codes(keys: Sequence[Hashable]) -> Numbers:
    numbers: dict[Hashable, int] = {}
    return np.array([numbers.setdefault(key, len(numbers)) for key in keys], np.intp)


def _finding(test: DealerTest, rows: Sequence[Entry], tests: int) -> Finding:
    own = [row for row in rows if table_key(row.texts["dealer"]) == table_key(test.dealer) and test.box in row.numbers]
    currency, hands = own[0].currency, total(own, "hands")
    rates = [currency.format(round(amount / hands)) for amount in (test.actual, test.expected)]
    message = (
        f"dealer {test.dealer}'s {BOXES[test.box]} drop is {rates[0]} a hand over {counted(hands, 'hand')}, and other "
        f"dealers' is {rates[1]} at the same tables and shifts: about {currency.format(test.expected - test.actual)} "
        f"less. The chance of that is {chance_in_words(test.p_value * tests)}"
    )
    return Finding(
        FindingKind.STATISTICAL,
        own[0].summary.file,
        None,
        message,
        dealer=test.dealer,
        currency=currency.code,
        expected=test.expected,
        actual=test.actual,
        check=f"{test.box}_per_hand",
        figures=str(test.actual),
    )
