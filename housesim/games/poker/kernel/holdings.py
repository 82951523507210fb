"""Sums up what a player can see of a hand as one number, a holding. It never looks at another's hidden cards.

A holding is a kind, such as top pair on an unpaired board, and a detail, such as its kicker and draws.
The `equity` module measures how often each holding wins.
"""

from housesim.cards.compiled_rankings import (
    ACE,
    ALL_RANKS,
    BEST_LOW,
    EVERY_SUIT,
    RANK_COUNT,
    SUIT_BITS,
    Category,
    aces_low,
    best_badugi,
    category_of,
    high_strength,
    low_ranks,
    main_ranks,
    pairs_strength,
    ranks_in,
    strength_of,
    suit_ranks,
)
from housesim.cards.ranking_rules import RankingSystem
from housesim.core.bits import count, highest, keep_lowest, lowest
from housesim.core.jit import inline_jit, lean_jit
from housesim.games.poker.kernel.draws import cards_to_keep
from housesim.games.poker.kernel.state import Hand

KINDS = 256
DETAILS = 128

_TEN, _QUEEN = 8, 10


@inline_jit
def holding_of(hand: Hand, player: int) -> int:
    """A player's holding, as an index into an EquityTable: `detail * KINDS + kind`."""
    rules = hand.rules
    if rules.has_draws:
        kind, detail = _in_draw(hand, player)
    elif rules.is_stud:
        kind, detail = _in_razz(hand, player) if rules.ranking == RankingSystem.ACE_TO_FIVE else _in_stud(hand, player)
    elif hand.street > 0:
        kind, detail = _with_board(hand, player)
    elif rules.plays_exactly_two:
        kind, detail = _omaha_start(hand.held[player], rules.splits_with_low)
    else:
        kind, detail = _two_card_start(hand.held[player])
    return detail * KINDS + kind


@inline_jit
def _opponents(hand: Hand, player: int) -> int:
    return hand.live & ~(1 << player)


@inline_jit
def _longest_suit(cards: int) -> int:
    longest = 0
    for suit in range(4):
        longest = max(longest, count(suit_ranks(cards, suit)))
    return longest


@inline_jit
def _suits_with(cards: int, number: int) -> int:
    """The set of every card in the suits of which `cards` has just this number."""
    suits = 0
    for suit in range(4):
        suits |= (count(suit_ranks(cards, suit)) == number) * ALL_RANKS << suit * SUIT_BITS
    return suits


@inline_jit
def _without_lowest_of_each_suit(cards: int) -> int:
    # The bit above each suit keeps an empty one from borrowing from the next.
    return cards & (cards | EVERY_SUIT << RANK_COUNT) - EVERY_SUIT


@inline_jit
def _straight_outs(ranks: int) -> int:
    """How many ranks would complete a straight, up to two."""
    a = ranks << 1 | ranks >> ACE
    b, c, d, e = a >> 1, a >> 2, a >> 3, a >> 4
    outs = b & c & d & e | (a & c & d & e) << 1 | (a & b & d & e) << 2 | (a & b & c & e) << 3 | (a & b & c & d) << 4
    return min(2, count(outs & ~a & 0x3FFF))


@inline_jit
def _connectedness(ranks: int) -> int:
    """The largest number of the ranks that one straight could use."""
    most = 0
    for bottom in range(RANK_COUNT - 4):
        most = max(most, count(ranks >> bottom & 31))
    return most


@inline_jit
def _two_card_start(held: int) -> tuple[int, int]:
    ranks = ranks_in(held)
    high, low, is_suited = highest(ranks), lowest(ranks), highest(held) ^ lowest(held) < SUIT_BITS
    # A suited hand has its ranks the other way round. Arithmetic swaps them faster than a branch does.
    swap = is_suited * (high - low)
    return (low + swap) * RANK_COUNT + high - swap, 0


@lean_jit
def _omaha_start(held: int, wants_low: bool) -> tuple[int, int]:
    made, ranks = pairs_strength(held), ranks_in(held)
    pair = 0
    if category_of(made) >= Category.THREE_OF_A_KIND:
        pair = 5
    elif category_of(made) >= Category.PAIR:
        pair = 1 + highest(main_ranks(made)) // 4
    suits = 0
    for suit in range(4):
        suits += count(suit_ranks(held, suit)) >= 2
    two_lowest = keep_lowest(low_ranks(held), 2)
    low = 1 + (two_lowest < 16) + (two_lowest == 3) if wants_low and count(two_lowest) == 2 else 0
    kind = ((pair * 5 + count(ranks >> _TEN)) * 2 + (ranks >> ACE)) * 4 + low
    return kind, min(suits, 2) * 6 + _connectedness(ranks)


@lean_jit
def _low_quality(hand: Hand, player: int) -> int:
    """A player's prospects for the low half: 0 none, 1 a poor draw, 2 a good draw, 3 a poor low, 4 a good low."""
    held, rules = hand.held[player], hand.rules
    own, shared = low_ranks(held), low_ranks(hand.board_set)
    is_made = count(own | shared) >= 5
    cards_to_come = rules.streets - 1 - hand.street
    if rules.plays_exactly_two:
        is_made &= count(own) >= 2 and count(shared) >= 3
        can_make = count(own) >= 2 and count(shared) + cards_to_come >= 3 and count(own | shared) + cards_to_come >= 5
        is_good = count(keep_lowest(~shared & 0xFF, 3) & own) >= 2
    else:
        can_make = count(own) >= 3 and count(own) + cards_to_come >= 5
        is_good = count(own & 0x7F) >= 5 if is_made else count(own) >= min(4, count(held))
    if is_made:
        return 3 + is_good
    return 1 + is_good if can_make else 0


@inline_jit
def read_board(hand: Hand) -> None:
    """Store how paired, suited and connected the board is. It is done once a street, for all players."""
    board = hand.board_set
    hand.suits_of_two, hand.suits_of_three = _suits_with(board, 2), _suits_with(board, 3)
    hand.board_pairing = min(3, category_of(pairs_strength(board)))
    hand.board_danger = min(2, max(0, _longest_suit(board) - 2) + _straight_outs(ranks_in(board)))


@inline_jit
def _with_board(hand: Hand, player: int) -> tuple[int, int]:
    held, board, rules = hand.held[player], hand.board_set, hand.rules
    made, shared = strength_of(held, board, rules), ranks_in(board)
    category = category_of(made)
    # Where the board is paired too, it is the player's own pair that says how good the hand is.
    own_ranks = main_ranks(made) & ranks_in(held)
    above = max(min(2, count(shared >> highest(own_ranks | 1) >> 1)), 3 * (own_ranks == 0))
    kind = (category * 4 + hand.board_pairing) * 4 + above

    kickers = ranks_in(held) ^ own_ranks * ((category != Category.HIGH_CARD) & (category != Category.FLUSH))
    extra = _low_quality(hand, player) if rules.splits_with_low else (kickers >> _QUEEN > 0) + (kickers >> ACE)
    flush_draw = outs = 0
    if hand.street + 1 < rules.streets and category < Category.FLUSH:
        needs_one = (count(held & hand.suits_of_three) == 1) & (not rules.plays_exactly_two)
        flush_draw = int(needs_one | (_without_lowest_of_each_suit(held) & hand.suits_of_two != 0))
        outs = _straight_outs(ranks_in(held) | shared)
    return kind, ((extra * 2 + flush_draw) * 3 + outs) * 3 + hand.board_danger


@lean_jit
def _in_stud(hand: Hand, player: int) -> tuple[int, int]:
    held = hand.held[player] | hand.board_set
    made, best_showing = high_strength(held, hand.rules), 0
    for other in range(hand.players):
        best_showing = max(best_showing, hand.showing_strength[other] * (_opponents(hand, player) >> other & 1))
    top = highest(main_ranks(made))
    if category_of(best_showing) >= Category.PAIR:
        threat = 2 + (best_showing > made)
    else:
        threat = 1 if highest(main_ranks(best_showing)) > top else 0
    drawing = 0
    if hand.street + 1 < hand.rules.streets:
        needed = min(4, count(held))
        drawing = 2 * (_longest_suit(held) >= needed) + (_connectedness(ranks_in(held)) >= needed)
    low = _low_quality(hand, player) if hand.rules.splits_with_low else 0
    return category_of(made) * RANK_COUNT + top, (low * 4 + drawing) * 4 + threat


@lean_jit
def _in_razz(hand: Hand, player: int) -> tuple[int, int]:
    held = hand.held[player] | hand.board_set
    best_five, most_low_showing = keep_lowest(ranks_in(aces_low(held)), 5), 0
    for other in range(hand.players):
        lows = count(low_ranks(hand.showing[other]))
        most_low_showing = max(most_low_showing, lows * (_opponents(hand, player) >> other & 1))
    kind = (min(5, count(low_ranks(held))) * 3 + min(2, min(5, count(held)) - count(best_five))) * RANK_COUNT
    return kind + highest(best_five), most_low_showing


@lean_jit
def _in_draw(hand: Hand, player: int) -> tuple[int, int]:
    """A holding in a draw game: the cards to be kept or played, and the fewest cards that an opponent drew."""
    held, rules = hand.held[player], hand.rules
    draws_left = rules.streets - 1 - hand.street
    opponents = _opponents(hand, player) if hand.street else 0
    fewest_drawn = 3 if hand.street else 0
    while opponents:
        fewest_drawn = min(fewest_drawn, hand.drew[lowest(opponents)])
        opponents &= opponents - 1
    kept = cards_to_keep(held, rules, draws_left) if draws_left else held
    if rules.ranking == RankingSystem.HIGH:
        made = high_strength(held, rules)
        return category_of(made) * RANK_COUNT + highest(main_ranks(made)), count(kept) * 4 + fewest_drawn
    if rules.ranking == RankingSystem.BADUGI:
        kept &= best_badugi(held)[1]
    elif not draws_left:
        made = BEST_LOW - strength_of(held, 0, rules)
        if category_of(made) > Category.HIGH_CARD:
            return 6 * (RANK_COUNT + 1) + category_of(made), highest(main_ranks(made)) * 4 + fewest_drawn
    ranks = ranks_in(kept if rules.ranking == RankingSystem.DEUCE_TO_SEVEN else aces_low(kept))
    second = highest(keep_lowest(ranks, max(0, count(ranks) - 1)))
    return count(kept) * (RANK_COUNT + 1) + highest(ranks) + 1, (second + 1) * 4 + fewest_drawn
