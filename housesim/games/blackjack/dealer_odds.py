"""The solver's compiled loops: the chance of each score of the dealer's, and of each way in which a hand can end.

`left[value]` counts the cards of each value that are still in the shoe.
"""

from functools import cache
from typing import NamedTuple

import numpy as np

from housesim.cards.sets import Numbers
from housesim.core.jit import jit, lean_jit
from housesim.games.blackjack.hands import (
    ACE,
    BEST,
    BUST,
    DEALER_STANDS,
    NATURAL,
    SCORES,
    SURRENDERED,
    TEN,
    VALUES,
    all_hands,
)

# What a player does with a hand that is not split.
STAND, HIT, DOUBLE, SURRENDER = range(4)


class DealerStates(NamedTuple):
    """The hands to which a dealer with one up card still draws. The first is the up card alone."""

    up_card: int
    drawn: Numbers
    """`[state, value]`: the cards that it has taken from the shoe."""
    sizes: Numbers
    after: Numbers
    """`[state, value]`: the next state or, past the last of them, the dealer's score."""


@cache
def dealer_states(up_card: int, hits_soft_17: bool) -> DealerStates:
    """The states of a dealer who shows this card."""
    hands, start = all_hands(), all_hands().index([up_card])
    draws, reached = hands.dealer_draws(hits_soft_17), {start}
    for hand in range(len(hands.values)):
        if hand in reached:
            reached.update(each for each in hands.after[hand].tolist() if draws[each])
    states = np.array(sorted(reached))
    targets = len(states) + hands.scores.astype(np.int64)
    targets[states] = np.arange(len(states))
    after, drawn = targets[hands.after[states]], hands.counts[states] - hands.counts[start]
    after[0, after[0] == len(states) + BEST] = len(states) + NATURAL
    return DealerStates(up_card, drawn, drawn.sum(axis=1), after)


@lean_jit
def dealer_scores(states: DealerStates, left: Numbers, chances: Numbers) -> None:
    """Fill `chances` with that of each state, and then of each of the dealer's scores."""
    cards = 0
    for value in range(VALUES):
        cards += left[value]
    chances[:] = 0
    chances[0] = 1
    for state in range(len(states.sizes)):
        share = chances[state] / (cards - states.sizes[state])
        for value in range(VALUES):
            chances[states.after[state, value]] += share * max(left[value] - states.drawn[state, value], 0)


@jit
def scores_against_each(states: DealerStates, shoe: Numbers, held: Numbers) -> Numbers:
    """`[hand, score]`: the dealer's chances where the player's cards, `held[hand, value]`, are out of the `shoe`."""
    scores, chances = np.zeros((len(held), SCORES)), np.zeros(len(states.sizes) + SCORES)
    left = np.zeros(VALUES, np.int64)
    for hand in range(len(held)):
        if _take(shoe, held[hand], left):
            dealer_scores(states, left, chances)
            for score in range(SCORES):
                scores[hand, score] = chances[len(states.sizes) + score]
    return scores


@lean_jit
def _take(shoe: Numbers, held: Numbers, left: Numbers) -> int:
    """Fill `left`, and give how many cards that is; or zero if the shoe does not have the cards that are held."""
    cards = 0
    for value in range(VALUES):
        left[value] = shoe[value] - held[value]
        if left[value] < 0:
            return 0
        cards += left[value]
    return cards


@jit
def play_out(
    states: DealerStates, shoe: Numbers, hands: tuple[Numbers, Numbers, Numbers], actions: Numbers, weights: Numbers
) -> Numbers:
    """`[doubled, score, dealer's score]`: how the hands end that start with `weights[hand]`, and follow `actions`.

    `hands` are the table's counts, next hands and scores. Against a hand that has bust or surrendered, it only matters
    whether the dealer has a natural, so all the dealer's other scores are entered as one.
    """
    held, after, scores = hands
    ends, chances = np.zeros((2, SCORES, SCORES)), np.zeros(len(states.sizes) + SCORES)
    left, going, doubled = np.zeros(VALUES, np.int64), weights.copy(), np.zeros(len(weights))
    for hand in range(len(held)):
        cards = _take(shoe, held[hand], left) if going[hand] or doubled[hand] else 0
        if not cards:
            continue
        action = actions[hand]
        if doubled[hand] or action == STAND:
            dealer_scores(states, left, chances)
            for score in range(DEALER_STANDS, NATURAL + 1):
                chance = chances[len(states.sizes) + score]
                ends[0, scores[hand], score] += chance * going[hand] * (action == STAND)
                ends[1, scores[hand], score] += chance * doubled[hand]
        if action == SURRENDER:
            _add_unopposed(ends[0, SURRENDERED], going[hand], _hole_cards(states.up_card, left, VALUES) / cards)
        for value in range(VALUES if action in (HIT, DOUBLE) else 0):
            weight, is_double = going[hand] * left[value] / cards, int(action == DOUBLE)
            if after[hand, value] == len(held):
                _add_unopposed(ends[is_double, BUST], weight, _hole_cards(states.up_card, left, value) / (cards - 1))
            elif is_double:
                doubled[after[hand, value]] += weight
            else:
                going[after[hand, value]] += weight
    return ends


@lean_jit
def _hole_cards(up_card: int, left: Numbers, taken: int) -> int:
    """How many cards would give the dealer a natural, once one more of the value `taken` is gone."""
    hole = ACE + TEN - up_card
    return int(left[hole] - (taken == hole)) if up_card in (ACE, TEN) else 0


@lean_jit
def _add_unopposed(by_dealers_score: Numbers, weight: float, natural: float) -> None:
    by_dealers_score[NATURAL] += weight * natural
    by_dealers_score[DEALER_STANDS] += weight * (1 - natural)
