"""A tournament, as the commands see it. The kernel is imported only by those that deal."""

from collections.abc import Mapping, Sequence
from functools import partial
from typing import TYPE_CHECKING, Self

from housesim.contract import LogFile
from housesim.core.errors import InputError
from housesim.document.model import Answer
from housesim.engine.chunks import Playable, Tally
from housesim.engine.margin import Margin
from housesim.engine.runner import Trace
from housesim.games.poker.game import PokerGame
from housesim.games.poker.settings import CASH_KEYS, Settings
from housesim.games.poker.tournament.wording import entry_in_words, structure_in_words
from housesim.records.logs import LogWriter

if TYPE_CHECKING:
    from housesim.games.poker.tournament.figures import TournamentRun
    from housesim.games.poker.tournament.hall import Hall, Recorder

_USUAL_TABLE_SIZE = 9


class TournamentGame(PokerGame):
    @classmethod
    def of(cls, settings: Settings) -> Self:
        """With its table size filled in, and nothing left of a cash table that it may extend."""
        assert settings.tournament is not None
        usual = min([_USUAL_TABLE_SIZE, *(variant.most_seats for variant in settings.variant)])
        event = settings.tournament.model_copy(update={"table_size": settings.tournament.table_size or usual})
        seats = tuple(seat.model_copy(update={"buy_in": None}) for seat in settings.seats)
        blank = {key: getattr(Settings(), key) for key in CASH_KEYS}
        return cls(settings.model_copy(update={**blank, "tournament": event, "seats": seats}))

    @property
    def _most_players(self) -> int:
        assert self.settings.tournament is not None
        return self.settings.tournament.field_size

    def least_log_bytes(self, events: int, suffix: str) -> int:
        return super().least_log_bytes(events * self._most_players, suffix)

    def takings_in_words(self) -> Mapping[str, str]:
        assert self.settings.tournament is not None
        entry = entry_in_words(self.settings, self.settings.tournament)
        return {**super().takings_in_words(), "tournament": f"An entry of {entry}"}

    def table_in_words(self) -> Mapping[str, str]:
        assert self.settings.tournament is not None
        return structure_in_words(self.settings, self.settings.tournament)

    def edge(self) -> Answer:
        raise InputError("a tournament has no house edge: the house keeps a fee; use 'housesim run' to see its take")

    def replay(self, hand: str) -> Answer:
        from housesim.games.poker.tournament.pages.replay import replay_answer

        return replay_answer(self.settings, self.players, *self.settings.simulation.event_and_hand(hand))

    def playable(self) -> Playable:
        return self._hall()

    def logging(self, log: LogWriter, before: Tally) -> Playable:
        from housesim.games.poker.tournament.hand_log import log_format

        hall = self._hall(partial(log_format(log.suffix, self.settings).write, log))
        hall.next_hand += sum(before.get("hands", ()))
        return hall

    def margin(self, trace: Trace) -> Margin:
        return Margin.of_mean("the mean duration", self._events(trace).hours_until("rounds").moments)

    def report(self, trace: Trace, log: LogFile | None) -> Answer:
        from housesim.games.poker.tournament.pages.run import run_answer

        return run_answer(self._events(trace, log))

    def compare(self, games: Sequence[Self], names: Sequence[str], traces: Sequence[Trace]) -> Answer:
        from housesim.games.poker.tournament.pages.compare import compare_answer

        return compare_answer([game._events(trace) for game, trace in zip(games, traces, strict=True)], names)

    def _hall(self, recorder: "Recorder | None" = None) -> "Hall":
        from housesim.games.poker.tournament.hall import Hall

        return Hall(self.settings, self.players, recorder)

    def _events(self, trace: Trace, log: LogFile | None = None) -> "TournamentRun":
        from housesim.games.poker.tournament.figures import TournamentRun
        from housesim.games.poker.tournament.hand_log import log_format

        totals = log_format(log.suffix, self.settings).add_up(log) if log else None
        return TournamentRun(self._hall(), trace.count, trace.seed, trace.final, totals)
