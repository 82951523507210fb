"""Which of the 22,100 hands a seat plays."""

from dataclasses import dataclass
from fractions import Fraction

import numpy as np
from numpy.typing import NDArray

from housesim.banked.wagers import Bets, net_of
from housesim.games.three_card_poker.census import census_of
from housesim.games.three_card_poker.hands import DEALER_HANDS, HAND_COUNT, all_hands
from housesim.games.three_card_poker.outcomes import FOLDED, Scheme
from housesim.games.three_card_poker.settings import NamedStrategy, Seat, Settings
from housesim.games.three_card_poker.settlement import ANTE, settle

Plays = NDArray[np.bool_]


@dataclass(frozen=True)
class Player:
    """`plays[hand]` is what the seat means to do; `mistaken_folds` is how often it folds such a hand anyway.

    A seat that sees one of the dealer's cards has `plays[hand, card]`.
    """

    plays: Plays
    mistaken_folds: Fraction

    @property
    def sees_a_card(self) -> bool:
        return self.plays.ndim == 2


def qualifier_strength(settings: Settings) -> int:
    return all_hands().strength_of(settings.rules.dealer_qualifies)


def player_of(seat: Seat, settings: Settings, scheme: Scheme) -> Player:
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
        plays = optimal_plays(seat.bets.placed, settings, scheme, strategy.name is NamedStrategy.HOLE_CARD)
    return Player(plays, seat.mistaken_folds)


def optimal_plays(bets: Bets, settings: Settings, scheme: Scheme, sees_a_card: bool = False) -> Plays:
    """Play where, over all the seat's bets and all the dealer's hands, playing returns at least what folding does."""
    census = census_of(qualifier_strength(settings), scheme, sees_a_card)
    nets = scheme.by_run(np.array([net_of(settle(outcome, bets, settings)) for outcome in scheme.outcomes], object))
    gains = (nets[..., :FOLDED] - nets[..., FOLDED:]).reshape(scheme.runs, -1)
    # Python integers where a large bet times 18,424 hands is past 64 bits.
    if np.abs(gains).max() * DEALER_HANDS < 2**63:
        gains = gains.astype(np.int64)
    runs = scheme.run_of_hand[census.classes.examples]
    plays = np.zeros(census.counts.shape[:2], np.bool_)
    for run, gain in enumerate(gains):
        plays[runs == run] = census.counts[runs == run] @ gain >= 0
    by_hand = plays[census.classes.of_hand]
    return np.take_along_axis(by_hand, census.classes.card_in_example, axis=1) if sees_a_card else by_hand[:, 0]
