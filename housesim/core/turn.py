"""What a user's function is shown when it plays a seat."""

from dataclasses import dataclass
from decimal import Decimal


@dataclass(frozen=True)
class Turn:
    """All that a poker player can see on a turn. Cards are written as `Ah`, and seats numbered from 1.

    To a bet the function answers "fold", "check", "call", "bring-in" or `("raise", total)`. In a draw it answers with
    the cards to discard. With None, the seat's style decides.
    """

    variant: str
    street: int
    """From 0, the first betting round."""
    is_draw: bool
    seat: int
    cards: tuple[str, ...]
    board: tuple[str, ...]
    pot: Decimal
    """This round's bets included."""
    to_call: Decimal
    must_bring_in: bool
    min_raise_to: Decimal | None
    """None where the player may not raise."""
    max_raise_to: Decimal | None
    stacks: dict[int, Decimal]
    """By seat, for the players still in the hand, from the button's left; as are the next three."""
    bets: dict[int, Decimal]
    up_cards: dict[int, tuple[str, ...]]
    drew: dict[int, int]
