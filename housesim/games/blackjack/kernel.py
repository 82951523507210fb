"""Deals blackjack from a shoe, and plays each seat's hands by its strategy."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from housesim.banked.conditions import DEALER, PLAYER, Position
from housesim.banked.shoes.rounds import HandRows, Rounds
from housesim.cards.deck import NOT_DRAWN
from housesim.cards.sets import Numbers
from housesim.cards.shoe import Shoe, draw, start_round
from housesim.core.jit import inline_jit, lean_jit
from housesim.games.blackjack.dealer_odds import DOUBLE, HIT, SURRENDER
from housesim.games.blackjack.hands import (
    ACE,
    BEST,
    BUST,
    EVEN_MONEY,
    NATURAL,
    SCORES,
    SURRENDERED,
    VALUE_OF_CARD,
    VALUES,
    all_hands,
)
from housesim.games.blackjack.results import CODES, KIND_BY_SCORES
from housesim.games.blackjack.rules import MAX_BOXES, MAX_HANDS, BlackjackRules
from housesim.games.blackjack.solver import Strategy

# A card's owner is the hand that it is in: a seat's, or after them all the dealer's.
_DEALER = MAX_BOXES * MAX_HANDS
_NO_HAND = 255
_NOT_SPLIT = VALUES
_MAX_CARDS_IN_A_HAND = BEST + 1
_IS_LIVE = np.array([end < 2 * SCORES and end % SCORES < BUST for end in range(_NO_HAND + 1)])
_KINDS = KIND_BY_SCORES.reshape(-1, SCORES)


class Tables(NamedTuple):
    """The rules and the seats' strategies, as arrays."""

    after: Numbers
    scores: Numbers
    dealer_draws: Numbers
    peeks: bool
    actions: Numbers
    """`[seat, pair, up card, hand]`."""
    most_hands: Numbers
    """`[seat, up card, value]`: how many hands a pair is split into. One where it is not split."""
    insures: Numbers
    takes_even_money: Numbers
    by_code: Numbers
    """`[insured, code]`: the index of a seat's result."""


def tables_of(
    rules: BlackjackRules, strategies: Sequence[Strategy], insurance: Sequence[tuple[bool, bool]], by_code: Numbers
) -> Tables:
    """The tables for some seats. `insurance` says of each whether it insures, and whether it takes even money."""
    hands, most = all_hands(), [rules.most_hands(value) for value in range(VALUES)]
    return Tables(
        hands.after,
        hands.scores,
        hands.dealer_draws(rules.dealer_hits_soft_17),
        rules.peeks,
        # The hand that has bust stands.
        np.pad([each.actions for each in strategies], ((0, 0), (0, 0), (0, 0), (0, 1))),
        np.array([np.where(each.splits, most, 1) for each in strategies], np.uint8),
        np.array(insurance)[:, 0].copy(),
        np.array(insurance)[:, 1].copy(),
        by_code,
    )


class Record(NamedTuple):
    """What some rounds dealt, in order, and how they ended."""

    cards: Numbers
    owners: Numbers
    starts: Numbers
    """Where each round's cards start, and then where the last one's end."""
    shoes: Numbers
    kinds: Numbers
    """`[round, seat * MAX_HANDS + split]`, or _NO_HAND. Until the dealer has played, it has the hand's score."""
    results: Numbers


class BlackjackRounds(Rounds):
    """The next rounds of a shoe."""

    def __init__(self, shoe: Shoe, rounds: int, tables: Tables) -> None:
        self._seats = seats = len(tables.insures)
        self.shoes, self.results = np.empty(rounds, np.int32), np.empty((seats, rounds), np.uint16)
        cards, owners = np.empty((2, rounds * (seats * MAX_HANDS + 1) * _MAX_CARDS_IN_A_HAND), np.uint8)
        starts, kinds = np.zeros(rounds + 1, np.int32), np.full((rounds, seats * MAX_HANDS), _NO_HAND, np.uint8)
        self._record = Record(cards, owners, starts, self.shoes, kinds, self.results)
        play_rounds(shoe, tables, self._record)

    def cards_for_lines(self, seat: int, /) -> Mapping[Position, Numbers]:
        places, record = {PLAYER: seat, DEALER: self._seats}, self._record
        return {
            (side, index): record.cards[place + index * (self._seats + 1) :].take(record.starts[:-1])
            for side, place in places.items()
            for index in range(2)
        }

    def _hand_rows(self) -> HandRows:
        record = self._record
        rounds, owners = np.nonzero(record.kinds != _NO_HAND)
        keys = (
            np.repeat(np.arange(len(self.shoes)), np.diff(record.starts)) * (_DEALER + 1)
            + record.owners[: record.starts[-1]]
        )
        order = np.argsort(keys, kind="stable")
        keys, cards = keys[order], np.append(record.cards[order], np.uint8(NOT_DRAWN))

        def held_by(owner: Numbers | int) -> Numbers:
            first, stop = (np.searchsorted(keys, rounds * (_DEALER + 1) + owner + step) for step in (0, 1))
            places = first + np.arange((stop - first).max())[:, None]
            return np.asarray(cards[np.where(places < stop, places, len(keys))])

        held = {PLAYER: held_by(owners), DEALER: held_by(_DEALER)}
        return HandRows(rounds, *np.divmod(owners, MAX_HANDS), record.kinds[rounds, owners], held)


@inline_jit
def _deal(shoe: Shoe, record: Record, place: int, owner: int) -> int:
    """Deal the card at one place of the record, and give its value."""
    card = draw(shoe)
    record.cards[place], record.owners[place] = card, owner
    return int(VALUE_OF_CARD[card])


@inline_jit
def _finish(
    shoe: Shoe, tables: Tables, record: Record, actions: Numbers, hand: int, place: int, owner: int
) -> tuple[int, int]:
    """Play one hand from its two cards. Gives its score, plus SCORES if it was doubled, and the next free place."""
    action = actions[hand]
    if action == SURRENDER:
        return SURRENDERED, place
    if action == DOUBLE:
        return SCORES + tables.scores[tables.after[hand, _deal(shoe, record, place, owner)]], place + 1
    while actions[hand] == HIT:
        hand, place = tables.after[hand, _deal(shoe, record, place, owner)], place + 1
    return int(tables.scores[hand]), place


@inline_jit
def _split(
    shoe: Shoe, tables: Tables, record: Record, ends: Numbers, seat: int, up_card: int, second: int, place: int
) -> int:
    """Split a seat's pair, whose second card is at `second`, and play each hand. Gives the next free place."""
    value, first_hand = VALUE_OF_CARD[record.cards[second]], seat * MAX_HANDS
    owner, last = first_hand, first_hand + 1
    record.owners[second] = last
    while owner <= last:
        drawn, place = _deal(shoe, record, place, owner), place + 1
        if drawn == value and last - first_hand + 1 < tables.most_hands[seat, up_card, value]:
            last += 1
            record.owners[place - 1] = last
        else:
            hand = tables.after[tables.after[0, value], drawn]
            ends[owner], place = _finish(shoe, tables, record, tables.actions[seat, value, up_card], hand, place, owner)
            owner += 1
    return place


@inline_jit
def _has_a_live_hand(ends: Numbers, first_hand: int) -> bool:
    is_live = False
    for owner in range(first_hand, first_hand + MAX_HANDS):
        is_live |= _IS_LIVE[ends[owner]]
    return is_live


@inline_jit
def _result(tables: Tables, ends: Numbers, seat: int, dealer: int, insured: int) -> int:
    """Turn the scores of a seat's hands into their kinds, and give the index of its result."""
    first_hand = seat * MAX_HANDS
    if ends[first_hand + 1] == _NO_HAND:
        ends[first_hand] = kind = _KINDS[ends[first_hand], dealer]
        return int(tables.by_code[insured, CODES[0, kind]])
    code = 0
    for owner in range(first_hand, first_hand + MAX_HANDS):
        if ends[owner] != _NO_HAND:
            ends[owner] = _KINDS[ends[owner], dealer]
            code += CODES[1, ends[owner]]
    return int(tables.by_code[insured, code])


@lean_jit
def play_rounds(shoe: Shoe, tables: Tables, record: Record) -> None:
    """Fill the record. Each seat and the dealer get a card in turn, twice. The dealer's first is face up."""
    seats, place = len(tables.insures), 0
    for each in range(len(record.shoes)):
        start_round(shoe)
        start, ends, dealer = place, record.kinds[each], 0
        for _ in range(2):
            for seat in range(seats):
                _deal(shoe, record, place + seat, seat * MAX_HANDS)
            dealer, place = tables.after[dealer, _deal(shoe, record, place + seats, _DEALER)], place + seats + 1
        up_card, has_natural, is_live = VALUE_OF_CARD[record.cards[start + seats]], tables.scores[dealer] == BEST, False
        for seat in range(seats):
            second, owner = start + seats + 1 + seat, seat * MAX_HANDS
            one, other = VALUE_OF_CARD[record.cards[start + seat]], VALUE_OF_CARD[record.cards[second]]
            hand = tables.after[tables.after[0, one], other]
            if tables.scores[hand] == BEST:
                ends[owner] = EVEN_MONEY if up_card == ACE and tables.takes_even_money[seat] else NATURAL
            elif has_natural and tables.peeks:
                ends[owner] = tables.scores[hand]
            elif one == other and tables.most_hands[seat, up_card, one] > 1:
                place = _split(shoe, tables, record, ends, seat, up_card, second, place)
                is_live |= _has_a_live_hand(ends, owner)
            else:
                actions = tables.actions[seat, _NOT_SPLIT, up_card]
                ends[owner], place = _finish(shoe, tables, record, actions, hand, place, owner)
                is_live |= _IS_LIVE[ends[owner]]
        while is_live and tables.dealer_draws[dealer]:
            dealer, place = tables.after[dealer, _deal(shoe, record, place, _DEALER)], place + 1
        score = NATURAL if has_natural else tables.scores[dealer]
        for seat in range(seats):
            insured = (1 + has_natural) * (tables.insures[seat] & (up_card == ACE))
            record.results[seat, each] = _result(tables, ends, seat, score, insured)
        record.starts[each + 1], record.shoes[each] = place, shoe.first_round
