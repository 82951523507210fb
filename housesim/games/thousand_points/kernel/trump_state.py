"""The state and the cards of one deal of the trump game, with public information kept apart from hidden cards.

A card is four times its rank plus its suit. A hand, like any set of cards, has one bit for each card.
"""

from typing import Annotated

from housesim.cards.deck import CARD_NAMES, DECK_SIZE, RANKS
from housesim.core.bits import count
from housesim.core.jit import inline_jit
from housesim.core.structs import Struct
from housesim.games.thousand_points.constants import PLAYERS
from housesim.games.thousand_points.kernel.match import BySeat, ScoreLine

TRICKS = 12
KITTY = 4
NO_CARD = -1
_MAX_CALLS = 96

DECK = (1 << DECK_SIZE) - 1
TWO_OF_DIAMONDS = CARD_NAMES.index("2d")
ACE, KING = RANKS.index("A"), RANKS.index("K")

_FIVES, _TENS, _KINGS = (0b1111 << 4 * RANKS.index(rank) for rank in "5TK")
_CLUBS = DECK // 0b1111

POINT_CARDS = _FIVES | _TENS | _KINGS


class TrumpRules(Struct):
    """The rule options of the trump game, as the kernel reads them."""

    sides: int
    min_bid: int
    max_bid: int
    bid_step: int
    pass_is_final: int
    lowest_diamond_opens: int
    first_player_moves: int
    opener_must_bid: int
    max_doubling: int


class TrumpPublicState(Struct):
    """What every player knows during a deal of the trump game."""

    king: int
    """The card points that a king counts."""
    sides: int
    declarer: int
    bid: int
    trumps: int
    called: int
    """The card whose holder is the declarer's partner, or NO_CARD."""
    doubling: int
    doubler: int
    known_partners: int
    """The seats known to be on the declarer's side, the declarer included."""
    known_defenders: int
    played: int
    voids: BySeat
    """The cards of each suit that a seat has failed to follow."""
    in_trick: int
    """How many cards the current trick has. The next fields are its suit, best card, winner and card points."""
    led: int
    best: int
    winner: int
    at_stake: int


class TrumpDeal(Struct):
    """The whole state and record of one deal of the trump game, hidden cards included."""

    line: ScoreLine
    public: TrumpPublicState
    dealt: BySeat
    hands: BySeat
    kitty: int
    put_down: int
    side: int
    """The seats on the declarer's side, one bit each."""
    calls: int
    callers: Annotated[list[int], _MAX_CALLS]
    bids: Annotated[list[int], _MAX_CALLS]
    """The bid at each call of the auction, with 0 for a pass."""
    cards: Annotated[list[list[int]], TRICKS, PLAYERS]
    winners: Annotated[list[int], TRICKS]
    trick_points: Annotated[list[int], TRICKS]
    points: int
    result: int


@inline_jit
def suit_of(card: int) -> int:
    """A card's suit, from 0 for clubs to 3 for spades."""
    return card & 3


@inline_jit
def rank_of(card: int) -> int:
    """A card's rank, from 0 for the two to 12 for the ace."""
    return card >> 2


@inline_jit
def whole_suit(suit: int) -> int:
    """The set of all thirteen cards of a suit."""
    return _CLUBS << suit


@inline_jit
def above(card: int) -> int:
    """The set of higher cards in a card's suit."""
    return whole_suit(suit_of(card)) >> (card + 1) << (card + 1)


@inline_jit
def points_in(cards: int, king: int) -> int:
    """The card points in a set of cards, where a king counts `king`."""
    return 5 * count(cards & _FIVES) + 10 * count(cards & _TENS) + king * count(cards & _KINGS)


@inline_jit
def beats(card: int, best: int, trumps: int) -> bool:
    """Whether a card beats the `best` card of the trick so far."""
    return card > best if suit_of(card) == suit_of(best) else suit_of(card) == trumps


@inline_jit
def legal_cards(public: TrumpPublicState, hand: int) -> int:
    """The cards in a hand that may be played now. A player must follow suit if they can."""
    following = hand & whole_suit(public.led) if public.in_trick else 0
    return following if following else hand
