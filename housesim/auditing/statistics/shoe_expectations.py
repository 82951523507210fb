"""What each row of a shoe game's log could expect, where the cards alone decide every bet."""

from functools import partial

import numpy as np

from housesim.auditing.arrays import Numbers, Reals, changes, distinct
from housesim.auditing.logs.settled_rows import SettledRows, SettlementCase
from housesim.auditing.logs.settler import RowSettler
from housesim.auditing.logs.state import LogAuditState
from housesim.auditing.logs.versions import RuleVersions
from housesim.auditing.statistics.row_expectations import RowExpectations, shared_variances
from housesim.auditing.statistics.wager_nets import Plays, WagerNets
from housesim.banked.definition import Action
from housesim.banked.shoes.counting import count_deals
from housesim.banked.wagers import net_of
from housesim.records.sheets.coded import blocks

WHY_NO_EXPECTATION = "it turns on how each hand is played, and the players' strategies are not known"

_PAIRS_AT_ONCE = 1 << 12
_CELLS_AT_ONCE = 1 << 19


def shoe_expectations(
    state: LogAuditState, versions: RuleVersions, checked: SettledRows, is_known: bool
) -> RowExpectations:
    """The house's expected win and its variance for each checked row but the voids, from a fresh shoe.

    Unless the expectation `is_known`, a row is expected to give what it gave. So is the effect of a cap or a meter.
    """
    cases = checked.only(checked.values(lambda case: not case.payment.is_void))
    size, expected = len(cases.rows), cases.values(lambda case: case.payment.staked - case.due, np.float64)
    variance, shared, own_shared, third = np.zeros((4, size))

    def net_alone(case: SettlementCase) -> int:
        settler = versions.settlers[case.version]
        return net_of(settler.settle_alone(case.situation, dict(case.payment.bets), Action.PLAY))

    if is_known:
        expected += cases.values(net_alone, np.float64)
        plays = Plays(state, versions, cases)
    for version, settler in enumerate(versions.settlers if is_known else ()):
        if not len(places := np.flatnonzero(versions.of_row[cases.rows] == version)):
            continue
        moments, spreads = _moments(settler, plays, version)
        play = plays.of_row[places]
        expected[places] -= moments[0][play]
        variance[places], third[places] = moments[1][play], -moments[2][play]
        rows = cases.rows[places]
        is_first = changes(*(state.cards(group)[rows] for group in state.groups))
        shared[places], own_shared[places] = shared_variances(
            is_first, state.rows.player[rows], partial(_covariances, spreads, play), 10 * state.definition.max_seats
        )
    return RowExpectations(
        cases, (), expected, variance, shared, own_shared, third.__getitem__, np.zeros(size, np.int8)
    )


def _moments(settler: RowSettler, plays: Plays, version: int) -> tuple[Reals, Reals]:
    """`[3, play]`: the mean, variance and third moment of the player's net under one version of the rules.

    With them comes a vector for each play, such that the product of two is their covariance on the same cards.
    """
    alike = list(plays.alike(plays.under(version)))
    placed = {name for each in alike for name in each.bets}
    count = count_deals(settler.rules, placed)
    staked = [wager for wager in settler.definition.wagers if any(spot.name in placed for spot in wager.spots)]
    wagers, chances = WagerNets(settler, count.situations, staked), np.array(count.counts) / count.deals
    overall = wagers.is_in @ chances
    departures = wagers.is_in - overall[:, None]
    # The triangle has the same products as the departures, in a column for each outcome and not each situation.
    triangle = np.transpose(np.linalg.qr((departures * np.sqrt(chances)).T, mode="r"))
    moments, spreads = np.zeros((3, len(plays))), np.zeros((len(plays), triangle.shape[1]))
    at_once = _CELLS_AT_ONCE // len(chances) + 1
    for each in alike:
        nets = wagers.nets(each.bets, Action.PLAY, len(each.codes))
        spreads[each.codes], moments[0, each.codes] = nets @ triangle, nets @ overall
        for block in (slice(start, start + at_once) for start in range(0, len(nets), at_once)):
            luck = nets[block] @ departures
            moments[1:, each.codes[block]] = luck * luck @ chances, luck * luck * luck @ chances
    return moments, spreads


def _covariances(spreads: Reals, plays: Numbers, one: Numbers, other: Numbers) -> Reals:
    """The covariance of each pair of rows on the same cards. Each pair of plays is worked out once."""
    pairs, pair = distinct(plays[one].astype(np.int64) * len(spreads) + plays[other])
    parts = (np.divmod(pairs[block], len(spreads)) for block in blocks(len(pairs), _PAIRS_AT_ONCE))
    return np.asarray(
        np.concatenate([np.einsum("ij,ij->i", spreads[own], spreads[theirs]) for own, theirs in parts])[pair]
    )
