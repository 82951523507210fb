"""Simulates a poker cash table for the engine. Each chunk of a run starts at a fresh table."""

from collections.abc import Callable, Sequence
from functools import partial, reduce
from typing import NamedTuple

from housesim.core.garbage import collecting_rarely
from housesim.core.streams import Purpose, open_generator
from housesim.core.structs import as_record_array, new, new_array, views_of
from housesim.core.turn import Turn
from housesim.engine.chunks import Tally, add_tallies
from housesim.game_interface import Players
from housesim.games.poker.kernel.cash_play import play_until
from housesim.games.poker.kernel.cash_state import CashTableState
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
        self._unrecorded_kernel = kernel_for(self._table)
        self._fields = views_of(as_record_array(self._table))
        self._counts = views_of(self._fields["counts"]) | {"rake_box": self._fields["rake_box"]}

    def play(self, hands: int) -> Tally:
        at_once = RECORDED_AT_ONCE if self.recorder else HANDS_AT_ONCE
        if hands <= at_once:
            return self._play_and_count(hands) if hands else {}
        return reduce(add_tallies, (self.play(min(at_once, hands - start)) for start in range(0, hands, at_once)))

    def skip(self, hands: int) -> None:
        recorder, self.recorder = self.recorder, None
        self.play(hands)
        self.recorder = recorder

    @property
    def _next_hand(self) -> int:
        return int(self._fields["hands_before"][0] + self._fields["hands_played"][0]) + 1

    def _player_at(self, seat: int) -> tuple[Callable[[Turn], object], str]:
        return self._players[seat + 1], f"seat {seat + 1}, hand {self._next_hand}"

    def _play_and_count(self, hands: int) -> Tally:
        """Play some hands, and tally their counts with the actual change in the stacks and the house's boxes."""
        fields, first_hand = self._fields, self._next_hand
        before = {name: fields[name].copy() for name in ("jackpot_box", "stacks")}
        for counters in self._counts.values():
            counters.fill(0)
        records, last_hand = new_array(HandRecord, hands if self.recorder else 0), fields["hands_played"].item() + hands
        kernel = play_until if self.recorder else self._unrecorded_kernel
        self._runner.run(
            partial(kernel, self._table, last_hand, self._equity_tables, records), self.recorder is not None
        )
        if self.recorder:
            with collecting_rarely():
                self.recorder(list(self._runner.recorded_hands(records, first_hand)))
        changes = {name: fields[name] - start for name, start in before.items()}
        return {name: counters.copy() for name, counters in self._counts.items()} | changes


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
