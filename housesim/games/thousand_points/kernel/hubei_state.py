"""The state of one deal of the Hubei form, and its plays: which a hand holds, and which beats which.

A play is one integer that packs its kind, its size and its rank, so the higher of two plays of one kind wins.
The rank of a 5-10-K is 1 if it is suited, and otherwise 0.
"""

from typing import Annotated

from housesim.core.bits import count, lowest
from housesim.core.jit import inline_jit, lean_jit
from housesim.core.structs import Struct
from housesim.games.thousand_points.constants import PLAYERS, Play
from housesim.games.thousand_points.kernel.match import MAX_CARDS, BySeat, ScoreLine

ORDER = "3456789TJQKA2"
"""The ranks from lowest to highest. The jokers rank above them."""
BLACK_JOKER, RED_JOKER = len(ORDER), len(ORDER) + 1
RANK_COUNT = len(ORDER) + 2
LARGEST_BOMB = 8

FIRST_OUT_LEADS, RANDOM_LEAD, LEAD_IN_TURN = range(3)
TO_THE_OTHER_SIDE, TO_THEIR_OWN_SIDE, TO_THE_FIRST_OUT = range(3)

# Each play may be followed by three passes.
_MAX_TURNS = PLAYERS * MAX_CARDS
_MAX_OPTIONS = 64

FIVE, TEN, KING = (ORDER.index(rank) for rank in "5TK")
PASS = 0
KIND_SHIFT = 8

_FIVE_TEN_KING, _BOMB = int(Play.FIVE_TEN_KING), int(Play.BOMB)


class Cards(Struct):
    """A set of cards from two decks, with one integer for each deck.

    A card's bit is four times its rank, from the three up, plus its suit.
    """

    one: int
    two: int


class HubeiRules(Struct):
    """The rule options of the Hubei form, as the kernel reads them."""

    first_lead: int
    jokers_are_equal: int
    five_ten_king_beats_sets: int
    bomb_beats_five_ten_king: int
    pass_is_final: int
    partner_inherits_lead: int
    ends_when_a_side_is_out: int
    points_left: int
    losses: Annotated[list[int], 3]
    """The points that the other side loses, by whether the first player's partner goes out second, third or last."""
    big_sweep: int
    small_sweep: int
    small_sweep_under: int
    losses_are_paid: int


class HubeiPublicState(Struct):
    """What every player knows during a Hubei deal."""

    king: int
    """The card points that a king counts."""
    cards_left: BySeat
    unplayed: Annotated[list[int], RANK_COUNT]
    """How many cards of each rank have not been played."""
    last: int
    """The play to beat; 0 for a lead."""
    winner: int
    at_stake: int
    """The card points in the current trick, which `winner` is winning."""


class Options(Struct):
    """The legal plays at one turn, which are the first `number` of `plays`."""

    number: int
    plays: Annotated[list[int], _MAX_OPTIONS]


class Turn(Struct):
    """One play or pass in a Hubei deal."""

    trick: int
    seat: int
    play: int
    cards: Cards


class HubeiDeal(Struct):
    """The whole state and record of one Hubei deal, hidden cards included."""

    line: ScoreLine
    public: HubeiPublicState
    options: Options
    dealt: Annotated[list[Cards], PLAYERS]
    hands: Annotated[list[Cards], PLAYERS]
    turn_count: int
    turns: Annotated[list[Turn], _MAX_TURNS]
    tricks: int
    winners: Annotated[list[int], MAX_CARDS]
    trick_points: Annotated[list[int], MAX_CARDS]
    gone_out: int
    order: BySeat
    """The seats as they went out."""
    result: int
    points_left: Annotated[list[int], 2]
    """What each side got from the cards left in hand. The side of seats 0 and 2 is first, as in the next three."""
    points: Annotated[list[int], 2]
    sweeps: Annotated[list[int], 2]
    scores: Annotated[list[int], 2]


@inline_jit
def set_of(rank: int, size: int) -> int:
    """The play of `size` cards of one rank: a single, a pair, three of a kind, or from four cards a bomb."""
    return (size if size <= Play.TRIPLE else _BOMB) << KIND_SHIFT | size << 4 | rank


@inline_jit
def five_ten_king(is_suited: bool) -> int:
    """The play of a five, a ten and a king, suited or not."""
    return _FIVE_TEN_KING << KIND_SHIFT | 3 << 4 | is_suited


@inline_jit
def kind_of(play: int) -> int:
    """The kind of a play, as the number of a Play."""
    return play >> KIND_SHIFT


@inline_jit
def size_of(play: int) -> int:
    """The number of cards in a play."""
    return play >> 4 & 0b1111


@inline_jit
def rank_of(play: int) -> int:
    """The rank of a play."""
    return play & 0b1111


@inline_jit
def held(cards: Cards, rank: int) -> int:
    """How many cards of one rank a set of cards holds."""
    return count((cards.one >> 4 * rank & 0b1111) << 4 | cards.two >> 4 * rank & 0b1111)


@inline_jit
def points_in(cards: Cards, king: int) -> int:
    """The card points in a set of cards, where a king counts `king`."""
    return 5 * held(cards, FIVE) + 10 * held(cards, TEN) + king * held(cards, KING)


@inline_jit
def points_of(play: int, king: int) -> int:
    """The card points in a play, where a king counts `king`."""
    if kind_of(play) == Play.FIVE_TEN_KING:
        return 5 + 10 + king
    rank = rank_of(play)
    return size_of(play) * (5 * (rank == FIVE) + 10 * (rank == TEN) + king * (rank == KING))


@inline_jit
def beats(rules: HubeiRules, play: int, last: int) -> bool:
    """Whether a play beats the `last` play. Any play may lead, which is when `last` is PASS."""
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
    """Fill `options` with every play in `hand` that beats `last`."""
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
