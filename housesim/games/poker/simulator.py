"""Simulates a poker cash table for the engine. Each chunk of a run starts at a fresh table."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple

import numpy as np

from housesim.core.garbage import collecting_rarely
from housesim.core.streams import Purpose, open_generator
from housesim.core.structs import fields_of, new, new_array
from housesim.core.turn import Turn
from housesim.engine.chunks import Tally, add_tallies
from housesim.game_interface import Players
from housesim.games.poker.kernel.cash_state import CashTableState, Counts
from housesim.games.poker.kernel.no_limit_holdem import kernel_for
from housesim.games.poker.kernel.simulated_hand import HandRecord, SimulatedHand
from housesim.games.poker.kernel_inputs import cash_config_of, equity_tables_of, style_of
from housesim.games.poker.kernel_runner import HANDS_AT_ONCE, RECORDED_AT_ONCE, KernelRunner, RecordedHand
from housesim.games.poker.settings import Settings

Recorder = Callable[[Sequence[RecordedHand]], None]
"""A function that is given each batch of hands played, such as to write them to a log."""


class CashTableSimulator:
    """The engine's Simulator for a cash table. It holds the kernel records that all chunks share."""

    counts_events = False

    def __init__(self, settings: Settings, players: Players, recorder: Recorder | None = None) -> None:
        self.settings, self.players, self.recorder = settings, players, recorder
        self.chunk_size = settings.table.sitting_hands
        self.step_size = RECORDED_AT_ONCE if recorder else HANDS_AT_ONCE
        self.config, self.equity_tables = cash_config_of(settings), equity_tables_of(settings)
        self.styles = [style_of(seat.style, settings) for seat in settings.each_seat]

    def open_chunk(self, seed: int, chunk: int) -> "CashTableChunkRunner":
        return CashTableChunkRunner(self, seed, chunk)


class CashTableChunkRunner:
    """The engine's ChunkRunner for a cash table: one table in play, with its own random streams."""

    def __init__(self, simulator: CashTableSimulator, seed: int, chunk: int) -> None:
        self._players, self._equity_tables = simulator.players, simulator.equity_tables
        self.recorder = simulator.recorder
        simulated = new(
            SimulatedHand,
            shuffles=open_generator(seed, chunk, Purpose.CARDS),
            choices=open_generator(seed, chunk, Purpose.CHOICES),
            styles=simulator.styles,
            python_seats=sum(1 << (seat - 1) for seat in self._players),
        )
        simulated.hand.rules = simulator.config.rules[0]
        self._table = new(
            CashTableState,
            config=simulator.config,
            simulated=simulated,
            hands_before=chunk * simulator.chunk_size,
            seating_rng=open_generator(seed, chunk, Purpose.SEATING),
            newcomers=(1 << simulator.config.seats) - 1,
        )
        self._runner = KernelRunner(self._table.simulated, simulator.settings, self._player_at)

    def play(self, hands: int) -> Tally:
        at_once = RECORDED_AT_ONCE if self.recorder else HANDS_AT_ONCE
        tally: Tally = {}
        for start in range(0, hands, at_once):
            tally = add_tallies(tally, self._play_and_count(min(at_once, hands - start)))
        return tally

    def skip(self, hands: int) -> None:
        recorder, self.recorder = self.recorder, None
        self.play(hands)
        self.recorder = recorder

    @property
    def _next_hand(self) -> int:
        return int(self._table.hands_before + self._table.hands_played) + 1

    def _player_at(self, seat: int) -> tuple[Callable[[Turn], object], str]:
        return self._players[seat + 1], f"seat {seat + 1}, hand {self._next_hand}"

    def _play_and_count(self, hands: int) -> Tally:
        """Play some hands, and tally their counts with the actual change in the stacks and the house's boxes."""
        table, first_hand = self._table, self._next_hand
        stacks_before, fund_before = np.array(table.stacks), int(table.jackpot_box)
        table.counts, table.rake_box = new(Counts), 0
        records = new_array(HandRecord, hands if self.recorder else 0)
        table.simulated.is_recording = self.recorder is not None
        kernel = partial(kernel_for(table), table, int(table.hands_played) + hands, self._equity_tables, records)
        self._runner.run(kernel, self.recorder is not None)
        if self.recorder:
            with collecting_rarely():
                self.recorder(list(self._runner.recorded_hands(records, first_hand)))
        counts = fields_of(table.counts, Counts)
        boxes = {"rake_box": np.array([table.rake_box]), "jackpot_box": np.array([table.jackpot_box - fund_before])}
        return {**counts, **boxes, "stacks": np.array(table.stacks) - stacks_before}


class ReplayedHand(NamedTuple):
    """One hand of a cash table's run, with the table's settings."""

    settings: Settings
    hand: RecordedHand


def deal_again(settings: Settings, players: Players, number: int) -> ReplayedHand:
    """Play a run's hand again, after the earlier hands of its chunk. Hands are numbered from 1."""
    chunk, place = divmod(number - 1, settings.table.sitting_hands)
    runner = CashTableSimulator(settings, players).open_chunk(settings.simulation.seed, chunk)
    runner.play(place)
    recorded: list[RecordedHand] = []
    runner.recorder = recorded.extend
    runner.play(1)
    return ReplayedHand(settings, *recorded)
