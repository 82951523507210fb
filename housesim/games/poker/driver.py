"""Keeps a kernel going through its stops, and reads back the hands that it recorded."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, fields
from typing import Any

import numpy as np
from numpy.typing import NDArray

from housesim.core.errors import InputError
from housesim.core.structs import new_array
from housesim.core.turn import Turn
from housesim.games.poker.house import rules_of
from housesim.games.poker.kernel.felt import ASK, Felt, Moves, Stop
from housesim.games.poker.kernel.players import Worth
from housesim.games.poker.kernel.state import Fault
from housesim.games.poker.machine import reason_for
from housesim.games.poker.python_seats import read_answer, turn_at
from housesim.games.poker.settings import Settings
from housesim.games.poker.worths import worth_in

# Few enough that the kernel's sums cannot wrap at the largest stakes, and that a batch of records stays small.
HANDS_AT_ONCE, RECORDED_AT_ONCE = 25_000, 4_000


@dataclass(frozen=True)
class RecordedHand:
    """A HandRecord in Python values, with its number in the run and its moves."""

    number: int
    moves: Sequence[Sequence[int]]
    variant: int
    last_blind: int
    antes_are_dead: bool
    pot: int
    rake: int
    jackpot_drop: int
    seats: Sequence[int]
    antes: Sequence[int]
    blinds: Sequence[int]
    fees: Sequence[int]
    starting_stacks: Sequence[int]
    finishing_stacks: Sequence[int]
    winnings: Sequence[int]
    jackpot_won: Sequence[int]

    def net(self, player: int) -> int:
        in_the_hand = self.finishing_stacks[player] - self.starting_stacks[player]
        return in_the_hand - self.fees[player] + self.jackpot_won[player]


def worths_of(settings: Settings) -> NDArray[Any]:
    worths = new_array(Worth, len(settings.variant))
    for index, variant in enumerate(settings.variant):
        worths[index] = worth_in(rules_of(settings, variant))
    return worths


class Driver:
    def __init__(
        self, felt: Felt, settings: Settings, player_at: Callable[[int], tuple[Callable[[Turn], object], str]]
    ) -> None:
        """`player_at` gives the function at a seat, from 0, and says who and when that is."""
        self._felt, self._settings, self._player_at = felt, settings, player_at
        self._moves = np.empty((64, 3), np.int64)

    def run(self, kernel: Callable[[Moves, int, int], int], is_recording: bool) -> None:
        felt, currency = self._felt, self._settings.currency
        felt.is_recording, felt.hands_recorded, felt.moves_recorded = is_recording, 0, 0
        move, value, answer, where = ASK, 0, None, ""
        while (stop := kernel(self._moves, move, value)) != Stop.DONE:
            if stop == Stop.MOVES_FULL:
                self._moves, move = np.concatenate([self._moves, self._moves]), ASK
            elif stop == Stop.PYTHON_TO_ACT:
                turn = turn_at(felt, self._settings)
                player, where = self._player_at(turn.seat - 1)
                answer = player(turn)
                try:
                    move, value = read_answer(answer, felt.hand, currency)
                except ValueError as error:
                    raise _refusal(where, answer, str(error)) from None
            else:
                raise _refusal(where, answer, reason_for(Fault(stop), felt.hand, currency))

    def recorded_hands(self, records: NDArray[Any], first_hand: int) -> Iterator[RecordedHand]:
        moves = self._moves[: self._felt.moves_recorded].tolist()
        names = ["players", "moves_end", *(field.name for field in fields(RecordedHand)[2:])]
        columns = [records[name][: self._felt.hands_recorded].tolist() for name in names]
        start = 0
        for number, (players, end, *values) in enumerate(zip(*columns, strict=True), first_hand):
            yield RecordedHand(number, moves[start:end], *dealt_in(values, players))
            start = end


def dealt_in(values: Sequence[Any], players: int) -> list[Any]:
    """A record's values, with each list cut to the players of the hand."""
    return [each[:players] if isinstance(each, list) else each for each in values]


def _refusal(where: str, answer: object, reason: str) -> InputError:
    return InputError(f"players: {where}: {answer!r} is not a legal answer: {reason}")
