"""A house table, as the commands see it. Numba and Polars are slow to import, and exact math needs neither."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple, Self

from housesim.banked.exact import TableMath
from housesim.banked.given_hand import SettledHand
from housesim.banked.simulation import Run, edge_estimate
from housesim.banked.table import HouseTable
from housesim.config.settings import GameSettings
from housesim.core.errors import InputError
from housesim.core.progress import Estimate
from housesim.engine.chunks import CHUNK_HANDS, Simulator, Tally
from housesim.engine.runner import RunningTotals
from housesim.engine.statistics import Z_95, MarginOfError
from housesim.game_interface import GameKind, LogFile, Players
from housesim.records.logs import LogWriter

if TYPE_CHECKING:
    from housesim.banked.dealer import SimulatedTable

_MIN_BYTES_PER_ROW = {".csv": 45, ".parquet": 3}


class ReplayedDeal(NamedTuple):
    """One deal of a run, with each seat's hand settled from its cards. Deals are numbered from 1."""

    table: HouseTable
    number: int
    seats: Sequence[SettledHand]


@dataclass(frozen=True)
class HouseGame:
    """A game that the house banks, in the form that every command takes: see `game_interface.Game`."""

    table: HouseTable
    kind = GameKind.HOUSE
    log_suffixes = tuple(_MIN_BYTES_PER_ROW)

    @property
    def settings(self) -> GameSettings:
        return self.table.settings

    def minimum_log_bytes(self, hands: int, suffix: str) -> int:
        return hands * len(self.table.seats) * _MIN_BYTES_PER_ROW[suffix]

    def seated(self, players: Players) -> Self:
        raise InputError("players: only a poker table can seat a Python function; leave it out")

    def simulator(self) -> "SimulatedTable":
        from housesim.banked.dealer import SimulatedTable

        return SimulatedTable(self.table)

    def logging(self, log: LogWriter, before: Tally) -> Simulator:
        from housesim.banked.hand_log import LoggedTable

        return LoggedTable(self.table, log)

    def margin_of_error(self, totals: RunningTotals) -> MarginOfError:
        estimates = Run(self.table, totals).estimates.values()
        widest, fewest = max(each.standard_error for each in estimates), max(each.hands_needed for each in estimates)
        return MarginOfError("each house edge", totals.count, Z_95 * widest, is_exact=True, minimum_count=fewest)

    def estimates(self, totals: RunningTotals) -> list[Estimate]:
        edges = {x.label: edge_estimate(self._math, x, totals.final, totals.count) for x in self.table.placed_wagers}
        return [
            Estimate(label, float(each.house_edge), each.standard_error, float(each.exact.house_edge), is_rate=True)
            for label, each in edges.items()
        ]

    @cached_property
    def _math(self) -> TableMath:
        return TableMath(self.table)

    def results(self, totals: RunningTotals, log: LogFile | None = None) -> Run:
        if log is None:
            return Run(self.table, totals)
        from housesim.banked.hand_log import add_up

        return Run(self.table, totals, add_up(self.table, log))

    def deal_again(self, hand: str) -> ReplayedDeal:
        table, number = self.table, self.settings.simulation.hand_number(hand)
        chunk, index = divmod(number - 1, CHUNK_HANDS)
        dealer = self.simulator().open_chunk(self.settings.simulation.seed, chunk)
        dealer.skip(index)
        dealt = dealer.deal(1)
        return ReplayedDeal(table, number, [dealt.settled_from_cards(table, seat, 0) for seat in table.seats])
