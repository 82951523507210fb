"""Cards of the trump game. A card is four times its rank plus its suit, and a hand has a bit for each."""

from housesim.cards.deck import CARD_NAMES, DECK_SIZE, RANKS
from housesim.core.bits import count
from housesim.core.jit import inline_jit
from housesim.games.thousand_points.kernel.trump_state import Shown

DECK = (1 << DECK_SIZE) - 1
TWO_OF_DIAMONDS = CARD_NAMES.index("2d")
ACE, KING = RANKS.index("A"), RANKS.index("K")

_FIVES, _TENS, _KINGS = (0b1111 << 4 * RANKS.index(rank) for rank in "5TK")
_CLUBS = DECK // 0b1111

POINT_CARDS = _FIVES | _TENS | _KINGS


@inline_jit
def suit_of(card: int) -> int:
    return card & 3


@inline_jit
def rank_of(card: int) -> int:
    return card >> 2


@inline_jit
def whole_suit(suit: int) -> int:
    return _CLUBS << suit


@inline_jit
def above(card: int) -> int:
    """The higher cards of its suit."""
    return whole_suit(suit_of(card)) >> (card + 1) << (card + 1)


@inline_jit
def points_in(cards: int, king: int) -> int:
    return 5 * count(cards & _FIVES) + 10 * count(cards & _TENS) + king * count(cards & _KINGS)


@inline_jit
def beats(card: int, best: int, trumps: int) -> bool:
    return card > best if suit_of(card) == suit_of(best) else suit_of(card) == trumps


@inline_jit
def simulator(shown: Shown, hand: int) -> int:
    following = hand & whole_suit(shown.led) if shown.in_trick else 0
    return following if following else hand
