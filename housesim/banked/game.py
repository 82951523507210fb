"""A house table, as the commands see it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Self

from housesim.banked.pages.edge import edge_answer
from housesim.banked.pages.settle import settle_answer
from housesim.banked.table import AnyTable
from housesim.config.settings import GameSettings
from housesim.contract import LogFile, Players, Request
from housesim.core.errors import InputError
from housesim.document.model import Answer

# Numba and Polars are slow to import, and exact math needs neither.
if TYPE_CHECKING:
    from housesim.banked.simulation import Run

_LEAST_BYTES_PER_ROW = {".csv": 45, ".parquet": 3}


@dataclass(frozen=True)
class HouseGame:
    table: AnyTable
    log_suffixes = tuple(_LEAST_BYTES_PER_ROW)

    @property
    def settings(self) -> GameSettings:
        return self.table.settings

    def least_log_bytes(self, hands: int, suffix: str) -> int:
        return hands * len(self.table.seats) * _LEAST_BYTES_PER_ROW[suffix]

    def edge(self) -> Answer:
        return edge_answer(self.table)

    def settle(self, player: str, dealer: str | None, bets: Mapping[str, str], action: str) -> Answer:
        return settle_answer(self.table, self.table.read_hand(player, dealer, bets, action))

    def seated(self, players: Players) -> Self:
        raise InputError("players: only a poker table can seat a Python function; leave it out")

    def replay(self, hand: str) -> Answer:
        from housesim.banked.pages.replay import replay_answer

        return replay_answer(self.table, self.settings.simulation.seed, self.settings.simulation.hand_number(hand))

    def run(self, request: Request, log: LogFile | None) -> Answer:
        from housesim.banked.pages.run import run_answer

        return run_answer(self._simulate(request, "Dealing", log))

    def compare(self, games: Sequence[Self], names: Sequence[str], request: Request) -> Answer:
        from housesim.banked.pages.compare import compare_answer

        runs = [game._simulate(request, f"Dealing {name}") for game, name in zip(games, names, strict=True)]
        return compare_answer(runs, names)

    def _simulate(self, request: Request, label: str, log: LogFile | None = None) -> "Run":
        from housesim.banked.chips import ChipTable
        from housesim.banked.simulation import Run
        from housesim.engine.runner import simulate

        advance = request.start_task(label, request.count)
        trace = simulate(ChipTable(self.table), request.count, request.seed, request.workers, advance)
        if log is None:
            return Run(self.table, request.seed, trace)
        from housesim.banked.hand_log import write_log

        return Run(self.table, request.seed, trace, write_log(self.table, request, log))
