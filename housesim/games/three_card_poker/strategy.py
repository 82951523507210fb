"""Which of the 22,100 hands a seat plays."""

from dataclasses import dataclass
from fractions import Fraction

import numpy as np
from numpy.typing import NDArray

from housesim.banked.table import Bets, net_of
from housesim.games.three_card_poker.counting import showdown_counts
from housesim.games.three_card_poker.hands import DEALER_HANDS, HAND_COUNT, all_hands
from housesim.games.three_card_poker.outcomes import FOLDED, OUTCOMES, first_outcome_of
from housesim.games.three_card_poker.settings import NamedStrategy, Seat, Settings
from housesim.games.three_card_poker.settlement import ANTE, settle

Plays = NDArray[np.bool_]


@dataclass(frozen=True)
class Player:
    """`plays[hand]` is what the seat means to do; `mistaken_folds` is how often it folds such a hand anyway."""

    plays: Plays
    mistaken_folds: Fraction


def qualifier_strength(settings: Settings) -> int:
    return all_hands().strength_of(settings.rules.dealer_qualifies)


def player_of(seat: Seat, settings: Settings) -> Player:
    hands, strategy = all_hands(), seat.strategy
    if ANTE.name not in seat.bets.placed:
        return Player(np.ones(HAND_COUNT, np.bool_), Fraction(0))
    if strategy.play_from:
        plays = hands.strength >= hands.strength_of(strategy.play_from)
    elif strategy.name is NamedStrategy.MIMIC_DEALER:
        plays = hands.strength >= qualifier_strength(settings)
    elif strategy.name is NamedStrategy.ALWAYS_PLAY:
        plays = np.ones(HAND_COUNT, np.bool_)
    else:
        plays = optimal_plays(seat.bets.placed, settings)
    return Player(plays, seat.mistaken_folds)


def optimal_plays(bets: Bets, settings: Settings) -> Plays:
    """Play where, over all the seat's bets and all the dealer's hands, playing returns at least what folding does."""
    # Python integers: a large bet times 18,424 hands is past 64 bits.
    nets = np.array([net_of(settle(outcome, bets, settings)) for outcome in OUTCOMES], object)
    first = first_outcome_of(all_hands().category.astype(np.intp))
    played = (showdown_counts(qualifier_strength(settings)) * nets[first[:, None] + np.arange(FOLDED)]).sum(axis=1)
    return np.asarray(played >= nets[first + FOLDED] * DEALER_HANDS, np.bool_)
