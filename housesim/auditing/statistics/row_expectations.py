"""The expected result and variance of each log row, for the bets and the decision that were really made."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np
from numpy.typing import DTypeLike

from housesim.auditing.arrays import Flags, Numbers, Reals, at_rows, changes
from housesim.auditing.logs.settled_rows import SettledRows, SettlementCase
from housesim.auditing.logs.state import LogAuditState
from housesim.auditing.logs.versions import RuleVersions
from housesim.auditing.statistics.expected_values import ExpectedValues
from housesim.auditing.statistics.wager_nets import AlikePlays, Plays
from housesim.cards.packed import NO_CARDS, in_order
from housesim.records.sheets.coded import blocks, take, untouched_zeros

MAX_OTHER_SEATS = 8
_ROWS_AT_ONCE = 1 << 18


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
    third_moment: Callable[[slice], Numbers]
    """That of a block of rows. Where it depends on the case alone, it is not stored for each row."""
    misplay: Numbers
    """1 where the seat played a hand that best play folds, -1 for the reverse, and otherwise 0."""


def expectations_of(state: LogAuditState, versions: RuleVersions, checked: SettledRows) -> RowExpectations:
    """The house's expected win and its variance for each checked row, except voids and those lacking the cards seen."""
    is_dealt = checked.values(lambda case: not case.payment.is_void)
    is_dealt &= at_rows(state.rows.player_cards != NO_CARDS, checked.rows)
    if versions.settlers[0].definition.seen_card:
        is_dealt &= at_rows(state.rows.dealer_cards != NO_CARDS, checked.rows)
    cases = checked if is_dealt.all() else checked.only(is_dealt)
    plays = Plays(state, versions, cases)
    values, size = [ExpectedValues(settler, plays.placed) for settler in versions.settlers], len(cases.rows)
    expected, variance, misplay = np.zeros(size), np.zeros(size, np.float32), np.zeros(size, np.int8)
    third, exposure, side = by_play = np.zeros((3, len(plays)), np.float32)
    for alike in _in_blocks(plays, values):
        under = values[alike.version]
        value = under.of(alike)
        by_play[:, alike.codes] = np.clip([value.best.third_moment, value.exposure, value.side_exposure], -1e38, 1e38)
        place_in_block = np.full(len(plays), -1, np.int32)
        place_in_block[alike.codes] = np.arange(len(alike.codes))
        by_hand = under.by_hand(value, size)
        for block in blocks(size, _ROWS_AT_ONCE):
            places = take(place_in_block, plays.of_row[block])
            found = np.flatnonzero(places >= 0)
            rows, places = block.start + found, take(places, found)
            info_sets = under.info_sets(state.cards_at(take(cases.rows, rows)))
            expected[rows], variance[rows], misplay[rows] = by_hand(places, info_sets)
    if any(settler.depends_on_other_seats for settler in versions.settlers) or any(each.uncounted for each in values):
        expected += _untested_amounts(versions, values, cases)
    shared, own_shared = _against_one_dealer(state, values[0], cases.rows, plays.of_row, exposure, side)
    np.negative(expected, out=expected)
    by_case = -third[plays.of_case] if size else third
    return RowExpectations(
        cases, values, expected, variance, shared, own_shared, lambda rows: take(by_case, cases.of_row[rows]), misplay
    )


def _in_blocks(plays: Plays, values: Sequence[ExpectedValues]) -> Iterator[AlikePlays]:
    """The plays that differ only in their amounts, few enough at a time to need little memory."""
    for alike in plays.alike(np.arange(len(plays))):
        at_once = values[alike.version].plays_at_once
        for start in range(0, len(alike.codes), at_once):
            yield from plays.alike(alike.codes[start : start + at_once])


def _untested_amounts(versions: RuleVersions, values: Sequence[ExpectedValues], cases: SettledRows) -> Reals:
    """What the cap, envy prizes, the meter's rise and uncounted side bets add to each row's payout.

    It is added to the row's expectation, so that it plays no part in the test.
    """

    def added(case: SettlementCase) -> int:
        payment, uncounted = case.payment, values[case.version].uncounted
        payouts = versions.settlers[case.version].settle_alone(case.situation, dict(payment.bets), payment.decision)
        return case.due - sum(each.staked if each.spot.name in uncounted else each.paid for each in payouts)

    return cases.values(added, np.float64)


def _against_one_dealer(
    state: LogAuditState, values: ExpectedValues, rows: Numbers, play_of_row: Numbers, exposure: Numbers, side: Numbers
) -> tuple[Numbers, Numbers]:
    """Each row's `shared_variance` and `own_shared_variance`. `exposure` and `side` have an entry for each play.

    Seats are matched to a deal by the dealer's cards, which works in a log with no hand ids too.
    """
    shared, own_shared = untouched_zeros(len(rows), np.float32), untouched_zeros(len(rows), np.float32)
    is_exposed = np.logical_or(exposure, side)
    for block in blocks(len(rows), _ROWS_AT_ONCE):
        places = block.start + np.flatnonzero(take(is_exposed, play_of_row[block]))
        is_first = changes(in_order(take(state.rows.dealer_cards, take(rows, places))))
        has_company = ~(is_first & np.roll(is_first, -1))
        places, is_first = places[has_company], is_first[has_company]
        chosen, plays = take(rows, places), take(play_of_row, places)
        seats = values.info_sets(state.cards_at(chosen)), take(exposure, plays), take(side, plays)
        found = shared_variances(
            is_first, take(state.rows.player, chosen), partial(_covariances, values, *seats), dtype=np.float32
        )
        for whole, part in zip((shared, own_shared), found, strict=True):
            whole[places[part != 0]] = part[part != 0]
    return shared, own_shared


def _covariances(
    values: ExpectedValues, hands: Numbers, stakes: Numbers, sides: Numbers, one: Numbers, other: Numbers
) -> Reals:
    of_showdown = stakes[one] * stakes[other] * values.covariances(hands[one], hands[other])
    return np.asarray(of_showdown + sides[one] * sides[other] if sides.any() else of_showdown)


def shared_variances(
    is_first: Flags,
    players: Numbers,
    covariances: Callable[[Numbers, Numbers], Reals],
    other_seats: int = MAX_OTHER_SEATS,
    dtype: DTypeLike = np.float64,
) -> tuple[Numbers, Numbers]:
    """Twice each row's covariance with the earlier seats of its deal; and with its own player's among them.

    `is_first` marks the first row of each deal, and `covariances` is given the indexes of some pairs of rows.
    """
    shared, own = np.zeros((2, len(players)), dtype)
    later = np.flatnonzero(~is_first)
    for lag in range(1, other_seats + 1):
        if not len(later):
            break
        earlier = later - lag
        twice, is_own = 2 * covariances(later, earlier), players[later] == players[earlier]
        shared[later] += twice
        own[later[is_own]] += twice[is_own]
        later = later[~is_first[earlier]]
    return shared, own
