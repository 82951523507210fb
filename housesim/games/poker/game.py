"""A poker table, as the commands see it. The kernel is imported only by those that deal."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from typing import TYPE_CHECKING, Self

from housesim.contract import LogFile, Players
from housesim.core.errors import InputError
from housesim.document.model import Answer
from housesim.engine.chunks import Playable, Tally
from housesim.engine.margin import Margin
from housesim.engine.runner import Trace
from housesim.games.poker.settings import Settings
from housesim.games.poker.wording import jackpot_in_words, rake_in_words
from housesim.records.logs import LogWriter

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

    def settle(self, cards: Mapping[str, str], bets: Mapping[str, str], action: str) -> Answer:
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

    def playable(self) -> Playable:
        from housesim.games.poker.sitting import CashTable

        return CashTable(self.settings, self.players)

    def logging(self, log: LogWriter, before: Tally) -> Playable:
        from housesim.games.poker.hand_log import log_format
        from housesim.games.poker.sitting import CashTable

        return CashTable(self.settings, self.players, partial(log_format(log.suffix, self.settings).write, log))

    def margin(self, trace: Trace) -> Margin:
        take = self._figures(trace).per_hand
        return Margin.relative("the house's take per hand", trace.count, float(take.value), take.standard_error)

    def report(self, trace: Trace, log: LogFile | None) -> Answer:
        from housesim.games.poker.pages.run import run_answer

        return run_answer(self._figures(trace, log))

    def compare(self, games: Sequence[Self], names: Sequence[str], traces: Sequence[Trace]) -> Answer:
        from housesim.games.poker.pages.compare import compare_answer

        return compare_answer([game._figures(trace) for game, trace in zip(games, traces, strict=True)], names)

    def _figures(self, trace: Trace, log: LogFile | None = None) -> "PokerRun":
        from housesim.games.poker.figures import PokerRun
        from housesim.games.poker.hand_log import log_format

        totals = log_format(log.suffix, self.settings).add_up(log) if log else None
        return PokerRun(self.settings, self.players, trace, totals)
