"""The best hand that a variant lets a player make of their own cards and the board's."""

from housesim.core.bits import count, highest, keep_highest, keep_lowest, lowest
from housesim.core.jit import inline_jit, lean_jit
from housesim.games.poker.kernel.rankings import (
    BEST_LOW,
    NO_LOW,
    Category,
    ace_to_five_strength,
    best_badugi,
    flush,
    high_strength,
    low_ranks,
    qualified_low,
    ranked,
    ranks_in,
    repeats_in,
    runs_of_five,
    straight,
    suit_ranks,
    with_low_ace,
)
from housesim.games.poker.kernel.state import Ranking, Rules


@lean_jit
def two_and_three_strength(held: int, board: int, rules: Rules) -> int:
    """The best high hand of exactly two cards from `held` and three from `board`, found without trying each."""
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
def _straight_of_two_and_three(own: int, shared: int, rules: Rules) -> int:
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
    """The best of each way to split a category between hand and board. One that has too few kickers is outranked."""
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
def strength_of(held: int, board: int, rules: Rules) -> int:
    """The strength that wins the pot or, in a split game, its high half."""
    if rules.plays_exactly_two:
        return two_and_three_strength(held, board, rules)
    if rules.ranking == Ranking.ACE_TO_FIVE:
        return ace_to_five_strength(held | board)
    if rules.ranking == Ranking.BADUGI:
        return best_badugi(held)[0]
    strength = high_strength(held | board, rules)
    return BEST_LOW - strength if rules.ranking == Ranking.DEUCE_TO_SEVEN else strength


@lean_jit
def low_strength_of(held: int, board: int, rules: Rules) -> int:
    """The strength that wins the low half of a split pot, or NO_LOW."""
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
