"""Kernels that find and parse the fields of many Poker Hand History hands, if they are laid out in the usual way.

That is one field to a line, with single spaces, plain numbers, and no comment. The kernels give up on anything else,
and leave it to the ordinary reader. The text is UTF-8, with a SEPARATOR before and after each hand.

A function that parses returns the position after what it read, or FAILED. A separator stands there, so every later
step fails too.
"""

from enum import IntEnum

import numpy as np
from numpy.typing import NDArray

from housesim.core.hand_events import CARD_BITS, CARD_OFFSET, MAX_CARDS_IN_EVENT, PLAYER_SHIFT, VALUE_SHIFT, Event
from housesim.core.jit import lean_jit
from housesim.records.histories.phh_hands import BARE_ACTIONS
from housesim.records.histories.values import CARDS_BY_NAME, LARGEST_UNITS

Bytes = NDArray[np.int8]
"""Signed, because Numba makes a float of the sum of a signed and an unsigned integer."""
IntArray = NDArray[np.int64]

SEPARATOR = -1
"""No UTF-8 text has this byte."""
FAILED = 0
MISSING = -1
LEADING_NUMBERS = 5


class Field(IntEnum):
    """What differs from hand to hand. The heading is that of the hand's TOML table, and the rest are its keys."""

    HEADING = 0
    ACTIONS = 1
    STARTING_STACKS = 2
    FINISHING_STACKS = 3
    WINNINGS = 4
    RAKE = 5
    JACKPOT_DROP = 6
    HAND = 7
    TIME = 8
    PLAYERS = 9


def _word(text: str) -> int:
    """A few characters as one integer, with the first in the lowest byte."""
    return int.from_bytes(text.encode(), "little")


def _by_word(values: dict[str, int]) -> NDArray[np.int8]:
    """A table of the values of words of one or two characters, with MISSING for any other."""
    table = np.full(1 << 15, MISSING, np.int8)
    table[list(map(_word, values))] = list(values.values())
    return table


_KEYS = ["_" * (field in (Field.RAKE, Field.JACKPOT_DROP)) + field.name.lower() for field in Field]
_OPENINGS = np.array([f"{key} = " for key in _KEYS], "S20").view(np.int8).reshape(len(_KEYS), -1)
_CARDS = _by_word({name: card + CARD_OFFSET for name, card in CARDS_BY_NAME.items()})
_BARE_ACTIONS = _by_word(dict(BARE_ACTIONS))
_NEWLINE, _SPACE, _ZERO, _POINT, _COMMA, _COLON, _OPEN, _CLOSE, _QUOTE, _APOSTROPHE = b"\n 0.,:[]\"'"
_NEXT, _DEAL, _BOARD, _PLAYER, _RAISE = map(_word, (", ", "d dh ", "d db ", "p", "cbr "))
_LONGEST_NUMBER = 17


@lean_jit
def find_fields(text: Bytes, starts: IntArray, players: IntArray, copied: Bytes) -> int:
    """Fill in where each hand's values start, by Field, and its number of players, which is zero if in doubt.

    Each hand's other lines, and then its players' names, are copied with a separator after each. It returns how many
    bytes that makes.
    """
    at, filled = 1, 0
    for hand in range(len(starts)):
        own = starts[hand]
        own[Field.HEADING.value] = at
        at = _line_end(text, at)
        while text[at] == _NEWLINE:
            field, start = _field_at(text, at + 1)
            end = _line_end(text, start)
            # A key that is given again is copied, which makes the other lines invalid.
            if own[field] == FAILED:
                own[field] = start
                if field == Field.ACTIONS and text[end - 1] == _CLOSE:
                    players[hand] = 1
            else:
                filled = _copy(text, at, end, copied, filled)
            at = end
        stacks, names = own[Field.STARTING_STACKS.value], own[Field.PLAYERS.value]
        for place in range(stacks, _line_end(text, stacks) if players[hand] else stacks):
            players[hand] += text[place] == _COMMA
        copied[filled] = SEPARATOR
        # With its equals sign, so that a key with no value differs from a missing one.
        filled = _copy(text, max(0, names - 2), _line_end(text, names), copied, filled + 1)
        copied[filled] = SEPARATOR
        at, filled = at + 1, filled + 1
    return filled


@lean_jit
def _line_end(text: Bytes, at: int) -> int:
    while text[at] != _NEWLINE and text[at] != SEPARATOR:
        at += 1
    return at


@lean_jit
def _field_at(text: Bytes, at: int) -> tuple[int, int]:
    """The Field that a line gives, and where its value starts. Any other line is taken for a second heading."""
    for field in range(1, len(_OPENINGS)):
        length = 0
        while _OPENINGS[field, length] and text[at + length] == _OPENINGS[field, length]:
            length += 1
        if not _OPENINGS[field, length]:
            return field, at + length
    return Field.HEADING.value, at


@lean_jit
def _copy(text: Bytes, start: int, end: int, copied: Bytes, filled: int) -> int:
    for place in range(end - start):
        copied[filled + place] = text[start + place]
    return filled + end - start


@lean_jit
def parse_values(text: Bytes, starts: IntArray, players: IntArray, places: IntArray, numbers: IntArray) -> int:
    """Parse the values that `find_fields` found, in currencies with so many decimal `places`. It returns their count.

    `numbers` gets for each hand how many numbers follow, which is zero if it was given up. Those are its heading,
    number, time in seconds, rake and jackpot drop; its starting stacks, finishing stacks and winnings; and its events.
    """
    filled = 0
    for hand in range(len(starts)):
        row = numbers[filled + 1 :]
        count = _parse_hand(text, starts[hand], players[hand], places[hand], row) if players[hand] else 0
        numbers[filled] = count
        filled += 1 + count
    return filled


@lean_jit
def _parse_hand(text: Bytes, starts: IntArray, players: int, places: int, row: IntArray) -> int:
    row[0], at = _whole_number(text, _after(text, starts[Field.HEADING.value], _OPEN))
    is_sound = text[_after(text, at, _CLOSE)] == _NEWLINE
    row[1], row[2], row[3], row[4] = MISSING, MISSING, MISSING, 0
    at = starts[Field.HAND.value]
    if at:
        row[1], at = _whole_number(text, at)
        is_sound &= text[at] == _NEWLINE
    at = starts[Field.TIME.value]
    if at:
        row[2], at = _time(text, at)
        is_sound &= text[at] == _NEWLINE
    for each in range(2):
        at = starts[Field.RAKE.value + each]
        if at:
            row[3 + each], at = _amount(text, at, places)
            is_sound &= text[at] == _NEWLINE
    for each in range(3):
        at = starts[Field.STARTING_STACKS.value + each]
        is_sound &= _amounts(text, at, places, row[LEADING_NUMBERS + each * players :], players)
    count, at = LEADING_NUMBERS + 3 * players, _after(text, starts[Field.ACTIONS.value], _OPEN)
    while text[at] == _QUOTE or text[at] == _APOSTROPHE:
        row[count], end = _action(text, at + 1, players, places)
        count, at = count + 1, _after(text, end, text[at])
        if text[_after(text, at, _CLOSE)] == _NEWLINE:
            return count if is_sound else 0
        at = _after(text, at, _NEXT)
    return 0


@lean_jit
def _after(text: Bytes, at: int, word: int) -> int:
    while word:
        if text[at] != word & 0xFF:
            return FAILED
        at, word = at + 1, word >> 8
    return at


@lean_jit
def _digits(text: Bytes, start: int, most: int) -> tuple[int, int]:
    value, at = 0, start
    while _ZERO <= text[at] <= _ZERO + 9 and at - start < most:
        value, at = 10 * value + text[at] - _ZERO, at + 1
    return value, at if at > start else FAILED


@lean_jit
def _whole_number(text: Bytes, start: int) -> tuple[int, int]:
    value, at = _digits(text, start, _LONGEST_NUMBER)
    # TOML allows no leading zero.
    return value, FAILED if text[start] == _ZERO and at > start + 1 else at


@lean_jit
def _amount(text: Bytes, start: int, places: int) -> tuple[int, int]:
    units, at = _whole_number(text, start)
    point = _after(text, at, _POINT)
    part, at = _digits(text, point, places) if point else (0, at)
    for place in range(places):
        units, part = min(10 * units, LARGEST_UNITS), part * (10 if place >= at - point else 1)
    return units + part, at if units + part < LARGEST_UNITS else FAILED


@lean_jit
def _amounts(text: Bytes, start: int, places: int, amounts: IntArray, players: int) -> bool:
    """Parse a list of an amount for each player, and return whether it is one. A missing list is all zeros."""
    at = start
    for player in range(players):
        amounts[player], at = _amount(text, _after(text, at, _NEXT if player else _OPEN), places)
    return not start or bool(text[_after(text, at, _CLOSE)] == _NEWLINE)


@lean_jit
def _time(text: Bytes, at: int) -> tuple[int, int]:
    seconds = 0
    for place in range(3):
        start = _after(text, at, _COLON) if place else at
        value, at = _digits(text, start, 2)
        seconds, at = 60 * seconds + value, at if at == start + 2 and value < (60 if place else 24) else FAILED
    return seconds, at


@lean_jit
def _action(text: Bytes, start: int, players: int, places: int) -> tuple[int, int]:
    at = _after(text, start, _BOARD)
    if at:
        return _with_cards(text, at, Event.BOARD.value)
    dealt = _after(text, start, _DEAL)
    number, at = _whole_number(text, _after(text, dealt or start, _PLAYER))
    player, at = number - 1 << PLAYER_SHIFT, _after(text, at, _SPACE) if 1 <= number <= players else FAILED
    if dealt:
        return _with_cards(text, at, player | Event.DEAL.value)
    raised = _after(text, at, _RAISE)
    if raised:
        total, at = _amount(text, raised, places)
        return total << VALUE_SHIFT | player | Event.RAISE_TO.value, at
    kind, length = _look_up(_BARE_ACTIONS, text, at), 2
    if kind == MISSING and text[at] > 0:
        kind, length = _BARE_ACTIONS[text[at]], 1
    if kind == MISSING:
        return 0, FAILED
    if text[at + length] == _SPACE and (kind == Event.MUCK or kind == Event.DISCARD):
        return _with_cards(text, at + length + 1, player | (Event.SHOW.value if kind == Event.MUCK else kind))
    return player | kind, at + length


@lean_jit
def _look_up(table: NDArray[np.int8], text: Bytes, at: int) -> int:
    """A table's value for the two characters at a position."""
    return int(table[text[at] | text[at + 1] << 8]) if text[at] > 0 and text[at + 1] > 0 else MISSING


@lean_jit
def _with_cards(text: Bytes, start: int, event: int) -> tuple[int, int]:
    at = start
    for place in range(MAX_CARDS_IN_EVENT):
        card = _look_up(_CARDS, text, at)
        if card == MISSING:
            break
        event, at = event | card << VALUE_SHIFT + place * CARD_BITS, at + 2
    return event, at if at > start else FAILED
