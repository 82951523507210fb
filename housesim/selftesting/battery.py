"""The seven tests of a shuffle that GLI-19 names. Each gives a p-value: how often a fair one is as extreme.

`cards[deal, position]` holds the first cards of many deals. One position's cards are independent from deal to deal, so
the tests of order follow each position down the deals.
"""

import math
from collections.abc import Callable, Iterable, Mapping
from itertools import combinations, permutations
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import stats

from housesim.cards.deck import DECK_SIZE, RANKS, SUITS
from housesim.core.jit import jit

Cards = NDArray[np.int64]

_MIN_EXPECTED = 20
_LONGEST = 200
_LAGS = (1, 2, 3, 4, 5)
_CARDS_IN_A_DUPLICATE = 5


def _smallest_p_value(chances: Iterable[float]) -> float:
    """The smallest of several p-values, adjusted for their number by Šidák's correction."""
    listed = list(chances)
    return 1.0 if min(listed) >= 1 else -math.expm1(len(listed) * math.log1p(-min(listed)))


def _fit(values: NDArray[Any], chances: NDArray[Any]) -> float:
    """The p-value of a chi-square test, with the rare values at each end counted with their neighbor."""
    expected = chances * len(values)
    common = np.flatnonzero(expected >= _MIN_EXPECTED)
    if len(common) < 2:
        return 0.0
    first, last = common[0], common[-1]
    expected = np.diff([0, *expected.cumsum()[first:last], len(values)])
    observed = np.bincount(values.clip(first, last) - first, minlength=len(expected))
    return float(stats.chi2.sf(((observed - expected) ** 2 / expected).sum(), len(expected) - 1))


def _two_sided(score: float) -> float:
    return float(2 * stats.norm.sf(abs(score)))


def _centered(cards: Cards) -> list[NDArray[np.float64]]:
    """Ranks and suits, each with a mean of 0 and a deviation of 1, and a row for each position."""
    features = np.divmod(np.arange(DECK_SIZE), len(SUITS))
    return [((each - each.mean()) / each.std())[np.ascontiguousarray(cards.T)] for each in features]


def chi_square(cards: Cards) -> float:
    """Test how often each card comes in each position."""
    deals, positions = cards.shape
    counts = np.array([np.bincount(column, minlength=DECK_SIZE) for column in cards.T])
    gaps = (counts - deals / DECK_SIZE) / math.sqrt(deals / DECK_SIZE)
    # No card comes twice in a deal, so what the positions share varies less than what parts them.
    shared, others = gaps.mean(axis=0), DECK_SIZE - 1
    statistic = ((gaps - shared) ** 2).sum() * others / DECK_SIZE
    statistic += positions * (shared**2).sum() * others / (DECK_SIZE - positions)
    return float(stats.chi2.sf(statistic, positions * others))


def overlaps(cards: Cards) -> float:
    """Test how many cards a deal shares with the one before."""
    sets, positions = np.bitwise_or.reduce(1 << cards, axis=1), cards.shape[1]
    chances = stats.hypergeom.pmf(np.arange(positions + 1), DECK_SIZE, positions, positions)
    return _fit(np.bitwise_count(sets[1:] & sets[:-1]).astype(np.int64), chances)


def coupon_collector(cards: Cards) -> float:
    """Test how many deals a position takes to show every rank."""
    ranks = len(RANKS)
    has, chances = np.eye(ranks)[0], np.zeros(_LONGEST)
    for deals in range(1, _LONGEST):
        gains = has * (ranks - np.arange(ranks)) / ranks
        chances[deals], has = gains[-1], has - gains + np.append(0, gains[:-1])
    return _smallest_p_value(_fit(_waits_for_every_rank(column // len(SUITS), ranks), chances) for column in cards.T)


@jit
def _waits_for_every_rank(ranks: NDArray[np.int64], kinds: int) -> NDArray[np.int64]:
    waits, found, seen, wait = np.empty(len(ranks), np.int64), 0, 0, 0
    for rank in ranks:
        seen, wait = seen | 1 << rank, wait + 1
        if seen == (1 << kinds) - 1:
            waits[found], seen, wait = wait, 0, 0
            found += 1
    return waits[:found]


def runs(cards: Cards) -> float:
    """Test how long a position stays in the upper or the lower half of the deck."""
    chances = np.append(0, 0.5 ** np.arange(1, _LONGEST))
    return _smallest_p_value(
        _fit(np.diff(np.flatnonzero(np.diff(column >= DECK_SIZE // 2))), chances) for column in cards.T
    )


def interplay_correlation(cards: Cards) -> float:
    """Test the correlation between the ranks, and the suits, of each two positions in one deal."""
    deals, positions = cards.shape
    chances = []
    for dealt, every_pair in zip(
        _centered(cards), _centered(np.array([*permutations(range(DECK_SIZE), 2)])), strict=True
    ):
        fair, means = every_pair.prod(axis=0), dealt @ dealt.T / deals
        scores = (means - fair.mean()) / fair.std() * math.sqrt(deals)
        chances += [_two_sided(scores[pair]) for pair in combinations(range(positions), 2)]
    return _smallest_p_value(chances)


def serial_correlation(cards: Cards) -> float:
    """Test the correlation between a position's ranks, and its suits, up to five deals apart."""
    rows = [row for feature in _centered(cards) for row in feature]
    return _smallest_p_value(
        _two_sided(row[lag:] @ row[:-lag] / math.sqrt(len(row) - lag)) for row in rows for lag in _LAGS
    )


def duplicates(cards: Cards) -> float:
    """Test how many pairs of deals have the same five cards in the same five positions."""
    size, chances = _CARDS_IN_A_DUPLICATE, []
    expected = math.comb(len(cards), 2) / math.perm(DECK_SIZE, size)
    for first in range(0, cards.shape[1] - size + 1, size):
        _, times = np.unique(cards[:, first : first + size] @ DECK_SIZE ** np.arange(size), return_counts=True)
        pairs = (times * (times - 1) // 2).sum()
        chances.append(2 * min(stats.poisson.cdf(pairs, expected), stats.poisson.sf(pairs - 1, expected)))
    return _smallest_p_value(chances)


TESTS: Mapping[str, Callable[[Cards], float]] = {
    test.__name__: test
    for test in (chi_square, overlaps, coupon_collector, runs, interplay_correlation, serial_correlation, duplicates)
}
