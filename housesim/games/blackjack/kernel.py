"""Deals blackjack from a shoe, and plays each seat's hands by its strategy.

`play_round` plays card by card. Most rounds are instead looked up in tables that the same code has filled, which is
quicker. A log or a replay, which needs to know whose each card is, has its rounds played again card by card.
"""

from collections.abc import Mapping, Sequence
from typing import Annotated, NamedTuple

import numpy as np

from housesim.banked.conditions import DEALER, PLAYER, Position
from housesim.banked.shoes.rounds import HandRows, Rounds
from housesim.cards.deck import NOT_DRAWN
from housesim.cards.sets import Numbers
from housesim.cards.shoe import Shoe, end_round, start_round
from housesim.core.jit import inline_jit, lean_jit
from housesim.core.structs import Struct, new, restore, snapshot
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
from housesim.games.blackjack.results import CODES, KIND_BY_SCORES, Insured
from housesim.games.blackjack.rules import MAX_BOXES, MAX_HANDS, BlackjackRules
from housesim.games.blackjack.solver import Strategy

# A card's owner is the hand that it is in: a seat's, or after them all the dealer's.
_DEALER = MAX_BOXES * MAX_HANDS
_NO_HAND = 255
_NOT_SPLIT = VALUES
_HANDS = len(all_hands().scores)
_MAX_CARDS_IN_A_HAND = BEST + 1
_IS_LIVE = np.array([end < 2 * SCORES and end % SCORES < BUST for end in range(_NO_HAND + 1)])
_KINDS = KIND_BY_SCORES.reshape(-1, SCORES)
_CARD_OF_VALUE = np.array([VALUE_OF_CARD.tolist().index(value) for value in range(VALUES)], np.uint8)
# A look-up is by the values of five cards, read as the digits of a number.
_LOOKED_AT = 5
_LOOK_UPS = VALUES**_LOOKED_AT
_TOO_LONG = 255


class Tables(Struct):
    """The rules and the seats' strategies. A hand is an index into `all_hands`."""

    seats: int
    peeks: bool
    insures: Annotated[Numbers, np.uint8, MAX_BOXES]
    takes_even_money: Annotated[Numbers, np.uint8, MAX_BOXES]
    most_hands: Annotated[Numbers, np.uint8, MAX_BOXES, VALUES, VALUES]
    """`[seat, up card, value]`: how many hands a pair is split into. One where it is not split."""
    after: Annotated[Numbers, np.uint16, _HANDS, VALUES]
    scores: Annotated[Numbers, np.uint8, _HANDS]
    dealer_draws: Annotated[Numbers, np.uint8, _HANDS]
    by_code: Annotated[Numbers, np.uint16, len(Insured), CODES.max() + 1]
    """`[insured, code]`: the index of a seat's result."""
    actions: Annotated[Numbers, np.uint8, MAX_BOXES, VALUES + 1, VALUES, _HANDS]
    """`[seat, pair, up card, hand]`."""
    seat_ends: Annotated[Numbers, np.uint8, MAX_BOXES, 2, _LOOK_UPS, 2]
    """`[seat, dealer has a natural, cards]`, for the up card, the seat's two and the next two: how the hand ends, and
    how many cards it draws. That is _TOO_LONG if it splits or draws more."""
    dealer_ends: Annotated[Numbers, np.uint8, _LOOK_UPS, 2]
    """The same for the dealer's two cards and the next three."""


def tables_of(
    rules: BlackjackRules, strategies: Sequence[Strategy], insurance: Sequence[tuple[bool, bool]], by_code: Numbers
) -> Tables:
    """The tables for some seats. `insurance` says of each whether it insures, and whether it takes even money."""
    hands, most = all_hands(), [rules.most_hands(value) for value in range(VALUES)]
    insures, takes_even_money = zip(*insurance, strict=True)
    tables = new(
        Tables,
        seats=len(strategies),
        peeks=rules.peeks,
        insures=insures,
        takes_even_money=takes_even_money,
        most_hands=[np.where(each.splits, most, 1) for each in strategies],
        after=np.pad(hands.after, ((0, 1), (0, 0))),
        scores=hands.scores,
        dealer_draws=hands.dealer_draws(rules.dealer_hits_soft_17),
        by_code=by_code,
        # The hand that has bust stands.
        actions=[np.pad(each.actions, ((0, 0), (0, 0), (0, 1))) for each in strategies],
    )
    fill_look_ups(tables, _scratch_round(len(strategies)))
    return tables


class Round(NamedTuple):
    """One round as it is played. A card's turn counts from the round's first."""

    shoe: Numbers
    """The card of each turn."""
    owners: Numbers
    ends: Numbers
    """`[seat * MAX_HANDS + split]`: each hand's kind, or _NO_HAND. Until the dealer has played, it is the score."""


def _most_cards(seats: int) -> int:
    return (seats * MAX_HANDS + 1) * _MAX_CARDS_IN_A_HAND


def _scratch_round(seats: int) -> Round:
    cards, owners = np.zeros((2, _most_cards(seats)), np.uint8)
    return Round(cards, owners, np.zeros(seats * MAX_HANDS, np.uint8))


class Record(NamedTuple):
    """What some rounds dealt, in order, and how each hand ended."""

    cards: Numbers
    owners: Numbers
    starts: Numbers
    """Where each round's cards start, and then where the last one's end."""
    kinds: Numbers
    """Each round's `ends`."""


class BlackjackRounds(Rounds):
    """The next rounds of a shoe."""

    def __init__(self, shoe: Shoe, rounds: int, tables: Tables, has_side_bets: bool) -> None:
        self._seats = seats = int(tables.seats)
        self._tables, self._shoe_before = tables, snapshot(shoe)
        self.shoes, self.results = np.empty(rounds, np.int32), np.empty((seats, rounds), np.uint16)
        self._first_cards = np.empty((rounds, 2 * has_side_bets, seats + 1), np.uint8)
        first_cards = self._first_cards.reshape(rounds, 2 * has_side_bets * (seats + 1))
        play_rounds(shoe, tables, _scratch_round(seats), first_cards, self.results, self.shoes)

    def cards_for_lines(self, seat: int, /) -> Mapping[Position, Numbers]:
        places = {PLAYER: seat, DEALER: self._seats}
        return {
            (side, index): self._first_cards[:, index, place].copy()
            for side, place in places.items()
            for index in range(2)
        }

    def record(self) -> Record:
        """The same rounds, played again card by card."""
        rounds, shoe = len(self.shoes), new(Shoe)
        restore(shoe, self._shoe_before)
        cards, owners = np.empty((2, rounds * _most_cards(self._seats)), np.uint8)
        kinds = np.empty((rounds, self._seats * MAX_HANDS), np.uint8)
        record = Record(cards, owners, np.zeros(rounds + 1, np.int32), kinds)
        record_rounds(shoe, self._tables, record, np.empty((self._seats, 1), np.uint16))
        return record

    def _hand_rows(self) -> HandRows:
        record = self.record()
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
def _deal(now: Round, turn: int, owner: int) -> int:
    """Deal the card of one turn, and give its value."""
    now.owners[turn] = owner
    return int(VALUE_OF_CARD[now.shoe[turn]])


@inline_jit
def _finish(now: Round, tables: Tables, actions: Numbers, hand: int, turn: int, owner: int) -> tuple[int, int]:
    """Play one hand from its two cards. Gives its score, plus SCORES if it was doubled, and the next turn."""
    action = actions[hand]
    if action == SURRENDER:
        return SURRENDERED, turn
    if action == DOUBLE:
        return SCORES + tables.scores[tables.after[hand, _deal(now, turn, owner)]], turn + 1
    while actions[hand] == HIT:
        hand, turn = tables.after[hand, _deal(now, turn, owner)], turn + 1
    return int(tables.scores[hand]), turn


@inline_jit
def _split(now: Round, tables: Tables, seat: int, up_card: int, second: int, turn: int) -> int:
    """Split a seat's pair, whose second card came at turn `second`, and play each hand. Gives the next turn."""
    value, first_hand = VALUE_OF_CARD[now.shoe[second]], seat * MAX_HANDS
    owner, last = first_hand, first_hand + 1
    now.owners[second] = last
    while owner <= last:
        drawn, turn = _deal(now, turn, owner), turn + 1
        if drawn == value and last - first_hand + 1 < tables.most_hands[seat, up_card, value]:
            last += 1
            now.owners[turn - 1] = last
        else:
            hand = tables.after[tables.after[0, value], drawn]
            now.ends[owner], turn = _finish(now, tables, tables.actions[seat, value, up_card], hand, turn, owner)
            owner += 1
    return turn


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


@inline_jit
def _insured(tables: Tables, seat: int, up_card: int, has_natural: bool) -> int:
    """The value of a member of Insured."""
    return int((1 + has_natural) * (tables.insures[seat] & (up_card == ACE)))


@inline_jit
def _play_seat(now: Round, tables: Tables, seat: int, up_card: int, has_natural: bool, turn: int) -> int:
    """Play a seat's first two cards, which leaves its scores in `now.ends`. Gives the next turn."""
    second, owner = tables.seats + 1 + seat, seat * MAX_HANDS
    one, other = _deal(now, seat, owner), _deal(now, second, owner)
    hand = tables.after[tables.after[0, one], other]
    for split in range(MAX_HANDS):
        now.ends[owner + split] = _NO_HAND
    if tables.scores[hand] == BEST:
        now.ends[owner] = EVEN_MONEY if up_card == ACE and tables.takes_even_money[seat] else NATURAL
    elif has_natural and tables.peeks:
        now.ends[owner] = tables.scores[hand]
    elif one == other and tables.most_hands[seat, up_card, one] > 1:
        turn = _split(now, tables, seat, up_card, second, turn)
    else:
        now.ends[owner], turn = _finish(now, tables, tables.actions[seat, _NOT_SPLIT, up_card], hand, turn, owner)
    return turn


@inline_jit
def _has_natural(tables: Tables, up_card: int, hole_card: int) -> bool:
    return bool(tables.scores[tables.after[tables.after[0, up_card], hole_card]] == BEST)


@inline_jit
def _play_dealer(now: Round, tables: Tables, up_card: int, hole_card: int, is_live: bool, turn: int) -> tuple[int, int]:
    """The dealer's score and the next turn. The dealer draws only if some hand is live."""
    hand = tables.after[tables.after[0, up_card], hole_card]
    while is_live and tables.dealer_draws[hand]:
        hand, turn = tables.after[hand, _deal(now, turn, _DEALER)], turn + 1
    return NATURAL if _has_natural(tables, up_card, hole_card) else int(tables.scores[hand]), turn


@lean_jit
def play_round(now: Round, tables: Tables, results: Numbers, each: int) -> int:
    """Fill `results[seat, each]`, and give the number of cards. Each seat and the dealer get a card in turn, twice."""
    seats, turn, is_live = tables.seats, 2 * tables.seats + 2, False
    up_card, hole_card = _deal(now, seats, _DEALER), _deal(now, turn - 1, _DEALER)
    has_natural = _has_natural(tables, up_card, hole_card)
    for seat in range(seats):
        turn = _play_seat(now, tables, seat, up_card, has_natural, turn)
    for owner in range(seats * MAX_HANDS):
        is_live |= _IS_LIVE[now.ends[owner]]
    score, turn = _play_dealer(now, tables, up_card, hole_card, is_live, turn)
    for seat in range(seats):
        results[seat, each] = _result(tables, now.ends, seat, score, _insured(tables, seat, up_card, has_natural))
    return turn


@lean_jit
def record_rounds(shoe: Shoe, tables: Tables, record: Record, results: Numbers) -> None:
    """Fill the record, card by card."""
    for each in range(len(record.kinds)):
        start_round(shoe, _likely_cards(tables))
        start, used, is_played = record.starts[each], 0, False
        now = Round(shoe.order[shoe.dealt :], record.owners[start:], record.kinds[each])
        while not is_played:
            used = play_round(now, tables, results, 0)
            is_played = end_round(shoe, shoe.dealt + used)
        for turn in range(used):
            record.cards[start + turn] = now.shoe[turn]
        record.starts[each + 1] = start + used


@inline_jit
def _likely_cards(tables: Tables) -> int:
    return 3 * (tables.seats + 1)


@lean_jit
def fill_look_ups(tables: Tables, now: Round) -> None:
    """Play every five cards, as each seat's and as the dealer's."""
    turn = 2 * tables.seats + 2
    for cards in range(_LOOK_UPS):
        up_card, second = cards // VALUES**4, cards // VALUES**3 % VALUES
        for index in range(3):
            now.shoe[turn + index] = _CARD_OF_VALUE[cards // VALUES ** (2 - index) % VALUES]
        score, end = _play_dealer(now, tables, up_card, second, True, turn)
        tables.dealer_ends[cards, 0], tables.dealer_ends[cards, 1] = score, end - turn if end <= turn + 3 else _TOO_LONG
        for seat in range(tables.seats):
            now.shoe[seat], now.shoe[tables.seats + 1 + seat] = _CARD_OF_VALUE[second], now.shoe[turn]
            for has_natural in range(2):
                drawn = _play_seat(now, tables, seat, up_card, has_natural == 1, turn + 1) - turn - 1
                is_short = drawn <= 2 and now.ends[seat * MAX_HANDS + 1] == _NO_HAND
                tables.seat_ends[seat, has_natural, cards, 0] = now.ends[seat * MAX_HANDS]
                tables.seat_ends[seat, has_natural, cards, 1] = drawn if is_short else _TOO_LONG


@inline_jit
def _with_card(cards: int, shoe: Shoe, place: int) -> int:
    """The index of a look-up, with one more digit."""
    return int(cards * VALUES + VALUE_OF_CARD[shoe.order[place]])


@inline_jit
def _look_up_round(shoe: Shoe, tables: Tables, results: Numbers, each: int) -> int:
    """What `play_round` gives, or zero if some hand is too long to be looked up."""
    start, seats, is_live = shoe.dealt, tables.seats, False
    place = start + 2 * seats + 2
    up_card, hole_card = _with_card(0, shoe, start + seats), _with_card(0, shoe, place - 1)
    has_natural = _has_natural(tables, up_card, hole_card)
    for seat in range(seats):
        cards = _with_card(_with_card(up_card, shoe, start + seat), shoe, start + seats + 1 + seat)
        cards = _with_card(_with_card(cards, shoe, place), shoe, place + 1)
        end, drawn = tables.seat_ends[seat, int(has_natural), cards]
        if drawn == _TOO_LONG:
            return 0
        results[seat, each], place = end, place + drawn
        is_live |= _IS_LIVE[end]
    cards = _with_card(up_card * VALUES + hole_card, shoe, place)
    score, drawn = tables.dealer_ends[_with_card(_with_card(cards, shoe, place + 1), shoe, place + 2)]
    if drawn == _TOO_LONG:
        return 0
    for seat in range(seats):
        code = CODES[0, _KINDS[results[seat, each], score]]
        results[seat, each] = tables.by_code[_insured(tables, seat, up_card, has_natural), code]
    return int(place - start + drawn * is_live)


@lean_jit
def play_rounds(
    shoe: Shoe, tables: Tables, scratch: Round, first_cards: Numbers, results: Numbers, shoes: Numbers
) -> None:
    """Fill `first_cards[round, turn]`, `results[seat, round]` and each round's shoe."""
    for each in range(len(shoes)):
        start_round(shoe, _likely_cards(tables))
        start, is_played = shoe.dealt, False
        while not is_played:
            used = _look_up_round(shoe, tables, results, each)
            if not used:
                used = play_round(Round(shoe.order[start:], scratch.owners, scratch.ends), tables, results, each)
            is_played = end_round(shoe, start + used)
        for turn in range(first_cards.shape[1]):
            first_cards[each, turn] = shoe.order[start + turn]
        shoes[each] = shoe.first_round
