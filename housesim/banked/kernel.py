"""The compiled loops that count and simulate any house game. The rules come in as arrays, so none depends on a game.

Each loop does one step for many hands, so that the compiler can work on several hands in one instruction.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from housesim.banked.conditions import showdown_number
from housesim.banked.line_tables import CardTables, LineBits, suit_bits
from housesim.banked.situation_keys import KeyDigit
from housesim.cards.dealing import Cards
from housesim.cards.sets import BINOMIALS, SET_OF_CARD, CardSets
from housesim.cards.strengths import rank_number, strength_of
from housesim.core.bits import lowest
from housesim.core.jit import inline_jit, jit
from housesim.core.streams import CHANCE_BITS, Stream, load_state, next_word, save_state

Keys = NDArray[np.int64]
Indexes = NDArray[np.int32]
Showdowns = NDArray[np.uint8]

NOT_DEALT = -1
"""In place of a key or of its number, for a hand that holds a card which is elsewhere. Also an empty hash slot."""

_HASH_MULTIPLIER = np.uint64(0x9E37_79B9_7F4A_7C15)
_rank_number, _strength_of, _suit_bits = inline_jit(rank_number), inline_jit(strength_of), inline_jit(suit_bits)
_showdown_number = inline_jit(showdown_number)


@jit
def card_sets(cards: Cards, rows: NDArray[np.intp]) -> CardSets:
    """The set that these rows of `cards[row, deal]` make in each deal."""
    sets = np.zeros(cards.shape[1], np.int64)
    for row in rows:
        for deal in range(len(sets)):
            sets[deal] |= SET_OF_CARD[cards[row, deal]]
    return sets


@jit
def add_combination_numbers(numbers: Indexes, cards: Cards, rows: NDArray[np.intp]) -> None:
    """Add to `numbers` the index, among all hands of its size, of the hand in these rows of `cards[row, deal]`."""
    for row in rows:
        lower = np.zeros(len(numbers), np.uint8)
        for other in rows:
            for deal in range(len(numbers)):
                lower[deal] += cards[other, deal] < cards[row, deal]
        for deal in range(len(numbers)):
            numbers[deal] += BINOMIALS[lower[deal] + 1, cards[row, deal]]


@jit
def show_down(
    hands: Indexes, strengths: NDArray[np.int16], dealers: NDArray[np.int16], qualifier: int, by_showdown: Keys
) -> tuple[Showdowns, Keys]:
    """Compare each hand with the dealer's. Returns the showdowns, and the key `by_showdown[hand, showdown]` of each."""
    showdowns, keys = np.empty(len(hands), np.uint8), np.empty(len(hands), np.int64)
    for deal in range(len(hands)):
        showdowns[deal] = _showdown_number(strengths[hands[deal]], dealers[deal], qualifier)
        keys[deal] = by_showdown[hands[deal], showdowns[deal]]
    return showdowns, keys


@jit
def rule_out_lines(bits: LineBits, sets: CardSets, fixed_cards: int, showdowns: Showdowns, tables: CardTables) -> None:
    """Clear the bit of each line that a deal's cards fail. Its cards are `sets[deal]` and those of `fixed_cards`.

    A set that shares a card with `fixed_cards` is no deal, and is left alone.
    """
    for deal in range(len(bits)):
        if sets[deal] & fixed_cards == 0:
            cards = sets[deal] | fixed_cards
            holding = bits[deal]
            if tables.tests_ranks:
                number = _rank_number(cards, tables.index)
                holding &= tables.by_ranks[number]
                if holding & tables.hand_lines:
                    holding &= tables.by_strength[_strength_of(cards, number, tables.strengths)]
            if holding & tables.suit_lines:
                holding &= _suit_bits(cards, tables.suits)
            bits[deal] &= holding | tables.ignored_lines[showdowns[deal]]


@jit
def add_digit(keys: Keys, bits: LineBits, digit: KeyDigit) -> None:
    """Add to each deal's situation key the digit that says which of one bet's lines is paid."""
    for deal in range(len(keys)):
        holding = bits[deal] | digit.end
        keys[deal] += digit.by_lines[lowest(holding), lowest(holding & digit.paying)]


@jit
def lines_of_both_sides(own: LineBits, others: LineBits, showdowns: Showdowns) -> LineBits:
    """For one hand against many others, the lines that neither `own[showdown]` nor `others[hand, showdown]` fails."""
    bits = np.empty(len(showdowns), np.int64)
    for deal in range(len(bits)):
        bits[deal] = own[showdowns[deal]] & others[deal, showdowns[deal]]
    return bits


@jit
def index_keys(
    keys: Keys, sets: CardSets, fixed_cards: int, slots: Indexes, known_keys: Keys, count: int
) -> tuple[Indexes, int]:
    """Each key's index in `known_keys`, whose first `count` are filled; and the count once new keys are added.

    `slots` is the hash table of those keys, and its size is a power of two. If there is no room the count is negative.
    Given `sets`, a deal whose set has a card of `fixed_cards` is NOT_DEALT.
    """
    numbers, mask = np.empty(len(keys), np.int32), len(slots) - 1
    for deal in range(len(keys)):
        if len(sets) and sets[deal] & fixed_cards:
            numbers[deal] = NOT_DEALT
            continue
        slot = np.int64(np.uint64(keys[deal]) * _HASH_MULTIPLIER >> np.uint64(40)) & mask
        while slots[slot] != NOT_DEALT and known_keys[slots[slot]] != keys[deal]:
            slot = (slot + 1) & mask
        if slots[slot] == NOT_DEALT:
            if count == len(known_keys):
                return numbers, -1
            slots[slot], known_keys[count] = count, keys[deal]
            count += 1
        numbers[deal] = slots[slot]
    return numbers, count


@jit
def count_by_row(numbers: Indexes, rows: Indexes, counts: NDArray[np.int64]) -> None:
    """Add one to `counts[row, number]` for each deal, under each of its `rows[:, deal]`."""
    for each in rows:
        for deal in range(len(numbers)):
            if numbers[deal] != NOT_DEALT:
                counts[each[deal], numbers[deal]] += 1


@jit
def find_outcomes(
    situations: Indexes, paths: NDArray[Any], by_path: NDArray[np.uint16], outcomes: NDArray[Any]
) -> None:
    """Fill `outcomes` from `by_path[situation, path]`."""
    for deal in range(len(outcomes)):
        outcomes[deal] = by_path[situations[deal], paths[deal]]


@jit
def fold_by_mistake(
    stream: Stream, fold_threshold: np.uint64, folded: NDArray[np.uint16], outcomes: NDArray[Any]
) -> None:
    """Turn an outcome into `folded[outcome]` where a random number of CHANCE_BITS is under `fold_threshold`."""
    state = load_state(stream)
    for deal in range(len(outcomes)):
        word, state = next_word(state)
        if word >> np.uint64(64 - CHANCE_BITS) < fold_threshold:
            outcomes[deal] = folded[outcomes[deal]]
    save_state(stream, state)


@jit
def count_outcomes(outcomes: NDArray[Any], counts: NDArray[np.int64]) -> None:
    """Add each of `outcomes[seat, deal]` to `counts[seat, outcome]`."""
    for seat in range(len(outcomes)):
        for deal in range(outcomes.shape[1]):
            counts[seat, outcomes[seat, deal]] += 1


@jit
def count_outcomes_by_lane(outcomes: NDArray[Any], counts: NDArray[np.int64]) -> None:
    """Add each of `outcomes[seat, deal, lane]` to `counts[lane, seat, outcome]`."""
    for seat in range(len(outcomes)):
        for deal in range(outcomes.shape[1]):
            for lane in range(outcomes.shape[2]):
                counts[lane, seat, outcomes[seat, deal, lane]] += 1
