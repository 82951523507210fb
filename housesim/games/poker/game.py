"""A poker table, as the commands see it. The kernel is imported only by those that deal."""

from collections.abc import Mapping, Sequence
from contextlib import nullcontext
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Self

from housesim.contract import LogFile, Players, Request
from housesim.core.errors import InputError
from housesim.document.model import Answer
from housesim.games.poker.settings import Settings
from housesim.games.poker.wording import jackpot_in_words, rake_in_words

if TYPE_CHECKING:
    from housesim.games.poker.figures import PokerRun

_LEAST_BYTES_PER_HAND = {".phhs": 300, ".csv": 80, ".parquet": 10}


@dataclass(frozen=True)
class PokerGame:
    settings: Settings
    players: Players = field(default_factory=dict)
    log_suffixes = tuple(_LEAST_BYTES_PER_HAND)

    def least_log_bytes(self, hands: int, suffix: str) -> int:
        return hands * _LEAST_BYTES_PER_HAND[suffix]

    def takings_in_words(self) -> Mapping[str, str]:
        return {"rake": rake_in_words(self.settings), "jackpot": jackpot_in_words(self.settings), "tournament": "None"}

    def table_in_words(self) -> Mapping[str, str]:
        return {"Rake": rake_in_words(self.settings), "Jackpot": jackpot_in_words(self.settings)}

    def edge(self) -> Answer:
        raise InputError(
            "poker has no house edge: the players play one another, and the house earns a rake that depends on how "
            "they play; use 'housesim run' to measure it"
        )

    def settle(self, player: str, dealer: str | None, bets: Mapping[str, str], action: str) -> Answer:
        raise InputError(
            "settle is for games against the house; to see a poker hand, use 'housesim run', then 'replay'"
        )

    @property
    def _most_players(self) -> int:
        return len(self.settings.each_seat)

    def seated(self, players: Players) -> Self:
        seats = range(1, self._most_players + 1)
        if not isinstance(players, Mapping) or not all(
            seat in seats and callable(each) for seat, each in players.items()
        ):
            raise InputError(
                f"players: takes functions by seat or entrant, from 1 to {len(seats)}; write {{1: my_function}}"
            )
        return replace(self, players=players)

    def replay(self, hand: str) -> Answer:
        from housesim.games.poker.pages.replay import replay_answer

        return replay_answer(self.settings, self.players, self.settings.simulation.hand_number(hand))

    def run(self, request: Request, log: LogFile | None) -> Answer:
        from housesim.games.poker.pages.run import run_answer

        return run_answer(self._simulate(request, "Playing", log))

    def compare(self, games: Sequence[Self], names: Sequence[str], request: Request) -> Answer:
        from housesim.games.poker.pages.compare import compare_answer

        runs = [game._simulate(request, f"Playing {name}") for game, name in zip(games, names, strict=True)]
        return compare_answer(runs, names)

    def _workers(self, request: Request, log: LogFile | None) -> int:
        """A log is written in order, and a user's function may keep state, so either needs a single thread."""
        return 1 if log or self.players else request.workers

    def _simulate(self, request: Request, label: str, log: LogFile | None = None) -> "PokerRun":
        from housesim.engine.runner import simulate
        from housesim.games.poker.figures import PokerRun
        from housesim.games.poker.hand_log import open_log
        from housesim.games.poker.sitting import CashTable

        advance = request.start_task(label, request.count)
        hand_log = open_log(log, self.settings) if log else None
        workers = self._workers(request, log)
        with hand_log.writer() if hand_log else nullcontext() as recorder:
            trace = simulate(
                CashTable(self.settings, self.players, recorder), request.count, request.seed, workers, advance
            )
        return PokerRun(self.settings, self.players, request.seed, trace, hand_log.add_up() if hand_log else None)
