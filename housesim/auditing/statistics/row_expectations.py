"""The expected result and variance of each log row, for the bets and the decision that were really made."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache

import numpy as np

from housesim.auditing.arrays import Numbers, Reals
from housesim.auditing.logs.settled_rows import SettledRows
from housesim.auditing.logs.state import Amounts, LogAuditState
from housesim.auditing.logs.versions import RuleVersions
from housesim.auditing.statistics.expected_values import ExpectedValues
from housesim.banked.definition import Action
from housesim.banked.settlement import Situation
from housesim.cards.packed import NO_CARDS, in_order

MAX_OTHER_SEATS = 8
_ROWS_AT_ONCE = 1 << 18
_CELLS_AT_ONCE = 4_000_000
_BY_CLASS = ("expected", "variance", "misplay")
_BY_KIND = ("third_moment", "exposure", "side_exposure")


@dataclass(frozen=True)
class RowExpectations:
    """The mean, variance and third moment of the house's win, in arrays with an entry for each row of `cases`."""

    cases: SettledRows
    values: Sequence[ExpectedValues]
    """For each version of the rules. Empty where the expectations come from redeals."""
    expected: Reals
    variance: Numbers
    shared_variance: Numbers
    """Twice the row's covariance with the earlier seats that played against the same dealer's cards."""
    own_shared_variance: Numbers
    """The part of that which comes from other seats of the same player."""
    third_moment: Numbers
    misplay: Numbers
    """1 where the seat played a hand that best play folds, -1 for the reverse, and otherwise 0."""


def kinds_of_play(cases: SettledRows) -> tuple[list[tuple[int, Amounts, str]], Numbers]:
    """Each different version of the rules, bets and action among some rows; and each row's index into them."""
    kinds: dict[tuple[int, Amounts, str], int] = {}
    codes = [
        kinds.setdefault((case.version, case.payment.bets, case.payment.decision), len(kinds)) if rows else 0
        for case, rows in zip(cases.each, cases.counts(), strict=True)
    ]
    return list(kinds), np.array(codes, np.int32)[cases.of_row]


def expectations_of(state: LogAuditState, versions: RuleVersions, checked: SettledRows) -> RowExpectations:
    """The house's expected win and its variance for each checked row, except voids and those lacking the cards seen."""
    is_dealt = checked.values(lambda case: not case.payment.is_void) & (
        state.rows.player_cards[checked.rows] != NO_CARDS
    )
    if versions.settlers[0].definition.seen_card:
        is_dealt &= state.rows.dealer_cards[checked.rows] != NO_CARDS
    cases = checked if is_dealt.all() else checked.only(is_dealt)
    kind_of, kind = kinds_of_play(cases)
    placed = {name for _, bets, _ in kind_of for name, _ in bets}
    values, size = [ExpectedValues(settler, placed) for settler in versions.settlers], len(cases.rows)
    expected, misplay = np.zeros(size), np.zeros(size, np.int8)
    variance, third, exposure, side = (np.zeros(size, np.float32) for _ in range(4))
    for version, under in enumerate(values):
        at_once = _CELLS_AT_ONCE // under.info_set_count + 1
        numbers = [number for number, each in enumerate(kind_of) if each[0] == version]
        for batch in (numbers[start : start + at_once] for start in range(0, len(numbers), at_once)):
            of_kind = [under.of(dict(kind_of[number][1]), Action(kind_of[number][2])) for number in batch]
            by_class = [np.array([getattr(each, name) for each in of_kind]) for name in _BY_CLASS]
            by_kind = [np.clip([getattr(each, name) for each in of_kind], -1e38, 1e38) for name in _BY_KIND]
            place_in_batch = np.full(len(kind_of), -1)
            place_in_batch[batch] = range(len(batch))
            for start in range(0, size, _ROWS_AT_ONCE):
                places = place_in_batch[kind[start : start + _ROWS_AT_ONCE]]
                rows, places = start + np.flatnonzero(places >= 0), places[places >= 0]
                cells = places * by_class[0].shape[1] + under.info_sets(state.cards_at(cases.rows[rows]))
                expected[rows], variance[rows], misplay[rows] = (table.ravel()[cells] for table in by_class)
                third[rows], exposure[rows] = (table[places] for table in by_kind[:2])
                if by_kind[2].any():
                    side[rows] = by_kind[2][places]
    if any(settler.depends_on_other_seats for settler in versions.settlers) or any(each.uncounted for each in values):
        expected += _untested_amounts(versions, values, cases)
    shared, own_shared = _shared_variances(state, values[0], cases.rows, exposure, side)
    return RowExpectations(
        cases, values, np.negative(expected, out=expected), variance, shared, own_shared, -third, misplay
    )


def _untested_amounts(versions: RuleVersions, values: Sequence[ExpectedValues], cases: SettledRows) -> Reals:
    """What the cap, envy prizes, the meter's rise and uncounted side bets add to each row's payout.

    It is added to the row's expectation, so that it plays no part in the test.
    """

    @cache
    def alone(version: int, situation: Situation, bets: Amounts, decision: str) -> int:
        payouts = versions.settlers[version].settle_alone(situation, dict(bets), decision)
        return sum(each.staked if each.spot.name in values[version].uncounted else each.paid for each in payouts)

    gaps = [
        case.due - alone(case.version, case.situation, case.payment.bets, case.payment.decision) if rows else 0
        for case, rows in zip(cases.each, cases.counts(), strict=True)
    ]
    return np.asarray(np.array(gaps, np.float64)[cases.of_row])


def _shared_variances(
    state: LogAuditState, values: ExpectedValues, rows: Numbers, exposure: Numbers, side: Numbers
) -> tuple[Numbers, Numbers]:
    """Each row's `shared_variance` and `own_shared_variance`.

    Seats are matched to a deal by the dealer's cards, which works in a log with no hand ids too.
    """
    shared, own_shared = np.zeros(len(rows), np.float32), np.zeros(len(rows), np.float32)
    for start in range(0, len(rows), _ROWS_AT_ONCE):
        block = slice(start, start + _ROWS_AT_ONCE)
        places = start + np.flatnonzero(np.logical_or(exposure[block], side[block]))
        dealers, players = in_order(state.rows.dealer_cards[rows[places]]), state.rows.player[rows[places]]
        hands, stakes, sides = values.info_sets(state.cards_at(rows[places])), exposure[places], side[places]
        later = np.arange(1, len(places))
        for lag in range(1, MAX_OTHER_SEATS + 1):
            later = later[later >= lag]
            later = later[dealers[later] == dealers[later - lag]]
            if not len(later):
                break
            covariance = 2 * stakes[later] * stakes[later - lag] * values.covariances(hands[later], hands[later - lag])
            if sides.any():
                covariance += 2 * sides[later] * sides[later - lag]
            shared[places[later]] += covariance
            is_own = players[later] == players[later - lag]
            own_shared[places[later[is_own]]] += covariance[is_own]
    return shared, own_shared
