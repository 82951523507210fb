"""The three shapes of game that can be solved, and what each solver can count together with the game's own bets."""

from collections.abc import Collection, Iterator, Mapping
from enum import Enum, auto
from itertools import pairwise

from housesim.banked.conditions import BOARD, DEALER, PLAYER, Position, hand_positions
from housesim.banked.definition import Definition
from housesim.core.words import listed

FLOP_SIZE = 3

_MAX_WITHOUT_DEALER = 5
_MAX_HANDS = {PLAYER: 5, DEALER: 6}
_MAX_SMALL_HAND = 3
_BOARD_GAME = {PLAYER: 2, DEALER: 2, BOARD: 5}


class Shape(Enum):
    """The kinds of game, by their cards. Two hands of up to three cards have a solver that can count more of them."""

    NO_DEALER = auto()
    SMALL_HANDS = auto()
    TWO_HANDS = auto()
    SHARED_BOARD = auto()


class Side(Enum):
    """The parts of a deal that a solver sorts into classes, each by itself. A test must keep to one of them."""

    PLAYER = auto()
    DEALER = auto()
    FLOP = auto()


def shape_of(cards: Mapping[str, int]) -> Shape:
    """The shape of a game that has these groups of cards."""
    if DEALER not in cards:
        return Shape.NO_DEALER
    if BOARD in cards:
        return Shape.SHARED_BOARD
    return Shape.SMALL_HANDS if max(cards.values()) <= _MAX_SMALL_HAND else Shape.TWO_HANDS


def side_of(cards: Mapping[str, int], seen: Position | None, tested: Collection[Position]) -> Side | None:
    """The side that a test of some cards belongs to. None if the solver of a game of these `cards` has none for it."""
    shape, wanted = shape_of(cards), set(tested)
    player, dealer = (set(hand_positions(cards, side)) for side in (PLAYER, DEALER))
    if shape is Shape.NO_DEALER:
        return Side.PLAYER if wanted <= player else None
    if shape is not Shape.SHARED_BOARD:
        return Side.PLAYER if wanted - {seen} in (player, set()) else Side.DEALER if wanted == dealer else None
    board, flop = player & dealer, {(BOARD, index) for index in range(FLOP_SIZE)}
    sides = {
        Side.PLAYER: (player, player - board, board),
        Side.DEALER: (dealer, dealer - board),
        Side.FLOP: (flop, flop | (player - board)),
    }
    return next((side for side, sets in sides.items() if wanted in sets), None)


def refusal(definition: Definition) -> str | None:
    """Why no solver can count the game, with what one can. None if one can."""
    shape = shape_of(definition.cards)
    checks = {Shape.NO_DEALER: _without_dealer, Shape.SHARED_BOARD: _with_board}.get(shape, _with_two_hands)
    if reason := next(checks(definition), None):
        return reason
    for number, (earlier, later) in enumerate(pairwise(definition.decisions), 2):
        if not set(earlier.sees) < set(later.sees):
            return f"decision {number} does not see more than the one before; list all the cards seen so far"
    return None if shape is Shape.SMALL_HANDS else next(_tests_of_no_side(definition), None)


def _without_dealer(definition: Definition) -> Iterator[str]:
    if (size := sum(definition.cards.values())) > _MAX_WITHOUT_DEALER:
        yield f"it deals {size} cards; a game with no dealer's hand may have up to {_MAX_WITHOUT_DEALER}"


def _with_two_hands(definition: Definition) -> Iterator[str]:
    for side, most in _MAX_HANDS.items():
        if definition.cards[side] > most:
            yield f"the {side} has {definition.cards[side]} cards; with two separate hands, that may be up to {most}"
    if len(definition.decisions) > 1:
        yield "it has more than one decision; a game of two separate hands may have one"
    for decision in definition.decisions:
        if not set(definition.hand_of(PLAYER)) <= set(decision.sees):
            yield "the player decides without seeing the whole hand; write 'sees: [player]'"
        if len(decision.sees) > definition.cards[PLAYER] + 1:
            yield "the player sees more than one of the dealer's cards; one may be seen"


def _with_board(definition: Definition) -> Iterator[str]:
    if definition.cards != _BOARD_GAME:
        sizes = listed(f"{size} to the {group}" for group, size in definition.cards.items())
        yield f"it deals {sizes}; with a dealer's hand and a board, that must be two cards each and a board of five"
    whole = definition.hand_of(PLAYER)
    streets = [{each for each in whole if each[0] == PLAYER or each[1] < size} for size in (0, FLOP_SIZE, len(whole))]
    for number, decision in enumerate(definition.decisions, 1):
        if set(decision.sees) not in streets:
            advice = "with a board, a decision sees [player], [player, board 1-3] or [player, board]"
            yield f"decision {number} is not before the flop, on it or on the river; {advice}"


def _tests_of_no_side(definition: Definition) -> Iterator[str]:
    cards, seen = definition.cards, definition.seen_card
    advice = (
        "each test may look at the board or the flop, at the player's cards alone or with either, or at the dealer's "
        "alone or with the board"
        if BOARD in cards
        else "each test may look at the player's whole hand, a card that is face up, the two together, or the dealer's "
        "whole hand"
    )
    for bet in (each for each in definition.bets if not each.is_side_bet):
        for line in bet.lines:
            if not all(side_of(cards, seen, test.cards) for test in line.conditions.tests):
                yield f"the line {line.key} of {bet.name} looks at cards that it cannot count together; {advice}"
    for number, decision in enumerate(definition.decisions, 1):
        own = Side.FLOP if BOARD in cards and (BOARD, FLOP_SIZE) not in decision.sees else Side.PLAYER
        for test in (test for choice in decision.choices if choice.when for test in choice.when.tests):
            if side_of(cards, seen, test.cards) not in (Side.PLAYER, own):
                yield f"a 'when' of decision {number} singles out some of the cards seen; test a whole hand or board"
