"""A Thousand Points table, as the commands see it. The kernel is imported only by the methods that deal cards."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING, Self

from housesim.core.errors import InputError
from housesim.core.progress import Estimate
from housesim.engine.chunks import Simulator, Tally
from housesim.engine.runner import RunningTotals
from housesim.engine.statistics import MarginOfError
from housesim.game_interface import GameKind, LogFile, Players
from housesim.games.thousand_points.settings import Settings, fee_in_words
from housesim.records.logs import LogWriter

if TYPE_CHECKING:
    from housesim.games.thousand_points.results import MatchRun

_MIN_BYTES_PER_DEAL = {".csv": 200, ".parquet": 40}


@dataclass(frozen=True)
class ThousandPoints:
    """A configured Thousand Points table, of either form. It implements `contract.Game`."""

    settings: Settings
    kind = GameKind.MATCH
    why_no_house_edge = (
        "Thousand Points has no house edge: the players play one another, and the house charges for the seat; "
        "use 'housesim run' to see its take"
    )
    log_suffixes = tuple(_MIN_BYTES_PER_DEAL)

    def minimum_log_bytes(self, matches: int, suffix: str) -> int:
        return matches * _MIN_BYTES_PER_DEAL[suffix]

    def charges_in_words(self) -> Mapping[str, str]:
        return {"seat_fee": fee_in_words(self.settings)}

    def seated(self, players: Players) -> Self:
        raise InputError("players: only poker seats Python functions; choose each seat's style in the config")

    def simulator(self) -> Simulator:
        from housesim.games.thousand_points.simulator import MatchSimulator

        return MatchSimulator(self.settings)

    def logging(self, log: LogWriter, before: Tally) -> Simulator:
        from housesim.games.thousand_points.deal_log import DealLog
        from housesim.games.thousand_points.simulator import MatchSimulator

        return MatchSimulator(self.settings, partial(DealLog(self.settings).write, log))

    def margin_of_error(self, totals: RunningTotals) -> MarginOfError:
        return MarginOfError.of_mean("the mean length of a match", self.results(totals).length.moments)

    def estimates(self, totals: RunningTotals) -> list[Estimate]:
        length = self.results(totals).length.moments
        return [Estimate("Mean length of a match in deals", float(length.mean), length.standard_error)]

    def deal_again(self, hand: str) -> object:
        from housesim.games.thousand_points.simulator import deal_again

        return deal_again(self.settings, *self.settings.simulation.event_and_hand(hand))

    def results(self, totals: RunningTotals, log: LogFile | None = None) -> "MatchRun":
        from housesim.games.thousand_points.results import MatchRun

        if log is None:
            return MatchRun(self.settings, totals.count, totals.seed, totals.final, None)
        from housesim.games.thousand_points.deal_log import DealLog

        return MatchRun(self.settings, totals.count, totals.seed, totals.final, DealLog(self.settings).add_up(log))
