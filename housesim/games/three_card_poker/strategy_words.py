"""Strategies in words."""

from fractions import Fraction
from itertools import groupby

import numpy as np
from numpy.typing import NDArray

from housesim.core.cards import DECK_SIZE, RANK_NAMES, SUITS, format_ranks
from housesim.core.numbers import percent_text
from housesim.core.words import listed
from housesim.games.three_card_poker.hands import HAND_COUNT, all_hands, ranking_in_words
from housesim.games.three_card_poker.settings import NamedStrategy, Seat
from housesim.games.three_card_poker.six_cards import six_card_tables
from housesim.games.three_card_poker.strategy import Player, Plays

NO_DECISION = "With no Ante there is no decision to make."

_MOST_EXCEPTIONS_NAMED = 12


def strategy_name(seat: Seat) -> str:
    threshold = seat.strategy.play_from
    name = f"play from {format_ranks(threshold[1])}" if threshold else str(seat.strategy.name or NamedStrategy.OPTIMAL)
    return f"{name}, {percent_text(seat.mistaken_folds)} mistaken folds" if seat.mistaken_folds else name


def player_in_words(player: Player) -> str:
    words = _by_card_seen(player.plays) if player.sees_a_card else plays_in_words(player.plays)
    if player.mistaken_folds:
        words += f" Of the hands to be played, {percent_text(player.mistaken_folds)} are folded by mistake."
    return words


def plays_in_words(plays: Plays) -> str:
    if plays.all():
        return "Play every hand."
    strength, is_one_color = all_hands().strength, six_card_tables().color != 0
    words = _threshold(strength, plays)
    # A Prime that a fold would forfeit makes hands of one color worth playing.
    if plays[is_one_color].all() and (others := _threshold(strength[~is_one_color], plays[~is_one_color])) != words:
        words = f"every hand of one color, and otherwise {others}"
    return f"Play {words}; fold the rest. That plays {plays.sum():,} of the {HAND_COUNT:,} hands."


def _by_card_seen(plays: Plays) -> str:
    hands = all_hands()
    is_possible = (hands.cards[:, :, None] != np.arange(DECK_SIZE)).all(axis=1)
    rules = []
    for cards in np.arange(DECK_SIZE).reshape(-1, len(SUITS)):
        hand, card = np.nonzero(is_possible[:, cards])
        rules.append(_threshold(hands.strength[hand], plays[hand, cards[card]], "pairings with that card"))
    parts = []
    for rule, alike in groupby(zip(RANK_NAMES, rules, strict=True), lambda each: each[1]):
        low, *higher = (name for name, _ in alike)
        parts.append(f"{low}{f' to {higher[-1]}' if higher else ''}, play {rule}")
    share = Fraction(int(plays[is_possible].sum()), int(is_possible.sum()))
    return f"By the dealer's card that is seen: {'; '.join(parts)}. That plays {float(share):.2%} of hands."


def _threshold(strengths: NDArray[np.uint16], plays: Plays, unit: str = "suitings") -> str:
    """A threshold and, since removing cards from the deck can blur one, any weaker hands that are also played."""
    if plays.all():
        return "every hand"
    rankings = all_hands().rankings
    dealt = np.bincount(strengths, minlength=len(rankings))
    played = np.bincount(strengths[plays], minlength=len(dealt))
    threshold = int(np.flatnonzero(played < dealt).max()) + 1
    words = f"{ranking_in_words(rankings[threshold])} or better"
    weaker = [
        ranking_in_words(rankings[strength])
        + ("" if played[strength] == dealt[strength] else f" (in {played[strength]} of its {dealt[strength]} {unit})")
        for strength in np.flatnonzero(played[:threshold])[::-1]
    ]
    if len(weaker) > _MOST_EXCEPTIONS_NAMED:
        share = played[:threshold].sum() / dealt[:threshold].sum()
        return f"{words}, and the {share:.1%} of weaker hands that have enough at stake on a side bet"
    return f"{words}, and also {listed(weaker)}" if weaker else words
