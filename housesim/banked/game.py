"""A house table, as the commands see it. Numba and Polars are slow to import, and exact math needs neither."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Self

from housesim.banked.given_hand import settle_given_hand
from housesim.banked.pages.edge import edge_answer
from housesim.banked.pages.settle import settle_answer
from housesim.banked.simulation import Run
from housesim.banked.table import HouseTable
from housesim.config.settings import GameSettings
from housesim.contract import LogFile, Players
from housesim.core.errors import InputError
from housesim.document.model import Answer
from housesim.engine.chunks import Playable, Tally
from housesim.engine.margin import Margin
from housesim.engine.runner import Trace
from housesim.engine.statistics import Z_95
from housesim.records.logs import LogWriter

_LEAST_BYTES_PER_ROW = {".csv": 45, ".parquet": 3}


@dataclass(frozen=True)
class HouseGame:
    table: HouseTable
    log_suffixes = tuple(_LEAST_BYTES_PER_ROW)

    @property
    def settings(self) -> GameSettings:
        return self.table.settings

    def least_log_bytes(self, hands: int, suffix: str) -> int:
        return hands * len(self.table.seats) * _LEAST_BYTES_PER_ROW[suffix]

    def edge(self) -> Answer:
        return edge_answer(self.table)

    def settle(self, cards: Mapping[str, str], bets: Mapping[str, str], action: str) -> Answer:
        return settle_answer(self.table, settle_given_hand(self.table.rules, cards, bets, action))

    def seated(self, players: Players) -> Self:
        raise InputError("players: only a poker table can seat a Python function; leave it out")

    def replay(self, hand: str) -> Answer:
        from housesim.banked.pages.replay import replay_answer

        return replay_answer(self.table, self.settings.simulation.seed, self.settings.simulation.hand_number(hand))

    def playable(self) -> Playable:
        from housesim.banked.dealer import SimulatedTable

        return SimulatedTable(self.table)

    def logging(self, log: LogWriter, before: Tally) -> Playable:
        from housesim.banked.hand_log import LoggedTable

        return LoggedTable(self.table, log)

    def margin(self, trace: Trace) -> Margin:
        estimates = Run(self.table, trace).estimates.values()
        widest, fewest = max(each.standard_error for each in estimates), max(each.hands_needed for each in estimates)
        return Margin("each house edge", trace.count, Z_95 * widest, is_exact=True, fewest=fewest)

    def report(self, trace: Trace, log: LogFile | None) -> Answer:
        from housesim.banked.pages.run import run_answer

        if log is None:
            return run_answer(Run(self.table, trace))
        from housesim.banked.hand_log import add_up

        return run_answer(Run(self.table, trace, add_up(self.table, log)))

    def compare(self, games: Sequence[Self], names: Sequence[str], traces: Sequence[Trace]) -> Answer:
        from housesim.banked.pages.compare import compare_answer

        return compare_answer([Run(game.table, trace) for game, trace in zip(games, traces, strict=True)], names)
