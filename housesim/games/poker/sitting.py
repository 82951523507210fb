"""A poker table as the engine plays it: each chunk is one sitting, at a fresh table."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, fields
from typing import Any

import numpy as np

from housesim.contract import Players
from housesim.core.errors import InputError
from housesim.core.streams import Purpose, open_generator
from housesim.core.structs import layout, new, new_array
from housesim.engine.chunks import Tally, add_tallies
from housesim.games.poker.house import house_of
from housesim.games.poker.kernel.cash_game import ASK, Stop, play_until
from housesim.games.poker.kernel.players import Worth
from housesim.games.poker.kernel.state import Fault
from housesim.games.poker.kernel.table_state import Counts, HandRecord, Table
from housesim.games.poker.machine import reason_for
from housesim.games.poker.python_seats import read_answer, turn_at
from housesim.games.poker.settings import Settings
from housesim.games.poker.worths import worth_in

# Few enough that the kernel's sums cannot wrap at the largest stakes, and that a batch of records stays small.
_HANDS_AT_ONCE, _RECORDED_AT_ONCE = 25_000, 4_000


@dataclass(frozen=True)
class RecordedHand:
    """A HandRecord in Python values, with its number in the run and its moves."""

    number: int
    moves: Sequence[Sequence[int]]
    variant: int
    last_blind: int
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


Recorder = Callable[[Sequence[RecordedHand]], None]


class CashTable:
    def __init__(self, settings: Settings, players: Players, recorder: Recorder | None = None) -> None:
        self.settings, self.players, self.recorder = settings, players, recorder
        self.chunk_hands = settings.table.sitting_hands
        self.house = house_of(settings, sum(1 << (seat - 1) for seat in players))
        self.worths = new_array(Worth, len(settings.variant))
        for index in range(len(settings.variant)):
            self.worths[index] = worth_in(self.house.rules[index])

    def open_sitting(self, seed: int, chunk: int) -> "Sitting":
        return Sitting(self, seed, chunk)


class Sitting:
    def __init__(self, cash_table: CashTable, seed: int, chunk: int) -> None:
        self._settings, self._players, self._worths = cash_table.settings, cash_table.players, cash_table.worths
        self.recorder = cash_table.recorder
        self._records = new_array(HandRecord, 0)
        self._moves = np.empty((64, 3), np.int64)
        self._table = new(
            Table,
            house=cash_table.house,
            hands_before=chunk * cash_table.chunk_hands,
            shuffles=open_generator(seed, chunk, Purpose.CARDS),
            choices=open_generator(seed, chunk, Purpose.CHOICES),
            comings_and_goings=open_generator(seed, chunk, Purpose.SEATING),
            newcomers=(1 << cash_table.house.seats) - 1,
        )
        self._table.hand.rules = cash_table.house.rules[0]

    def play(self, hands: int) -> Tally:
        at_once = _RECORDED_AT_ONCE if self.recorder else _HANDS_AT_ONCE
        tally: Tally = {}
        for start in range(0, hands, at_once):
            tally = add_tallies(tally, self._play_and_count(min(at_once, hands - start)))
        return tally

    def _play_and_count(self, hands: int) -> Tally:
        """The counts, and the change in the chips that are really on the table and in the boxes."""
        table = self._table
        stacks_before, fund_before = np.array(table.stacks), int(table.jackpot_box)
        table.counts, table.rake_box = new(Counts), 0
        table.is_recording, table.hands_recorded, table.moves_recorded = self.recorder is not None, 0, 0
        if self.recorder:
            self._records = new_array(HandRecord, hands)
        first_hand = int(table.hands_before + table.hands_played) + 1
        self._play_until(int(table.hands_played) + hands)
        if self.recorder:
            self.recorder(list(self._recorded_hands(first_hand)))
        counts = {name: np.array(getattr(table.counts, name), ndmin=1) for name in layout(Counts).names or ()}
        boxes = {"rake_box": np.array([table.rake_box]), "jackpot_box": np.array([table.jackpot_box - fund_before])}
        return {**counts, **boxes, "stacks": np.array(table.stacks) - stacks_before}

    def _play_until(self, last_hand: int) -> None:
        table, currency = self._table, self._settings.currency
        move, value, answer = ASK, 0, None
        while (
            stop := play_until(table, last_hand, self._worths, self._records, self._moves, move, value)
        ) != Stop.DONE:
            if stop == Stop.MOVES_FULL:
                self._moves, move = np.concatenate([self._moves, self._moves]), ASK
            elif stop == Stop.PYTHON_TO_ACT:
                turn = turn_at(table, self._settings)
                answer = self._players[turn.seat](turn)
                try:
                    move, value = read_answer(answer, table.hand, currency)
                except ValueError as error:
                    raise self._refusal(answer, str(error)) from None
            else:
                raise self._refusal(answer, reason_for(Fault(stop), table.hand, currency))

    def _refusal(self, answer: object, reason: str) -> InputError:
        table = self._table
        where = f"seat {table.record.seats[table.hand.actor] + 1}, hand {table.hands_before + table.hands_played + 1}"
        return InputError(f"players: {where}: {answer!r} is not a legal answer: {reason}")

    def _recorded_hands(self, first_hand: int) -> Iterator[RecordedHand]:
        moves = self._moves[: self._table.moves_recorded].tolist()
        names = ["players", "moves_end", *(field.name for field in fields(RecordedHand)[2:])]
        columns = [self._records[name].tolist() for name in names]
        start = 0
        for number, (players, end, *values) in enumerate(zip(*columns, strict=True), first_hand):
            seated: list[Any] = [each[:players] if isinstance(each, list) else each for each in values]
            yield RecordedHand(number, moves[start:end], *seated)
            start = end
