"""Deals real cards and plays them, at compiled speed.

The dealer takes the first three cards of each shuffled deck, and each seat the next three. So a seat's cards are
the same whoever sits after it and however anyone plays, which lets two tables be compared on the same cards.
"""

from collections.abc import Sequence
from typing import NamedTuple, TypeVar

import numpy as np
from numpy.typing import NDArray

from housesim.banked.table import DealtHands
from housesim.core.dealing import CARDS_PER_STREAM, Cards, deal
from housesim.core.jit import inline_jit, jit
from housesim.core.streams import Purpose, Stream, load_state, next_word, open_streams, save_state
from housesim.games.three_card_poker.hands import HAND_SIZE, all_hands
from housesim.games.three_card_poker.outcomes import FOLDED, OUTCOMES_PER_RUN, Scheme, showdown_of
from housesim.games.three_card_poker.six_cards import (
    Colors,
    SixCardHand,
    SixCardTables,
    colors_of,
    six_card_hand_of,
    six_card_tables,
)
from housesim.games.three_card_poker.strategy import Player, Plays

HandNumbers = NDArray[np.uint16]
Strengths = NDArray[np.uint16]
Outcomes = NDArray[np.uint8]
Value = TypeVar("Value", bound=np.generic)

_CHANCE_BITS = 63
_STRENGTH_BITS = 16

_showdown_of = jit(showdown_of)
_six_card_hand_of = inline_jit(six_card_hand_of)
_colors_of = inline_jit(colors_of)


class Lookups(NamedTuple):
    """A table's rules as arrays, so that one compiled kernel serves every config."""

    strength: Strengths
    qualifier: np.uint16
    seats: NDArray[np.uint32]
    """`[seat, hand]`: its strength and, above that, the fold or else the outcome to add the showdown to."""
    mistake_below: NDArray[np.uint64]


def lookups_for(players: Sequence[Player], qualifier: int, scheme: Scheme) -> Lookups:
    hands = all_hands()
    first = scheme.run_of_hand * OUTCOMES_PER_RUN
    # A seat that sees a card is folded afterwards, by that card.
    plays = [True if player.sees_a_card else player.plays for player in players]
    outcomes = np.array([np.where(each, first, first + FOLDED) for each in plays], np.int64)
    return Lookups(
        hands.strength,
        np.uint16(qualifier),
        (outcomes << _STRENGTH_BITS | hands.strength).astype(np.uint32),
        np.array([int(player.mistaken_folds * 2**_CHANCE_BITS) for player in players], np.uint64),
    )


class ThreeCardDealer:
    def __init__(self, lookups: Lookups, players: Sequence[Player], scheme: Scheme, seed: int, chunk: int) -> None:
        self._seeing = {seat: player.plays for seat, player in enumerate(players) if player.sees_a_card}
        self._side_offsets = _side_offsets(scheme) if scheme.side_results > 1 else None
        self._lookups = lookups
        self._seats = len(lookups.seats)
        streams = -(-(self._seats + 1) * HAND_SIZE // CARDS_PER_STREAM)
        self._card_streams = open_streams(seed, chunk, Purpose.CARDS, streams)
        self._choice_streams = open_streams(seed, chunk, Purpose.CHOICES, self._seats)

    def deal(self, hands: int) -> DealtHands:
        cards = np.empty((len(self._card_streams) * CARDS_PER_STREAM, hands), np.uint8)
        outcomes = np.empty((self._seats, hands), np.uint8)
        _deal_and_play(self._card_streams, self._choice_streams, self._lookups, cards, outcomes)
        for seat, plays in self._seeing.items():
            _fold_on_sight(cards, seat, plays, outcomes[seat])
        if self._side_offsets is None:
            return DealtHands(cards, outcomes)
        return DealtHands(cards, _with_side_results(cards, outcomes, six_card_tables(), self._side_offsets))


def _side_offsets(scheme: Scheme) -> NDArray[np.uint16]:
    """`[six-card hand, colors]`: where the outcomes with that side result start."""
    six_cards, colors = np.indices((len(SixCardHand), len(Colors)))
    results = scheme.side_result(six_cards * scheme.six_cards, colors * scheme.colors)
    return np.asarray(results * scheme.runs * OUTCOMES_PER_RUN, np.uint16)


@jit
def _deal_and_play(
    card_streams: Stream, choice_streams: Stream, lookups: Lookups, cards: Cards, outcomes: Outcomes
) -> None:
    deal(card_streams, cards)
    dealer_strengths = _look_up(lookups.strength, _hand_numbers(cards[0], cards[1], cards[2]))
    for seat in range(len(outcomes)):
        first = (seat + 1) * HAND_SIZE
        hands = _hand_numbers(cards[first], cards[first + 1], cards[first + 2])
        _show_down(_look_up(lookups.seats[seat], hands), dealer_strengths, lookups.qualifier, outcomes[seat])
        if lookups.mistake_below[seat]:
            _fold_by_mistake(choice_streams[seat], lookups.mistake_below[seat], outcomes[seat])


@jit
def _hand_numbers(first: Cards, second: Cards, third: Cards) -> HandNumbers:
    numbers = np.empty(len(first), np.uint16)
    for hand in range(len(numbers)):
        a, b, c = first[hand], second[hand], third[hand]
        middle = max(min(a, b), min(max(a, b), c))
        numbers[hand] = min(a, b, c) + _pairs_below(middle) + _triples_below(max(a, b, c))
    return numbers


@inline_jit
def _pairs_below(card: np.uint8) -> np.uint16:
    """This and the next are the terms of `number_of_sorted`, kept in 16 bits so that 16 hands fit one instruction."""
    return np.uint16(np.uint16(card * (card - 1)) >> 1)


@inline_jit
def _triples_below(card: np.uint8) -> np.uint16:
    return np.uint16(_pairs_below(card) * (card - 2)) // np.uint16(3)


@jit
def _look_up(by_hand_number: NDArray[Value], hands: HandNumbers) -> NDArray[Value]:
    """A loop of its own, so that the arithmetic around it can be done on many hands at once."""
    values = np.empty(len(hands), by_hand_number.dtype)
    for hand in range(len(hands)):
        values[hand] = by_hand_number[hands[hand]]
    return values


@jit
def _show_down(held: NDArray[np.uint32], dealer_strengths: Strengths, qualifier: np.uint16, outcomes: Outcomes) -> None:
    for hand in range(len(outcomes)):
        first_outcome = np.uint8(held[hand] >> _STRENGTH_BITS)
        showdown = _showdown_of(np.uint16(held[hand]), dealer_strengths[hand], qualifier)
        outcomes[hand] = first_outcome + showdown * (first_outcome % OUTCOMES_PER_RUN != FOLDED)


@jit
def _fold_by_mistake(stream: Stream, mistake_below: np.uint64, outcomes: Outcomes) -> None:
    state = load_state(stream)
    for hand in range(len(outcomes)):
        word, state = next_word(state)
        if word >> np.uint64(64 - _CHANCE_BITS) < mistake_below:
            outcomes[hand] += FOLDED - outcomes[hand] % OUTCOMES_PER_RUN
    save_state(stream, state)


@jit
def _fold_on_sight(cards: Cards, seat: int, plays: Plays, outcomes: Outcomes) -> None:
    """The card that is seen is the dealer's first."""
    first = (seat + 1) * HAND_SIZE
    hands = _hand_numbers(cards[first], cards[first + 1], cards[first + 2])
    for hand in range(len(outcomes)):
        folds = not plays[hands[hand], cards[0, hand]]
        outcomes[hand] += (FOLDED - outcomes[hand] % OUTCOMES_PER_RUN) * folds


@jit
def _with_side_results(
    cards: Cards, outcomes: Outcomes, tables: SixCardTables, offsets: NDArray[np.uint16]
) -> NDArray[np.uint16]:
    whole = np.empty(outcomes.shape, np.uint16)
    dealers = _hand_numbers(cards[0], cards[1], cards[2])
    for seat in range(len(outcomes)):
        first = (seat + 1) * HAND_SIZE
        hands = _hand_numbers(cards[first], cards[first + 1], cards[first + 2])
        for hand in range(len(hands)):
            six_cards = _six_card_hand_of(hands[hand], dealers[hand], tables)
            colors = _colors_of(hands[hand], dealers[hand], tables)
            whole[seat, hand] = outcomes[seat, hand] + offsets[six_cards, colors]
    return whole
