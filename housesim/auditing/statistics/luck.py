"""What each row could expect, for the bets and the decision that were really made."""

from dataclasses import dataclass
from functools import cache

import numpy as np

from housesim.auditing.arrays import Numbers
from housesim.auditing.logs.cases import Cases
from housesim.auditing.logs.docket import Docket
from housesim.auditing.logs.payments import Amounts
from housesim.auditing.logs.versions import Versions
from housesim.banked.referee import Reals, Referee
from housesim.core.packed_cards import NO_CARDS, in_order

_MOST_OTHER_SEATS = 8
_ROWS_AT_ONCE = 1 << 18
_KINDS_AT_ONCE = 2_000
_BY_CLASS = ("expected", "variance", "boldness")
_BY_KIND = ("third_moment", "exposure", "side_exposure")


@dataclass(frozen=True)
class Expectations:
    """An entry for each row of `cases`. Results are the house's."""

    cases: Cases
    expected: Reals
    variance: Numbers
    shared_variance: Numbers
    """What the row adds through the earlier seats that played against the same dealer's cards."""
    own_shared_variance: Numbers
    """The part of that which comes from other seats of the same player."""
    third_moment: Numbers
    boldness: Numbers


def expectations_of(docket: Docket, versions: Versions, checked: Cases) -> Expectations:
    is_dealt = checked.values(lambda case: not case.payment.is_void) & (docket.rows.own_cards[checked.rows] != NO_CARDS)
    cases = checked if is_dealt.all() else checked.only(is_dealt)
    kinds: dict[tuple[int, tuple[tuple[str, int], ...], str], int] = {}
    codes = [
        kinds.setdefault((case.version, case.payment.bets, case.payment.decision), len(kinds)) if rows else 0
        for case, rows in zip(cases.each, cases.counts(), strict=True)
    ]
    kind, kind_of = np.array(codes, np.int32)[cases.of_row], list(kinds)
    own, size = docket.rows.own_cards[cases.rows], len(cases.rows)
    expected, boldness = np.zeros(size), np.zeros(size, np.int8)
    variance, third, exposure, side = (np.zeros(size, np.float32) for _ in range(4))
    for version, referee in enumerate(versions.referees):
        numbers = [number for number, each in enumerate(kind_of) if each[0] == version]
        for batch in (numbers[start : start + _KINDS_AT_ONCE] for start in range(0, len(numbers), _KINDS_AT_ONCE)):
            prospects = [referee.prospects(dict(kind_of[number][1]), kind_of[number][2]) for number in batch]
            by_class = [np.array([getattr(each, name) for each in prospects]) for name in _BY_CLASS]
            by_kind = [np.clip([getattr(each, name) for each in prospects], -1e38, 1e38) for name in _BY_KIND]
            place_in_batch = np.full(len(kinds), -1)
            place_in_batch[batch] = range(len(batch))
            for start in range(0, size, _ROWS_AT_ONCE):
                places = place_in_batch[kind[start : start + _ROWS_AT_ONCE]]
                rows, places = start + np.flatnonzero(places >= 0), places[places >= 0]
                cells = places * by_class[0].shape[1] + referee.hand_classes(own[rows])
                expected[rows], variance[rows], boldness[rows] = (table.ravel()[cells] for table in by_class)
                third[rows], exposure[rows] = (table[places] for table in by_kind[:2])
                if by_kind[2].any():
                    side[rows] = by_kind[2][places]
    if any(referee.joins_seats for referee in versions.referees):
        expected += _due_from_surroundings(versions, cases)
    shared, own_shared = _shared_variances(docket, versions.referees[0], cases.rows, own, exposure, side)
    return Expectations(cases, np.negative(expected, out=expected), variance, shared, own_shared, -third, boldness)


def _due_from_surroundings(versions: Versions, cases: Cases) -> Reals:
    """A cap, envy and the meter's rise are taken as they fell, so that only the luck of a row's own cards is tested."""

    @cache
    def alone(version: int, situation: int, bets: Amounts, decision: str) -> int:
        return versions.referees[version].due_alone(situation, dict(bets), decision)

    gaps = [
        case.due - alone(case.version, case.situation, case.payment.bets, case.payment.decision) if rows else 0
        for case, rows in zip(cases.each, cases.counts(), strict=True)
    ]
    return np.asarray(np.array(gaps, np.float64)[cases.of_row])


def _shared_variances(
    docket: Docket, referee: Referee, rows: Numbers, own: Numbers, exposure: Numbers, side: Numbers
) -> tuple[Numbers, Numbers]:
    """Seats are told to share a deal by the dealer's cards, which works in a log with no hand ids too."""
    shared, own_shared = np.zeros(len(rows), np.float32), np.zeros(len(rows), np.float32)
    for start in range(0, len(rows), _ROWS_AT_ONCE):
        block = slice(start, start + _ROWS_AT_ONCE)
        places = start + np.flatnonzero(np.logical_or(exposure[block], side[block]))
        dealers, players = in_order()[docket.rows.dealer_cards[rows[places]]], docket.rows.player[rows[places]]
        hands, stakes, sides = referee.hand_classes(own[places]), exposure[places], side[places]
        later = np.arange(1, len(places))
        for lag in range(1, _MOST_OTHER_SEATS + 1):
            later = later[later >= lag]
            later = later[dealers[later] == dealers[later - lag]]
            if not len(later):
                break
            covariance = 2 * stakes[later] * stakes[later - lag] * referee.covariances(hands[later], hands[later - lag])
            if sides.any():
                covariance += 2 * sides[later] * sides[later - lag]
            shared[places[later]] += covariance
            is_own = players[later] == players[later - lag]
            own_shared[places[later[is_own]]] += covariance[is_own]
    return shared, own_shared
