"""A poker cash table, as the commands see it. The kernel is imported only by the methods that deal cards."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import partial
from typing import TYPE_CHECKING, ClassVar, Self

from housesim.core.errors import InputError
from housesim.core.progress import Estimate
from housesim.engine.chunks import Simulator, Tally
from housesim.engine.runner import RunningTotals
from housesim.engine.statistics import MarginOfError
from housesim.game_interface import GameKind, LogFile, Players, SimulatedRun
from housesim.games.poker.charges import jackpot_in_words, rake_in_words
from housesim.games.poker.settings import Settings
from housesim.records.logs import LogWriter

if TYPE_CHECKING:
    from housesim.games.poker.results import PokerRun

_MIN_BYTES_PER_HAND = {".phhs": 300, ".csv": 80, ".parquet": 10}


@dataclass(frozen=True)
class PokerGame:
    """A configured poker cash table, with any Python functions that play its seats. It implements `contract.Game`."""

    settings: Settings
    players: Players = field(default_factory=dict)
    kind: ClassVar = GameKind.CASH_TABLE
    why_no_house_edge: ClassVar = (
        "poker has no house edge: the players play one another, and the house earns a rake that depends on how "
        "they play; use 'housesim run' to measure it"
    )
    log_suffixes = tuple(_MIN_BYTES_PER_HAND)

    def minimum_log_bytes(self, hands: int, suffix: str) -> int:
        return hands * _MIN_BYTES_PER_HAND[suffix]

    def charges_in_words(self) -> Mapping[str, str]:
        return {"rake": rake_in_words(self.settings), "jackpot": jackpot_in_words(self.settings), "tournament": "None"}

    @property
    def _max_players(self) -> int:
        return len(self.settings.each_seat)

    def seated(self, players: Players) -> Self:
        seats = range(1, self._max_players + 1)
        if not isinstance(players, Mapping) or not all(
            seat in seats and callable(each) for seat, each in players.items()
        ):
            raise InputError(
                f"players: takes functions by seat or entrant, from 1 to {len(seats)}; write {{1: my_function}}"
            )
        return replace(self, players=players)

    def simulator(self) -> Simulator:
        from housesim.games.poker.simulator import CashTableSimulator

        return CashTableSimulator(self.settings, self.players)

    def logging(self, log: LogWriter, before: Tally) -> Simulator:
        from housesim.games.poker.hand_log import log_format
        from housesim.games.poker.simulator import CashTableSimulator

        return CashTableSimulator(
            self.settings, self.players, partial(log_format(log.suffix, self.settings).write, log)
        )

    def margin_of_error(self, totals: RunningTotals) -> MarginOfError:
        take = self._figures(totals).per_hand
        return MarginOfError.relative("the house's take per hand", totals.count, float(take.value), take.standard_error)

    def results(self, totals: RunningTotals, log: LogFile | None = None) -> SimulatedRun:
        return self._figures(totals, log)

    def estimates(self, totals: RunningTotals) -> list[Estimate]:
        currency = self.settings.currency
        rake = currency.approximate(int(totals.final["rake"].sum())) / totals.count
        return [Estimate(f"Rake per hand ({currency.code})", rake)]

    def deal_again(self, hand: str) -> object:
        from housesim.games.poker.simulator import deal_again

        return deal_again(self.settings, self.players, self.settings.simulation.hand_number(hand))

    def _figures(self, totals: RunningTotals, log: LogFile | None = None) -> "PokerRun":
        from housesim.games.poker.hand_log import log_format
        from housesim.games.poker.results import PokerRun

        logged = log_format(log.suffix, self.settings).add_up(log) if log else None
        return PokerRun(self.settings, self.players, totals, logged)
