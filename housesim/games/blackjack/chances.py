"""The chance of each result of a seat's round.

A round with no split is counted. For splits, the solver gives the mean number of hands that win, tie and lose, and
so the house edge. How those hands go together is measured on a sample, which is then weighted to have those means.
"""

from collections.abc import Sequence

import numpy as np

from housesim.cards.sets import Numbers
from housesim.games.blackjack.hands import ACE, EVEN_MONEY, NATURAL, TEN, all_hands
from housesim.games.blackjack.results import KIND_BY_SCORES, KINDS, SPLIT_KINDS, Insured, SeatResult
from housesim.games.blackjack.solver import Solver, Strategy

_UNSEEN = 1e-6
_MAX_STEPS = 100
_TOLERANCE = 1e-15


def chances_of(
    results: Sequence[SeatResult],
    solver: Solver,
    strategy: Strategy,
    sample: Numbers,
    insures: bool,
    takes_even_money: bool,
) -> Numbers:
    """The chance of each result. `sample` counts each in some rounds that were dealt and played in the same way."""
    natural, ends = all_hands().index([ACE, TEN]), strategy.unsplit.copy()
    for up, (dealt, both) in enumerate(zip(solver.starts[:, natural], solver.natural(natural), strict=True)):
        ends[up, 0, EVEN_MONEY if takes_even_money and up == ACE else NATURAL, [0, NATURAL]] = (
            dealt * (1 - both),
            dealt * both,
        )
    chances, numbers = np.zeros(len(results)), {result: number for number, result in enumerate(results)}
    for up, doubled, score, dealer in np.argwhere(ends).tolist():
        insured = (Insured.WON if dealer == NATURAL else Insured.LOST) if insures and up == ACE else Insured.NO
        chances[numbers[SeatResult((KINDS[KIND_BY_SCORES[doubled, score, dealer]],), insured)]] += ends[
            up, doubled, score, dealer
        ]
    splits = [number for number, result in enumerate(results) if len(result.hands) > 1]
    if splits and strategy.split_rounds.any():
        chances[splits] = _weighted([results[each] for each in splits], sample[splits], _split_means(strategy, insures))
    return chances


def _split_means(strategy: Strategy, insures: bool) -> Numbers:
    """Per round: the splits that end with each of Insured, and the split hands of each of SPLIT_KINDS."""
    by_kind = np.bincount(KIND_BY_SCORES.ravel(), strategy.split_hands.sum(axis=0).ravel(), len(KINDS))
    hands = np.bincount([SPLIT_KINDS.index(kind.among_split_hands) for kind in KINDS], by_kind)
    insured = strategy.split_rounds[ACE] * insures
    return np.array([strategy.split_rounds.sum() - insured.sum(), *insured, *hands])


def _weighted(results: Sequence[SeatResult], sample: Numbers, means: Numbers) -> Numbers:
    """The chances that have these means, and are otherwise nearest to the sample. Found by Newton's method."""
    traits = np.array(
        [[*(each.insured is state for state in Insured), *map(each.hands.count, SPLIT_KINDS)] for each in results],
        float,
    )
    # A result that the sample missed is still possible, unless it has a kind of hand that never comes.
    chances = (sample + _UNSEEN) * ~traits[:, means < _TOLERANCE].any(axis=1)
    chances *= means[: len(Insured)].sum() / chances.sum()
    for _ in range(_MAX_STEPS):
        if abs(gaps := means - chances @ traits).max() < _TOLERANCE * 10:
            return np.asarray(chances)
        step = traits @ np.linalg.lstsq(traits.T * chances @ traits, gaps)[0]
        chances *= np.exp(step / max(abs(step).max(), 1))
    raise AssertionError("the sample of split hands could not be weighted to the solver's means")
