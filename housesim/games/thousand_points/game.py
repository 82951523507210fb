"""A Thousand Points table, as the commands see it. The kernel is imported only by those that deal."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING, Self

from housesim.contract import LogFile, Players
from housesim.core.errors import InputError
from housesim.document.model import Answer
from housesim.engine.chunks import Playable, Tally
from housesim.engine.margin import Margin
from housesim.engine.runner import Trace
from housesim.games.thousand_points.settings import Settings
from housesim.games.thousand_points.wording import fee_in_words, rules_in_words
from housesim.records.logs import LogWriter

if TYPE_CHECKING:
    from housesim.games.thousand_points.figures import MatchRun

_LEAST_BYTES_PER_DEAL = {".csv": 200, ".parquet": 40}


@dataclass(frozen=True)
class ThousandPoints:
    settings: Settings
    log_suffixes = tuple(_LEAST_BYTES_PER_DEAL)

    def least_log_bytes(self, matches: int, suffix: str) -> int:
        return matches * _LEAST_BYTES_PER_DEAL[suffix]

    def takings_in_words(self) -> Mapping[str, str]:
        return {"seat_fee": fee_in_words(self.settings)}

    def table_in_words(self) -> Mapping[str, str]:
        return rules_in_words(self.settings)

    def edge(self) -> Answer:
        raise InputError(
            "Thousand Points has no house edge: the players play one another, and the house charges for the seat; "
            "use 'housesim run' to see its take"
        )

    def settle(self, cards: Mapping[str, str], bets: Mapping[str, str], action: str) -> Answer:
        raise InputError("settle is for games against the house; to see a deal, use 'housesim run', then 'replay'")

    def seated(self, players: Players) -> Self:
        raise InputError("players: only poker seats Python functions; choose each seat's style in the config")

    def replay(self, hand: str) -> Answer:
        from housesim.games.thousand_points.pages.replay import replay_answer

        return replay_answer(self.settings, *self.settings.simulation.event_and_hand(hand))

    def playable(self) -> Playable:
        from housesim.games.thousand_points.room import Room

        return Room(self.settings)

    def logging(self, log: LogWriter, before: Tally) -> Playable:
        from housesim.games.thousand_points.deal_log import DealLog
        from housesim.games.thousand_points.room import Room

        return Room(self.settings, partial(DealLog(self.settings).write, log))

    def margin(self, trace: Trace) -> Margin:
        return Margin.of_mean("the mean length of a match", self._figures(trace).length.moments)

    def report(self, trace: Trace, log: LogFile | None) -> Answer:
        from housesim.games.thousand_points.pages.run import run_answer

        return run_answer(self._figures(trace, log))

    def compare(self, games: Sequence[Self], names: Sequence[str], traces: Sequence[Trace]) -> Answer:
        from housesim.games.thousand_points.pages.compare import compare_answer

        return compare_answer([game._figures(trace) for game, trace in zip(games, traces, strict=True)], names)

    def _figures(self, trace: Trace, log: LogFile | None = None) -> "MatchRun":
        from housesim.games.thousand_points.figures import MatchRun

        if log is None:
            return MatchRun(self.settings, trace.count, trace.seed, trace.final, None)
        from housesim.games.thousand_points.deal_log import DealLog

        return MatchRun(self.settings, trace.count, trace.seed, trace.final, DealLog(self.settings).add_up(log))
