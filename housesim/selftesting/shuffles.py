"""Runs the battery on the cards that each game deals, and on a shuffle that is known to be bad."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from housesim.cards.deck import DECK_SIZE
from housesim.games import card_samplers
from housesim.selftesting.battery import TESTS, Cards

DEALS = 300_000
POSITIONS = 20
SIGNIFICANCE_LEVEL = 0.01
"""A sound housesim fails one of all its tests for at most this share of seeds."""

_SHARE_NOT_SHUFFLED = 0.02


@dataclass(frozen=True)
class ShuffleTestResults:
    """The p-value of each shuffle test, for each game and for a `control` shuffle that is biased on purpose."""

    p_values: Mapping[str, Mapping[str, float]]
    """By game, then by test."""
    control: Mapping[str, float]

    @property
    def threshold(self) -> float:
        """The p-value under which a test fails: Bonferroni's bound, so that the tests pass together."""
        return SIGNIFICANCE_LEVEL / sum(map(len, self.p_values.values()))


def p_values_of(cards: Cards) -> dict[str, float]:
    """Run every shuffle test on some deals, and give each p-value by the test's name."""
    return {name: test(cards.astype(np.int64)) for name, test in TESTS.items()}


def biased_deals(seed: int, deals: int, positions: int) -> Cards:
    """The cards of a dealer who now and then deals the last deck again, and as often a new one unshuffled."""
    random = np.random.default_rng(seed)
    cards = random.permuted(np.tile(np.arange(DECK_SIZE), (deals, 1)), axis=1)[:, :positions]
    cards[random.random(deals) < _SHARE_NOT_SHUFFLED] = np.arange(positions)
    repeats = np.flatnonzero(random.random(deals - 1) < _SHARE_NOT_SHUFFLED)
    cards[repeats + 1] = cards[repeats]
    return cards


def check_shuffles(seed: int) -> ShuffleTestResults:
    """Run the shuffle tests on each game's own dealing, and on the biased control."""
    p_values = {game: p_values_of(sample(seed, DEALS)[:, :POSITIONS]) for game, sample in card_samplers().items()}
    return ShuffleTestResults(p_values, p_values_of(biased_deals(seed, DEALS, POSITIONS)))
