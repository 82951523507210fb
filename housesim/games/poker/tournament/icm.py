"""The Independent Chip Model (ICM), which values tournament stacks in prize money.

Each place, from the first down, goes to one of the players not yet placed, with chances in proportion to their stacks.
"""

import math
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction

import numpy as np

MAX_EXACT_PLAYERS = 15

# True fractions would run to a million digits at 15 players. At this scale, integers err by under 1e-30 of a cent.
_PROBABILITY_SCALE = 10**50
_PARTS_OF_A_CENT = 10**20
_FINISHES_AT_ONCE = 1_000_000


@dataclass(frozen=True)
class Valuation:
    """What each player's stack is worth under the model."""

    equities: Sequence[Fraction]
    """Each player's expected prize, in the currency's smallest unit."""
    standard_errors: Sequence[float] | None = None
    """The standard error of each equity, or None if they are exact."""


def exact_valuation(stacks: Sequence[int], prizes: Sequence[int]) -> Valuation:
    """Value the stacks exactly, by working through every set of players that can hold the higher places."""
    equities = [0] * len(stacks)
    chances = {0: _PROBABILITY_SCALE}
    for prize in prizes:
        following: defaultdict[int, int] = defaultdict(int)
        for placed, chance in chances.items():
            rest = [(player, stack) for player, stack in enumerate(stacks) if not placed >> player & 1]
            chips = sum(stack for _, stack in rest)
            for player, stack in rest:
                share = chance * stack // chips
                following[placed | 1 << player] += share
                equities[player] += share * prize
        chances = following
    return Valuation([Fraction(each, _PROBABILITY_SCALE) for each in equities])


def sampled_valuation(stacks: Sequence[int], prizes: Sequence[int], samples: int, seed: int) -> Valuation:
    """Value the stacks from random finishing orders, for a field too large to count.

    Ranking the players by an exponential draw divided by the stack gives the model's order. Equal stacks pool their
    results.
    """
    generator, holders = np.random.Generator(np.random.SFC64(seed)), Counter(stacks)
    sizes, kinds = np.unique(stacks, return_inverse=True)
    finishes, squares = np.zeros(len(sizes) * len(prizes), np.int64), np.zeros(len(sizes))
    at_once, places = max(1, _FINISHES_AT_ONCE // len(stacks)), np.arange(len(prizes))
    for start in range(0, samples, at_once):
        count = min(at_once, samples - start)
        paid = kinds[np.argsort(generator.exponential(size=(count, len(stacks))) / stacks)[:, : len(prizes)]]
        finishes += np.bincount((paid * len(prizes) + places).ravel(), minlength=len(finishes))
        cells = (paid + len(sizes) * np.arange(count)[:, None]).ravel()
        won = np.bincount(cells, np.tile(np.array(prizes, float), count), count * len(sizes))
        squares += (won.reshape(count, -1) ** 2).sum(axis=0)
    totals = finishes.reshape(len(sizes), -1).astype(object) @ np.array(prizes, object)
    means, errors = {}, {}
    for size, total, square in zip(sizes.tolist(), totals, squares, strict=True):
        means[size] = Fraction(total, samples * holders[size])
        errors[size] = math.sqrt(max(0, square / samples - (total / samples) ** 2) / (samples - 1)) / holders[size]
    return Valuation([means[stack] for stack in stacks], [errors[stack] for stack in stacks])


def in_whole_units(equities: Sequence[Fraction], stacks: Sequence[int], total: int) -> list[int]:
    """Round equities to whole cents that add up to `total`.

    The odd cents go to the largest remainders, then to the larger stack, then to the first listed.
    """
    parts = [divmod(round(each * _PARTS_OF_A_CENT), _PARTS_OF_A_CENT) for each in equities]
    whole = [units for units, _ in parts]
    for player in sorted(range(len(parts)), key=lambda each: (-parts[each][1], -stacks[each]))[: total - sum(whole)]:
        whole[player] += 1
    return whole
