"""What each row of a shoe game's log could expect, where the cards alone decide every bet."""

from functools import cache

import numpy as np

from housesim.auditing.arrays import Numbers, Reals, distinct
from housesim.auditing.logs.settled_rows import SettledRows
from housesim.auditing.logs.state import LogAuditState
from housesim.auditing.logs.versions import RuleVersions
from housesim.auditing.statistics.row_expectations import RowExpectations, kinds_of_play
from housesim.banked.definition import Action
from housesim.banked.shoes.counting import count_deals
from housesim.banked.wagers import net_of

WHY_NO_EXPECTATION = "it turns on how each hand is played, and the players' strategies are not known"

_PAIRS_AT_ONCE = 1 << 12


def shoe_expectations(
    state: LogAuditState, versions: RuleVersions, checked: SettledRows, is_known: bool
) -> RowExpectations:
    """The house's expected win and its variance for each checked row but the voids, from a fresh shoe.

    Unless the expectation `is_known`, a row is expected to give what it gave. So is the effect of a cap or a meter.
    """
    cases = checked.only(checked.values(lambda case: not case.payment.is_void))
    (kinds, kind_of_row), size = kinds_of_play(cases), len(cases.rows)
    expected = cases.values(lambda case: case.payment.staked - case.due, np.float64)
    variance, shared, own_shared, third = np.zeros((4, size))
    for version, settler in enumerate(versions.settlers if is_known else ()):
        numbers = [number for number, kind in enumerate(kinds) if kind[0] == version]
        if not len(places := np.flatnonzero(versions.of_row[cases.rows] == version)):
            continue
        count = count_deals(settler.rules, {name for number in numbers for name, _ in kinds[number][1]})
        chances = np.array(count.counts) / count.deals

        @cache
        def nets(name: str, units: int, settler=settler, count=count) -> Reals:  # type: ignore[no-untyped-def]
            return np.array(
                [net_of(settler.settle_alone(each, {name: units}, Action.PLAY)) for each in count.situations], float
            )

        luck = np.zeros((len(kinds), len(chances)))
        for number in numbers:
            luck[number] = sum(nets(*bet) for bet in kinds[number][1])
        means = luck @ chances
        luck -= means[:, None]
        alone = [
            net_of(settler.settle_alone(case.situation, dict(case.payment.bets), Action.PLAY))
            if rows and case.version == version
            else 0
            for case, rows in zip(cases.each, cases.counts(), strict=True)
        ]
        kind = kind_of_row[places]
        expected[places] += np.array(alone)[cases.of_row[places]] - means[kind]
        variance[places], third[places] = (luck**2 @ chances)[kind], -(luck**3 @ chances)[kind]
        shared[places], own_shared[places] = _shared_variances(state, cases.rows[places], kind, luck * np.sqrt(chances))
    return RowExpectations(cases, (), expected, variance, shared, own_shared, third, np.zeros(size, np.int8))


def _shared_variances(state: LogAuditState, rows: Numbers, kind: Numbers, spreads: Reals) -> tuple[Reals, Reals]:
    """Twice each row's covariance with the earlier rows of the same cards; and with its own player's among them."""
    shared, own = np.zeros((2, len(rows)))
    cards, players, later = (
        [state.cards(group)[rows] for group in state.groups],
        state.rows.player[rows],
        np.arange(len(rows)),
    )
    for lag in range(1, len(rows)):
        later = later[later >= lag]
        later = later[np.logical_and.reduce([each[later] == each[later - lag] for each in cards])]
        if not len(later) or lag > 10 * state.definition.max_seats:
            break
        pairs, pair = distinct(kind[later].astype(np.int64) * len(spreads) + kind[later - lag])
        blocks = (
            np.divmod(pairs[start : start + _PAIRS_AT_ONCE], len(spreads))
            for start in range(0, len(pairs), _PAIRS_AT_ONCE)
        )
        covariances = (
            2 * np.concatenate([np.einsum("ij,ij->i", spreads[one], spreads[other]) for one, other in blocks])[pair]
        )
        shared[later] += covariances
        own[later] += covariances * (players[later] == players[later - lag])
    return shared, own
