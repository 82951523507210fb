"""A Thousand Points table, as the commands see it. The kernel is imported only by those that deal."""

from collections.abc import Mapping, Sequence
from contextlib import nullcontext
from dataclasses import dataclass
from typing import TYPE_CHECKING, Self

from housesim.contract import LogFile, Players, Request
from housesim.core.errors import InputError
from housesim.document.model import Answer
from housesim.games.thousand_points.settings import Settings
from housesim.games.thousand_points.wording import fee_in_words, rules_in_words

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

    def settle(self, player: str, dealer: str | None, bets: Mapping[str, str], action: str) -> Answer:
        raise InputError("settle is for games against the house; to see a deal, use 'housesim run', then 'replay'")

    def seated(self, players: Players) -> Self:
        raise InputError("players: only poker seats Python functions; choose each seat's style in the config")

    def replay(self, hand: str) -> Answer:
        from housesim.games.thousand_points.pages.replay import replay_answer

        return replay_answer(self.settings, *self.settings.simulation.event_and_hand(hand))

    def run(self, request: Request, log: LogFile | None) -> Answer:
        from housesim.games.thousand_points.pages.run import run_answer

        return run_answer(self._play(request, "Playing", log))

    def compare(self, games: Sequence[Self], names: Sequence[str], request: Request) -> Answer:
        from housesim.games.thousand_points.pages.compare import compare_answer

        runs = [game._play(request, f"Playing {name}") for game, name in zip(games, names, strict=True)]
        return compare_answer(runs, names)

    def _play(self, request: Request, label: str, log: LogFile | None = None) -> "MatchRun":
        from housesim.engine.runner import simulate_events
        from housesim.games.thousand_points.deal_log import DealLog
        from housesim.games.thousand_points.figures import MatchRun
        from housesim.games.thousand_points.room import Room

        advance = request.start_task(label, request.count)
        deal_log = DealLog(log, self.settings) if log else None
        with deal_log.writer() if deal_log else nullcontext() as recorder:
            room, workers = Room(self.settings, recorder), 1 if log else request.workers
            tally = simulate_events(room, request.count, request.seed, workers, advance)
        return MatchRun(self.settings, request.count, request.seed, tally, deal_log.add_up() if deal_log else None)
