"""Compiled rankings of poker hands: high, short deck, ace-to-five, deuce-to-seven and badugi.

A set of cards is an integer with 16 bits for each suit, and a set of ranks has one bit for each rank.
A hand's strength is one integer, and the greater strength always wins. A high strength packs, from the top bits down:
the category's place in the order, the category, the ranks that make it, and the kickers. A low strength is `BEST_LOW`
less the high strength of the same cards.
"""

from enum import IntEnum

from housesim.cards.ranking_rules import RankingRules, RankingSystem
from housesim.core.bits import count, highest, keep_highest, keep_lowest, lowest
from housesim.core.jit import inline_jit, lean_jit

RANK_COUNT = 13
ALL_RANKS = (1 << RANK_COUNT) - 1
ACE = RANK_COUNT - 1
SUIT_BITS = 16
EVERY_SUIT = sum(1 << SUIT_BITS * suit for suit in range(4))
EIGHT_OR_LOWER = (1 << 8) - 1
"""The ranks that qualify for a low, in a set of ranks where the ace is low."""
BEST_LOW = 1 << 40
NO_LOW = 0

_CATEGORY_SHIFT = 2 * RANK_COUNT
_PLACE_SHIFT = _CATEGORY_SHIFT + 4


class Category(IntEnum):
    """The kinds of five-card poker hand, from worst to best in a full deck."""

    HIGH_CARD = 0
    PAIR = 1
    TWO_PAIR = 2
    THREE_OF_A_KIND = 3
    STRAIGHT = 4
    FLUSH = 5
    FULL_HOUSE = 6
    FOUR_OF_A_KIND = 7
    STRAIGHT_FLUSH = 8


@inline_jit
def as_set(card: int) -> int:
    """The set of cards that holds just one card."""
    return 1 << ((card & 3) * SUIT_BITS + (card >> 2))


@inline_jit
def card_at(place: int) -> int:
    """The card that a bit position stands for in a set of cards."""
    return (place % SUIT_BITS) * 4 + place // SUIT_BITS


@inline_jit
def suit_ranks(cards: int, suit: int) -> int:
    """The ranks that a set of cards holds in one suit."""
    return (cards >> (suit * SUIT_BITS)) & ALL_RANKS


@inline_jit
def ranks_in(cards: int) -> int:
    """The ranks that a set of cards holds in any suit."""
    folded = cards | cards >> (2 * SUIT_BITS)
    return (folded | folded >> SUIT_BITS) & ALL_RANKS


@inline_jit
def aces_low(cards: int) -> int:
    """A set of cards renumbered so that the ace is the lowest rank, and every other rank is one higher."""
    aces = cards & (EVERY_SUIT << ACE)
    return (cards ^ aces) << 1 | aces >> ACE


@inline_jit
def category_of(strength: int) -> int:
    """The Category of a high strength."""
    return (strength >> _CATEGORY_SHIFT) & 15


@inline_jit
def main_ranks(strength: int) -> int:
    """The ranks that make a high strength's category, without its kickers."""
    return (strength >> RANK_COUNT) & ALL_RANKS


@inline_jit
def ranked(category: int, ranks: int, kickers: int) -> int:
    """The high strength of a category, given the ranks that make it and the kickers."""
    # A category's place in the order goes up in twos, so that the short deck can slip one between two others.
    return 2 * category << _PLACE_SHIFT | category << _CATEGORY_SHIFT | ranks << RANK_COUNT | kickers


@inline_jit
def repeats_in(cards: int) -> tuple[int, int, int, int]:
    """The ranks that a set of cards holds at least once, twice, three times and four times."""
    a, b, c, d = suit_ranks(cards, 0), suit_ranks(cards, 1), suit_ranks(cards, 2), suit_ranks(cards, 3)
    return a | b | c | d, (a | b) & (c | d) | a & b | c & d, a & b & (c | d) | c & d & (a | b), a & b & c & d


@inline_jit
def _by_repeats(once: int, twice: int, thrice: int, four_times: int) -> int:
    if not thrice:
        pairs = keep_highest(twice, 2)
        others = keep_highest(once ^ pairs, 5 - 2 * count(pairs))
        # With no pair, the other ranks are the main ones. A shift puts them there faster than a branch does.
        return ranked(count(pairs), pairs, others << RANK_COUNT * (pairs == 0))
    if four_times:
        return ranked(Category.FOUR_OF_A_KIND.value, four_times, keep_highest(once ^ four_times, 1))
    trips = keep_highest(thrice, 1)
    if twice ^ trips:
        return ranked(Category.FULL_HOUSE.value, trips, keep_highest(twice ^ trips, 1))
    return ranked(Category.THREE_OF_A_KIND.value, trips, keep_highest(once ^ trips, 2))


@inline_jit
def pairs_strength(cards: int) -> int:
    """The high strength of a set of cards, ignoring straights and flushes."""
    once, twice, thrice, four_times = repeats_in(cards)
    return _by_repeats(once, twice, thrice, four_times)


@inline_jit
def with_low_ace(ranks: int, rules: RankingRules) -> int:
    """A set of ranks moved up one bit, with an ace also under the lowest rank, except in deuce-to-seven."""
    return ranks << 1 | (ranks >> ACE & (rules.ranking != RankingSystem.DEUCE_TO_SEVEN)) << rules.lowest_rank


@inline_jit
def runs_of_five(ranks: int) -> int:
    """The lowest rank of each run of five consecutive ranks in a set of ranks."""
    return ranks & ranks >> 1 & ranks >> 2 & ranks >> 3 & ranks >> 4


@inline_jit
def _straight_top(ranks: int, rules: RankingRules) -> int:
    """The top rank of the best straight, as a set."""
    bottoms = runs_of_five(with_low_ace(ranks, rules))
    return 8 << highest(bottoms) if bottoms else 0


@inline_jit
def straight(top: int, rules: RankingRules) -> int:
    """The strength of a straight, given its top rank as a set. A short deck may rank it under three of a kind."""
    demotion = 3 if rules.ranking == RankingSystem.SHORT_DECK_TRIPS_OVER_STRAIGHT else 0
    return ranked(Category.STRAIGHT.value, top, 0) - (demotion << _PLACE_SHIFT)


@inline_jit
def flush(ranks: int, straight_top: int, rules: RankingRules) -> int:
    """The strength of a flush, or of a straight flush if `straight_top` is set.

    A short deck ranks a flush over a full house.
    """
    if straight_top:
        return ranked(Category.STRAIGHT_FLUSH.value, straight_top, 0)
    promotion = 3 if rules.lowest_rank else 0
    return ranked(Category.FLUSH.value, ranks, 0) + (promotion << _PLACE_SHIFT)


@inline_jit
def high_strength(cards: int, rules: RankingRules) -> int:
    """The strength of the best five-card high hand among up to seven cards."""
    best, top = pairs_strength(cards), _straight_top(ranks_in(cards), rules)
    if top:
        best = max(best, straight(top, rules))
    # Seven cards hold at most one flush, so that one branch serves the four suits.
    suited = 0
    for suit in range(4):
        suited |= suit_ranks(cards, suit) * (count(suit_ranks(cards, suit)) >= 5)
    if suited:
        best = max(best, flush(keep_highest(suited, 5), _straight_top(suited, rules), rules))
    return best


@lean_jit
def ace_to_five_strength(cards: int) -> int:
    """The strength of the best ace-to-five low: as many different ranks as there are, then the lowest repeats."""
    once, twice, thrice, four_times = repeats_in(aces_low(cards))
    once = keep_lowest(once, 5)
    twice = keep_lowest(twice, 5 - count(once))
    thrice = keep_lowest(thrice, 5 - count(once) - count(twice))
    four_times = keep_lowest(four_times, 5 - count(once) - count(twice) - count(thrice))
    return BEST_LOW - _by_repeats(once, twice, thrice, four_times)


@inline_jit
def low_ranks(cards: int) -> int:
    """The ranks of eight or lower in a set of cards, with the ace low."""
    return ranks_in(aces_low(cards)) & EIGHT_OR_LOWER


@inline_jit
def qualified_low(ranks: int) -> int:
    """The strength of the best eight-or-better low in a set of low ranks, or NO_LOW with fewer than five."""
    return BEST_LOW - ranked(Category.HIGH_CARD.value, keep_lowest(ranks, 5), 0) if count(ranks) >= 5 else NO_LOW


@lean_jit
def best_badugi(cards: int) -> tuple[int, int]:
    """The strength of the best badugi hand in a set of cards, and the cards that make it."""
    best, best_cards, subset = 0, 0, cards
    while subset:
        ranks, suits = ranks_in(aces_low(subset)), 0
        for suit in range(4):
            suits += suit_ranks(subset, suit) != 0
        strength = suits << RANK_COUNT | ALL_RANKS - ranks
        if count(subset) == suits == count(ranks) and strength > best:
            best, best_cards = strength, subset
        subset = (subset - 1) & cards
    return best, best_cards


@inline_jit
def top_card(cards: int) -> int:
    """The highest card, with suits breaking ties: clubs lowest, then diamonds, hearts and spades."""
    rank = highest(ranks_in(cards))
    return card_at(highest(cards & (EVERY_SUIT << rank)))


@lean_jit
def two_and_three_strength(held: int, board: int, rules: RankingRules) -> int:
    """The strength of the best high hand of exactly two cards from `held` and three from `board`, as in Omaha."""
    if count(held) < 2 or count(board) < 3:
        return 0
    best, top = (
        _repeats_of_two_and_three(held, board),
        _straight_of_two_and_three(ranks_in(held), ranks_in(board), rules),
    )
    if top:
        best = max(best, straight(top, rules))
    for suit in range(4):
        own, shared = suit_ranks(held, suit), suit_ranks(board, suit)
        if (count(own) >= 2) & (count(shared) >= 3):
            top = _straight_of_two_and_three(own, shared, rules)
            best = max(best, flush(keep_highest(own, 2) | keep_highest(shared, 3), top, rules))
    return best


@inline_jit
def _straight_of_two_and_three(own: int, shared: int, rules: RankingRules) -> int:
    own, shared = with_low_ace(own, rules), with_low_ace(shared, rules)
    bottoms = runs_of_five(own | shared)
    while bottoms:
        bottom = highest(bottoms)
        if count(own >> bottom & 31) >= 2 and count(shared >> bottom & 31) >= 3:
            return 8 << bottom
        bottoms ^= 1 << bottom
    return 0


@inline_jit
def _made(category: Category, is_held: int, ranks: int, kickers: int) -> int:
    return ranked(category.value, ranks, kickers) if is_held else 0


@inline_jit
def _top(ranks: int) -> int:
    return 1 << highest(ranks) if ranks else 0


@inline_jit
def _repeats_of_two_and_three(held: int, board: int) -> int:
    """The best Omaha hand without straights or flushes.

    It tries each way to split a category between hand and board. A way that has too few kickers is outranked by
    another.
    """
    own, own_pairs, _, _ = repeats_in(held)
    shared, pairs, trips, _ = repeats_in(board)
    pocket, pair, matched = _top(own_pairs), _top(pairs), _top(own & shared)
    second_match = _top(own & shared ^ matched)
    two_own, three_shared = keep_highest(own, 2), keep_highest(shared, 3)
    best = max(
        ranked(Category.HIGH_CARD.value, two_own | three_shared, 0),
        _made(Category.PAIR, pocket, pocket, three_shared),
        _made(Category.PAIR, matched, matched, _top(own ^ matched) | keep_highest(shared ^ matched, 2)),
        _made(Category.PAIR, pair, pair, two_own | _top(shared ^ pair)),
        _made(Category.TWO_PAIR, second_match, matched | second_match, _top(shared ^ matched ^ second_match)),
        _made(Category.TWO_PAIR, min(pocket, pair), pocket | pair, _top(shared ^ pair)),
        _made(Category.TWO_PAIR, min(matched, pair), matched | pair, _top(own ^ matched)),
    )
    if not own_pairs & shared | own & pairs | trips:
        return best
    a_set, helped = _top(own_pairs & shared), _top(own & pairs)
    other_pair, other_match, quads = _top(pairs & ~a_set), _top(own & shared & ~helped), _top(own_pairs & pairs)
    return max(
        _made(Category.THREE_OF_A_KIND, a_set, a_set, keep_highest(shared ^ a_set, 2)),
        _made(Category.THREE_OF_A_KIND, helped, helped, _top(own ^ helped) | _top(shared ^ helped)),
        _made(Category.THREE_OF_A_KIND, trips, trips, two_own),
        _made(Category.FULL_HOUSE, min(a_set, other_pair), a_set, other_pair),
        _made(Category.FULL_HOUSE, min(helped, other_match), helped, other_match),
        _made(Category.FULL_HOUSE, min(trips, pocket), trips, pocket),
        _made(Category.FOUR_OF_A_KIND, quads, quads, _top(shared ^ quads)),
        _made(Category.FOUR_OF_A_KIND, own & trips, trips, _top(own ^ trips)),
    )


@inline_jit
def strength_of(held: int, board: int, rules: RankingRules) -> int:
    """The strength with which a player's cards and the board contest the pot, or the high half of a split pot."""
    if rules.plays_exactly_two:
        return two_and_three_strength(held, board, rules)
    if rules.ranking == RankingSystem.ACE_TO_FIVE:
        return ace_to_five_strength(held | board)
    if rules.ranking == RankingSystem.BADUGI:
        return best_badugi(held)[0]
    strength = high_strength(held | board, rules)
    return BEST_LOW - strength if rules.ranking == RankingSystem.DEUCE_TO_SEVEN else strength


@lean_jit
def low_strength_of(held: int, board: int, rules: RankingRules) -> int:
    """The strength with which a player's cards and the board contest the low half of a split pot, or NO_LOW."""
    if not rules.splits_with_low:
        return NO_LOW
    if not rules.plays_exactly_two:
        return qualified_low(low_ranks(held | board))
    best, firsts, shared = NO_LOW, low_ranks(held), low_ranks(board)
    while firsts:
        first = 1 << lowest(firsts)
        firsts ^= first
        seconds = firsts
        while seconds:
            two = first | seconds & -seconds
            seconds &= seconds - 1
            best = max(best, qualified_low(two | keep_lowest(shared & ~two, 3)))
    return best
