"""A shoe of one to eight decks, dealt inside a kernel.

A shuffle goes only as far as the cards are needed. Each card is an unbiased pick among the shoe's places, made again if
that place has been picked. A game plays a round straight from `order`, and plays it again if `end_round` says that it
read past the cards picked so far. That is rare, and much quicker than a test at every card.
"""

from typing import Annotated

import numpy as np

from housesim.cards.deck import DECK_SIZE, MAX_DECKS
from housesim.cards.sets import Numbers
from housesim.core.jit import inline_jit
from housesim.core.streams import (
    Generator,
    Purpose,
    State,
    keep_state,
    new_state_from,
    next_word,
    open_generator,
    state_of,
)
from housesim.core.structs import Struct, new

_MAX_CARDS_IN_A_ROUND = 1000
_PICK_BITS = 16
_PICK_MASK = (1 << _PICK_BITS) - 1


class Shoe(Struct):
    """The cards as far as they are shuffled, and when the next shuffle is due. Rounds are numbered from 1."""

    cards: int
    cut: int
    """A round starts only while fewer cards than this are dealt. Zero shuffles before every round."""
    burned: int
    surplus: int
    """How many of a pick's values are refused, so that every place has as many as another."""
    dealt: int
    """Where this round starts in `order`."""
    picked: int
    empty_at: int
    """The count of picked cards at which there is none left."""
    this_round: int
    first_round: int
    """The first that was dealt since the shuffle."""
    shuffle: int
    shuffles: Generator
    picks: Generator
    """Started again at each shuffle, so that a shoe's order does not depend on how the earlier ones were played."""
    order: Annotated[Numbers, np.uint8, MAX_DECKS * DECK_SIZE + _MAX_CARDS_IN_A_ROUND]
    picked_in: Annotated[list[int], MAX_DECKS * DECK_SIZE]
    """For each place, the number of the last shuffle that picked it. The copies of a card have places side by side."""


def open_shoe(seed: int, chunk: int, decks: int, cut: int, burned: int) -> Shoe:
    """The shoe of one chunk of a run. Its first round shuffles it."""
    cards, shuffles = decks * DECK_SIZE, open_generator(seed, chunk, Purpose.CARDS)
    surplus = (_PICK_MASK + 1) % cards
    return new(Shoe, cards=cards, cut=cut, burned=burned * bool(cut), surplus=surplus, dealt=cut, shuffles=shuffles)


@inline_jit
def start_round(shoe: Shoe, likely_cards: int) -> None:
    """Shuffle and burn, if the cut card has come out. `likely_cards` affects only the speed."""
    shoe.this_round += 1
    if shoe.dealt >= shoe.cut:
        shoe.shuffle += 1
        shoe.first_round, shoe.dealt, shoe.picked, shoe.empty_at = shoe.this_round, shoe.burned, 0, shoe.cards
        _pick(shoe, new_state_from(shoe.shuffles), min(shoe.cut + likely_cards, shoe.cards))


@inline_jit
def end_round(shoe: Shoe, end: int) -> bool:
    """Discard the cards before `end`. If some were not picked yet, pick more and return False: play the round again."""
    if end <= shoe.picked:
        shoe.dealt = end
        return True
    if shoe.picked == shoe.empty_at:
        _bring_back_the_discards(shoe)
    _pick(shoe, state_of(shoe.picks), shoe.picked + 1)
    return False


@inline_jit
def _pick(shoe: Shoe, state: State, at_least: int) -> None:
    """Pick cards until `order` has at least so many. Each random word makes four picks."""
    picked, cards, surplus, shuffle = shoe.picked, shoe.cards, shoe.surplus, shoe.shuffle
    while picked < at_least:
        word, state = next_word(state)
        for part in range(64 // _PICK_BITS):
            pick = int(np.int64(word) >> part * _PICK_BITS) & _PICK_MASK
            place, remainder = pick * cards >> _PICK_BITS, pick * cards & _PICK_MASK
            if remainder >= surplus and shoe.picked_in[place] != shuffle:
                shoe.order[picked], shoe.picked_in[place] = pick * DECK_SIZE >> _PICK_BITS, shuffle
                picked += 1
    shoe.picked = picked
    keep_state(shoe.picks, state)


@inline_jit
def _bring_back_the_discards(shoe: Shoe) -> None:
    """Finish a round that has emptied the shoe, which then counts as a shoe by itself and is followed by a shuffle."""
    # If every card is on the table, which only an absurd strategy can bring about, new decks keep the round going.
    on_table = (shoe.picked - shoe.dealt) % shoe.cards
    shoe.shuffle += 1
    for index in range(shoe.picked - on_table, shoe.picked):
        place = int(shoe.order[index]) * (shoe.cards // DECK_SIZE)
        while shoe.picked_in[place] == shoe.shuffle:
            place += 1
        shoe.picked_in[place] = shoe.shuffle
    shoe.first_round, shoe.empty_at = shoe.this_round, shoe.picked + shoe.cards - on_table
