"""What happens in a recorded poker hand, as the readers hand it to the kernel: one integer for each event.

From the lowest bits up, an event holds its kind, its player, and an amount or some cards.
"""

from collections.abc import Sequence
from enum import IntEnum

PLAYER_SHIFT = 4
VALUE_SHIFT = 8
FIELD_MASK = 15
CARD_BITS = 6
CARD_MASK = (1 << CARD_BITS) - 1
CARD_OFFSET = 2
"""Added to a card, so that an unknown one (-1) is 1, and 0 ends the list."""
MAX_CARDS_IN_EVENT = 9


class Event(IntEnum):
    """The kinds of event in a recorded poker hand: the players' actions, and the dealing and showing of cards."""

    FOLD = 0
    CALL = 1
    """Or check, for whatever is due."""
    CALL_FOR = 2
    """For the chips stated. None is a check."""
    RAISE_TO = 3
    RAISE_BY = 4
    """A bet or raise, by the chips that it adds."""
    BRING_IN = 5
    DISCARD = 6
    MUCK = 7
    BOARD = 8
    OTHER_BOARD = 9
    """A further board: the cards that stand in place of the first one's last."""
    DEAL = 10
    DEAL_UNSEEN = 11
    """Every card that the record leaves out, of the street that is given by its number."""
    SHOW = 12
    HOLDS = 13
    """Cards that the record has named before."""


def event_of(kind: int, player: int = 0, value: int = 0) -> int:
    """Pack an event's kind, player and value into one integer."""
    return value << VALUE_SHIFT | player << PLAYER_SHIFT | kind


def parts_of(event: int) -> tuple[Event, int, int]:
    """Unpack an event into its kind, its player and its value."""
    return Event(event & FIELD_MASK), event >> PLAYER_SHIFT & FIELD_MASK, event >> VALUE_SHIFT


def packed(cards: Sequence[int]) -> int:
    """Pack a list of cards into an event's value."""
    value = 0
    for card in reversed(cards):
        value = value << CARD_BITS | card + CARD_OFFSET
    return value


def unpacked(value: int) -> list[int]:
    """Unpack an event's value into its list of cards."""
    return [(value >> place & CARD_MASK) - CARD_OFFSET for place in range(0, value.bit_length(), CARD_BITS)]
