"""Measures the equity of each holding in a variant, from a fixed sample of three-handed deals checked to a showdown."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from housesim.cards.compiled_rankings import low_strength_of, strength_of
from housesim.cards.ranking_rules import RankingSystem
from housesim.core.jit import inline_jit, lean_jit
from housesim.core.streams import Purpose, open_generator
from housesim.core.structs import new
from housesim.games.poker.kernel.betting import act
from housesim.games.poker.kernel.cards import discard
from housesim.games.poker.kernel.dealer import Deck, deal_street, reset_deck
from housesim.games.poker.kernel.draws import cards_to_keep
from housesim.games.poker.kernel.holdings import DETAILS, KINDS, holding_of
from housesim.games.poker.kernel.players import EquityTable
from housesim.games.poker.kernel.state import MAX_STREETS, Hand, Move, Phase, Rules
from housesim.games.poker.kernel.streets import begin_hand

_DEALS = 60_000
# A holding seen only a few times is pulled toward its kind's mean, with the weight of this many deals.
_PRIOR_DEALS = 8
# A kind too rare to have been dealt counts as a sure winner in a high game, and a sure loser in a low one.
_PRIOR_DEALS_OF_A_KIND = 0.1

_known: dict[bytes, EquityTable] = {}

PLAYERS = 3
TIMES_SEEN, HEADS_UP_SHARE, OUTRIGHT_SHARE = range(3)


def equity_table_of(rules: Rules) -> EquityTable:
    """The equities of a variant's holdings. The sample has a fixed seed, so players play alike in every run."""
    hand = new(Hand, rules=rules, players=PLAYERS, stack=[1] * PLAYERS)
    hand.rules.bring_in = hand.rules.structure = hand.rules.most_bets = hand.rules.chip = 0
    hand.rules.bet_size[:] = [1] * MAX_STREETS
    key = repr(hand.rules).encode()
    if key not in _known:
        _known[key] = _measure(hand)
    return _known[key]


def _measure(hand: Hand) -> EquityTable:
    sums = np.zeros((MAX_STREETS, KINDS * DETAILS, 3))
    deck = new(Deck, generator=open_generator(0, 0, Purpose.CHOICES))
    sample_holdings(hand, deck, _DEALS, np.zeros((MAX_STREETS, PLAYERS), np.int64), sums)
    by_kind = sums.reshape(MAX_STREETS, DETAILS, KINDS, 3)
    kinds = by_kind.sum(axis=1, keepdims=True)
    wins_high = hand.rules.ranking not in (
        RankingSystem.ACE_TO_FIVE,
        RankingSystem.DEUCE_TO_SEVEN,
        RankingSystem.BADUGI,
    )
    prior = (kinds + _PRIOR_DEALS_OF_A_KIND * wins_high) / (kinds[..., :1] + _PRIOR_DEALS_OF_A_KIND)
    means = ((by_kind + _PRIOR_DEALS * prior) / (by_kind[..., :1] + _PRIOR_DEALS)).reshape(sums.shape)

    best_first = np.argsort(-means[0, :, OUTRIGHT_SHARE], kind="stable")
    seen = sums[0, :, TIMES_SEEN]
    better = np.empty_like(seen)
    better[best_first] = np.cumsum(seen[best_first]) - seen[best_first]
    total = seen.sum()
    return new(EquityTable, share_better=better / total, share_equal=seen / total, equity=means[..., HEADS_UP_SHARE])


@lean_jit
def sample_holdings(hand: Hand, deck: Deck, deals: int, met: NDArray[np.int64], sums: NDArray[np.float64]) -> None:
    """Deal hands without betting, and add each holding's results to `sums[street, holding]`.

    `met[street, player]` is scratch space. The hand must have no forced bets.
    """
    for _ in range(deals):
        begin_hand(hand)
        reset_deck(deck, hand)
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
