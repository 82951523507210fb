"""The plays of the Hubei form: which a hand holds, which beats which, and the cards that make one.

A play is one number, made of its kind, its size and its rank, so that of two of a kind the higher wins.
The rank of a 5-10-K is 1 if it is suited, and otherwise 0.
"""

from housesim.core.bits import count, lowest
from housesim.core.jit import inline_jit, lean_jit
from housesim.games.thousand_points.kernel.hubei_state import BLACK_JOKER, ORDER, RANK_COUNT, Cards, HubeiRules, Options
from housesim.games.thousand_points.terms import Play

FIVE, TEN, KING = (ORDER.index(rank) for rank in "5TK")
PASS = 0
KIND_SHIFT = 8

_FIVE_TEN_KING, _BOMB = int(Play.FIVE_TEN_KING), int(Play.BOMB)


@inline_jit
def set_of(rank: int, size: int) -> int:
    return (size if size <= Play.TRIPLE else _BOMB) << KIND_SHIFT | size << 4 | rank


@inline_jit
def five_ten_king(is_suited: bool) -> int:
    return _FIVE_TEN_KING << KIND_SHIFT | 3 << 4 | is_suited


@inline_jit
def kind_of(play: int) -> int:
    return play >> KIND_SHIFT


@inline_jit
def size_of(play: int) -> int:
    return play >> 4 & 0b1111


@inline_jit
def rank_of(play: int) -> int:
    return play & 0b1111


@inline_jit
def held(cards: Cards, rank: int) -> int:
    return count((cards.one >> 4 * rank & 0b1111) << 4 | cards.two >> 4 * rank & 0b1111)


@inline_jit
def points_in(cards: Cards, king: int) -> int:
    return 5 * held(cards, FIVE) + 10 * held(cards, TEN) + king * held(cards, KING)


@inline_jit
def points_of(play: int, king: int) -> int:
    if kind_of(play) == Play.FIVE_TEN_KING:
        return 5 + 10 + king
    rank = rank_of(play)
    return size_of(play) * (5 * (rank == FIVE) + 10 * (rank == TEN) + king * (rank == KING))


@inline_jit
def beats(rules: HubeiRules, play: int, last: int) -> bool:
    kind, last_kind = kind_of(play), kind_of(last)
    if last == PASS or kind == last_kind:
        return play > last
    if kind == Play.BOMB:
        return last_kind != Play.FIVE_TEN_KING or bool(rules.bomb_beats_five_ten_king)
    if kind == Play.FIVE_TEN_KING and last_kind == Play.BOMB:
        return not rules.bomb_beats_five_ten_king
    return kind == Play.FIVE_TEN_KING and bool(rules.five_ten_king_beats_sets)


@lean_jit
def list_options(rules: HubeiRules, hand: Cards, last: int, options: Options) -> None:
    """Every play in `hand` that beats `last`."""
    options.number = 0
    for rank in range(RANK_COUNT):
        most = held(hand, rank) if rank < BLACK_JOKER else min(held(hand, rank), 2)
        for size in range(1, most + 1):
            _offer(rules, set_of(rank, size), last, options)
    fives, tens, kings = _suits(hand, FIVE), _suits(hand, TEN), _suits(hand, KING)
    if fives and tens and kings and count(fives | tens | kings) > 1:
        _offer(rules, five_ten_king(False), last, options)
    if fives & tens & kings:
        _offer(rules, five_ten_king(True), last, options)


@inline_jit
def _offer(rules: HubeiRules, play: int, last: int, options: Options) -> None:
    options.plays[options.number] = play
    options.number += beats(rules, play, last)


@inline_jit
def _suits(hand: Cards, rank: int) -> int:
    return (hand.one | hand.two) >> 4 * rank & 0b1111


@lean_jit
def lay_down(hand: Cards, play: int, laid: Cards) -> None:
    """Move the cards of `play` from `hand` to `laid`. A suited 5-10-K is broken up last."""
    laid.one = laid.two = 0
    if kind_of(play) != Play.FIVE_TEN_KING:
        for _ in range(size_of(play)):
            _move(hand, rank_of(play), _spare_suit(hand, rank_of(play)), laid)
        return
    fives, tens, kings = _suits(hand, FIVE), _suits(hand, TEN), _suits(hand, KING)
    five = ten = king = lowest(fives & tens & kings)
    if not rank_of(play):
        five, ten, king = _spare_suit(hand, FIVE), _spare_suit(hand, TEN), _spare_suit(hand, KING)
    if not rank_of(play) and five == ten == king:
        other = 0b1111 ^ 1 << five
        if fives & other:
            five = lowest(fives & other)
        elif tens & other:
            ten = lowest(tens & other)
        else:
            king = lowest(kings & other)
    _move(hand, FIVE, five, laid)
    _move(hand, TEN, ten, laid)
    _move(hand, KING, king, laid)


@inline_jit
def _spare_suit(hand: Cards, rank: int) -> int:
    suits = _suits(hand, rank)
    spare = suits & ~(_suits(hand, FIVE) & _suits(hand, TEN) & _suits(hand, KING))
    return lowest(spare if spare else suits)


@inline_jit
def _move(hand: Cards, rank: int, suit: int, laid: Cards) -> None:
    card = 1 << 4 * rank + suit
    if hand.one & card:
        hand.one ^= card
        laid.one |= card
    else:
        hand.two ^= card
        laid.two |= card
