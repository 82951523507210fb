"""Measures what each holding is worth, by dealing three-handed hands that are checked down to a showdown."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from housesim.core.jit import inline_jit, lean_jit
from housesim.games.poker.kernel.best_hands import low_strength_of, strength_of
from housesim.games.poker.kernel.betting import act
from housesim.games.poker.kernel.cards import discard
from housesim.games.poker.kernel.dealer import Deck, deal_street, gather
from housesim.games.poker.kernel.draws import cards_to_keep
from housesim.games.poker.kernel.holdings import holding_of
from housesim.games.poker.kernel.state import Hand, Move, Phase
from housesim.games.poker.kernel.streets import begin_hand

PLAYERS = 3
TIMES_SEEN, HEADS_UP_SHARE, OUTRIGHT_SHARE = range(3)


@lean_jit
def sample_holdings(hand: Hand, deck: Deck, deals: int, met: NDArray[np.int64], sums: NDArray[np.float64]) -> None:
    """Add to `sums[street, holding]`. `met[street, player]` is scratch space; the hand has no forced bets."""
    for _ in range(deals):
        begin_hand(hand)
        gather(deck, hand)
        while hand.phase != Phase.READY_TO_SETTLE:
            player = hand.actor
            if hand.phase == Phase.DEALING:
                deal_street(deck, hand)
            elif hand.phase == Phase.DRAWING:
                kept = cards_to_keep(hand.held[player], hand.rules, hand.rules.streets - hand.street)
                discard(hand, player, hand.held[player] ^ kept, 0)
            else:
                met[hand.street, player] = holding_of(hand, player)
                act(hand, player, Move.CALL.value, 0)
        _add_shares(hand, met, sums)


@lean_jit
def _add_shares(hand: Hand, met: NDArray[Any], sums: NDArray[Any]) -> None:
    for player in range(PLAYERS):
        hand.strength[player] = strength_of(hand.held[player], hand.board_set, hand.rules)
        hand.low_strength[player] = low_strength_of(hand.held[player], hand.board_set, hand.rules)
    for player in range(PLAYERS):
        one, other = _share(hand, player, (player + 1) % PLAYERS), _share(hand, player, (player + 2) % PLAYERS)
        for street in range(hand.rules.streets):
            holding = met[street, player]
            sums[street, holding, TIMES_SEEN] += 1
            sums[street, holding, HEADS_UP_SHARE] += (one + other) / 2
            sums[street, holding, OUTRIGHT_SHARE] += min(one, other)


@inline_jit
def _share(hand: Hand, player: int, other: int) -> float:
    high = _win(hand.strength[player], hand.strength[other])
    if hand.low_strength[player] or hand.low_strength[other]:
        return (high + _win(hand.low_strength[player], hand.low_strength[other])) / 2
    return high


@inline_jit
def _win(own: int, other: int) -> float:
    return 0.5 if own == other else 1.0 if own > other else 0.0
