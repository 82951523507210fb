"""What each row could expect, for the bets and the decision that were really made."""

from dataclasses import dataclass

import numpy as np

from housesim.auditing.arrays import Numbers, rows_by_key
from housesim.auditing.logs.cases import Cases
from housesim.auditing.logs.docket import Docket
from housesim.auditing.logs.versions import Versions
from housesim.banked.referee import Reals, Referee
from housesim.core.packed_cards import NO_CARDS, in_order

_MOST_OTHER_SEATS = 8
_ROWS_AT_ONCE = 1 << 20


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
        kinds.setdefault((each.version, each.payment.bets, each.payment.decision), len(kinds)) for each in cases.each
    ]
    own, size = docket.rows.own_cards[cases.rows], len(cases.rows)
    expected, boldness = np.zeros(size), np.zeros(size, np.int8)
    variance, third, exposure = (np.zeros(size, np.float32) for _ in range(3))
    kind_of = list(kinds)
    for code, places in rows_by_key(np.array(codes, np.min_scalar_type(len(kinds)))[cases.of_row]):
        version, bets, decision = kind_of[code]
        referee = versions.referees[version]
        prospects, hands = referee.prospects(dict(bets), decision), referee.hand_classes(own[places])
        expected[places], variance[places] = -prospects.expected[hands], prospects.variance[hands]
        third[places], exposure[places] = np.clip(-prospects.third_moment, -1e38, 1e38), prospects.exposure
        boldness[places] = prospects.boldness[hands]
    classes = versions.referees[0].hand_classes(own)
    shared, own_shared = _shared_variances(docket, versions.referees[0], cases.rows, classes, exposure)
    return Expectations(cases, expected, variance, shared, own_shared, third, boldness)


def _shared_variances(
    docket: Docket, referee: Referee, rows: Numbers, classes: Numbers, exposure: Numbers
) -> tuple[Numbers, Numbers]:
    """Seats are told to share a deal by the dealer's cards, which works in a log with no hand ids too."""
    shared, own_shared = np.zeros(len(rows), np.float32), np.zeros(len(rows), np.float32)
    for start in range(0, len(rows), _ROWS_AT_ONCE):
        places = start + np.flatnonzero(exposure[start : start + _ROWS_AT_ONCE])
        dealers, players = in_order()[docket.rows.dealer_cards[rows[places]]], docket.rows.player[rows[places]]
        hands, stakes = classes[places], exposure[places]
        later = np.arange(1, len(places))
        for lag in range(1, _MOST_OTHER_SEATS + 1):
            later = later[later >= lag]
            later = later[dealers[later] == dealers[later - lag]]
            if not len(later):
                break
            covariance = 2 * stakes[later] * stakes[later - lag] * referee.covariances(hands[later], hands[later - lag])
            shared[places[later]] += covariance
            is_own = players[later] == players[later - lag]
            own_shared[places[later[is_own]]] += covariance[is_own]
    return shared, own_shared
