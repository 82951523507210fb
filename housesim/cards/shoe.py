"""A shoe of one to eight decks, dealt inside a kernel.

No array is shuffled. Each card is an unbiased pick among the shoe's places, made again if that place has been dealt.
"""

from typing import Annotated

from housesim.cards.deck import DECK_SIZE, MAX_DECKS
from housesim.core.jit import inline_jit
from housesim.core.streams import Generator, Purpose, below, open_generator, spawn
from housesim.core.structs import Struct, new


class Shoe(Struct):
    """The cards that have been dealt, and when the next shuffle is due. Rounds are numbered from 1."""

    cards: int
    cut: int
    """A round starts only while fewer cards than this are dealt. Zero shuffles before every round."""
    burned: int
    dealt: int
    empty_at: int
    """The count of dealt cards at which there is none left."""
    this_round: int
    first_round: int
    """The first that was dealt since the shuffle."""
    dealt_in: Annotated[list[int], MAX_DECKS * DECK_SIZE]
    """For each place, the round that last took its card."""
    shuffles: Generator
    picks: Generator
    """Started again at each shuffle, so that a shoe's order does not depend on how the earlier ones were played."""


def open_shoe(seed: int, chunk: int, decks: int, cut: int, burned: int) -> Shoe:
    """The shoe of one chunk of a run. Its first round shuffles it."""
    shuffles = open_generator(seed, chunk, Purpose.CARDS)
    return new(Shoe, cards=decks * DECK_SIZE, cut=cut, burned=burned * bool(cut), dealt=cut, shuffles=shuffles)


@inline_jit
def start_round(shoe: Shoe) -> None:
    """Shuffle and burn, if the cut card has come out."""
    shoe.this_round += 1
    if shoe.dealt >= shoe.cut:
        spawn(shoe.shuffles, shoe.picks)
        shoe.first_round, shoe.dealt, shoe.empty_at = shoe.this_round, 0, shoe.cards
        for _ in range(shoe.burned):
            draw(shoe)


@inline_jit
def draw(shoe: Shoe) -> int:
    """The next card."""
    if shoe.dealt == shoe.empty_at:
        _bring_back_the_discards(shoe)
    shoe.dealt += 1
    while True:
        place = below(shoe.picks, shoe.cards)
        if shoe.dealt_in[place] < shoe.first_round:
            shoe.dealt_in[place] = shoe.this_round
            return place % DECK_SIZE


@inline_jit
def _bring_back_the_discards(shoe: Shoe) -> None:
    """Finish a round that has emptied the shoe, which then counts as a shoe by itself and is followed by a shuffle."""
    discards = 0
    for place in range(shoe.cards):
        discards += shoe.dealt_in[place] < shoe.this_round
    if not discards:
        # Every card is on the table, which only an absurd strategy can bring about. New decks keep the round going.
        for place in range(shoe.cards):
            shoe.dealt_in[place] = 0
    shoe.first_round = shoe.this_round
    shoe.empty_at += discards or shoe.cards
