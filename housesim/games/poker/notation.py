"""A recorded hand's moves as steps, and as the actions of a Poker Hand History."""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from housesim.cards.deck import CARD_NAMES
from housesim.games.poker.driver import RecordedHand
from housesim.games.poker.kernel.state import Move
from housesim.games.poker.machine import cards_in
from housesim.games.poker.variants import Variant

_MOVES = tuple(Move)
_DEALS = (Move.DEAL, Move.DEAL_BOARD)
_FLOP_CARDS = 3
_PLAIN_ACTIONS = {Move.FOLD: "f", Move.CALL: "cc", Move.BRING_IN: "pb"}


class Step(NamedTuple):
    """A move, with all the cards that go to one place at one time."""

    move: Move
    player: int
    cards: list[int]
    total: int = 0


def steps_of(hand: RecordedHand, variant: Variant) -> list[Step]:
    """The hand's moves, with the cards shown where a showdown calls for it."""
    steps: list[Step] = []
    board_cards = 0
    for number, player, value in hand.moves:
        move = _MOVES[number]
        if move in _DEALS:
            board_cards += move is Move.DEAL_BOARD
            goes_on = steps and steps[-1].move is move and steps[-1].player == player
            if goes_on and (move is Move.DEAL or board_cards <= _FLOP_CARDS):
                steps[-1].cards.append(value)
            else:
                steps.append(Step(move, player, [value]))
        else:
            steps.append(
                Step(move, player, cards_in(value), 0) if move is Move.DISCARD else Step(move, player, [], value)
            )
    players = len(hand.seats)
    if players - sum(step.move is Move.FOLD for step in steps) < 2:
        return steps
    # When nobody can bet any more, the cards are turned up before the rest are dealt.
    closed = len(steps)
    while not variant.has_draws and closed > players and steps[closed - 1].move in _DEALS:
        closed -= 1
    shown_again = _shows(steps) if variant.is_stud and closed < len(steps) else ()
    return [*steps[:closed], *_shows(steps[:closed]), *steps[closed:], *shown_again]


def _shows(steps: Sequence[Step]) -> list[Step]:
    held: dict[int, list[int]] = {}
    for move, player, cards, _ in steps:
        if move is Move.DEAL:
            held[player] = held.get(player, []) + cards
        elif move is Move.DISCARD:
            held[player] = [card for card in held[player] if card not in cards]
        elif move is Move.FOLD:
            del held[player]
    return [Step(Move.SHOW, player, cards) for player, cards in held.items()]


def phh_actions(steps: Sequence[Step], amount: Callable[[int], str]) -> Iterator[str]:
    for move, player, cards, total in steps:
        names = "".join([CARD_NAMES[card] for card in cards])
        if move in _PLAIN_ACTIONS:
            yield f"p{player + 1} {_PLAIN_ACTIONS[move]}"
        elif move is Move.DEAL:
            yield f"d dh p{player + 1} {names}"
        elif move is Move.DEAL_BOARD:
            yield f"d db {names}"
        elif move is Move.RAISE:
            yield f"p{player + 1} cbr {amount(total)}"
        else:
            yield f"p{player + 1} {'sm' if move is Move.SHOW else 'sd'} {names}".rstrip()
