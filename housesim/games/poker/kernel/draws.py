"""Which cards a sensible player keeps in a draw."""

from housesim.cards.compiled_rankings import (
    ACE,
    ALL_RANKS,
    EVERY_SUIT,
    SUIT_BITS,
    Category,
    aces_low,
    best_badugi,
    category_of,
    high_strength,
    main_ranks,
    ranks_in,
    suit_ranks,
)
from housesim.cards.ranking_rules import RankingSystem
from housesim.core.bits import count, highest, keep_highest, keep_lowest
from housesim.core.jit import inline_jit, lean_jit
from housesim.games.poker.kernel.state import Rules

_QUEEN = 10


@inline_jit
def cards_to_keep(held: int, rules: Rules, draws_left: int) -> int:
    """The set of cards that a simulated player keeps in a draw. `draws_left` includes this draw."""
    if rules.ranking == RankingSystem.BADUGI:
        return _keep_for_badugi(held, draws_left)
    if rules.ranking in (RankingSystem.ACE_TO_FIVE.value, RankingSystem.DEUCE_TO_SEVEN.value):
        return _keep_for_low(held, rules, draws_left)
    return _keep_for_high(held, rules)


@inline_jit
def _one_of_each(held: int, ranks: int) -> int:
    kept = 0
    for suit in range(4):
        found = suit_ranks(held, suit) & ranks
        kept |= found << (suit * SUIT_BITS)
        ranks ^= found
    return kept


@inline_jit
def _with_aces_high(ranks: int) -> int:
    return ranks >> 1 | (ranks & 1) << ACE


@lean_jit
def _keep_for_high(held: int, rules: Rules) -> int:
    """Keep a made hand, or else its pairs, four to a flush, four to an open straight, or the high cards."""
    strength = high_strength(held, rules)
    if category_of(strength) >= Category.STRAIGHT:
        return held
    if category_of(strength) >= Category.PAIR:
        return held & main_ranks(strength) * EVERY_SUIT
    for suit in range(4):
        if count(suit_ranks(held, suit)) == 4:
            return held & ALL_RANKS << (suit * SUIT_BITS)
    ranks = ranks_in(held)
    run = ranks & ranks >> 1 & ranks >> 2 & (ranks & ~(1 << ACE)) >> 3
    if run:
        return held & (15 << highest(run)) * EVERY_SUIT
    return held & keep_highest(ranks, 2 if count(ranks >> _QUEEN) >= 2 else 1) * EVERY_SUIT


@inline_jit
def _keep_for_low(held: int, rules: Rules, draws_left: int) -> int:
    """Stand on a low that is good for the draws left; otherwise keep up to four different low cards."""
    is_ace_low = rules.ranking == RankingSystem.ACE_TO_FIVE
    ranks = ranks_in(aces_low(held) if is_ace_low else held)
    # Counted from the lowest rank: in 2-7 an eight stands on the first of three draws, and a jack on a single draw.
    worst_to_stand_on = 9 - draws_left + (rules.streets == 2)
    is_low_enough = count(ranks & (2 << worst_to_stand_on) - 1) == 5
    if is_low_enough and (is_ace_low or category_of(high_strength(held, rules)) == Category.HIGH_CARD):
        return held
    worst_to_keep = 7 if draws_left == 1 else 6
    wanted = keep_lowest(ranks & ((2 << worst_to_keep) - 1), 4)
    return _one_of_each(held, _with_aces_high(wanted) if is_ace_low else wanted)


@lean_jit
def _keep_for_badugi(held: int, draws_left: int) -> int:
    """Stand on a badugi that is good for the draws left; otherwise keep its low cards."""
    _, playing = best_badugi(held)
    ranks = ranks_in(aces_low(playing))
    if count(playing) == 4 and highest(ranks) <= 13 - draws_left:
        return held
    if draws_left == 1 and count(playing) == 3:
        return playing
    return playing & _with_aces_high(ranks & 0xFF) * EVERY_SUIT
