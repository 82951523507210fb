"""A poker tournament, as the commands see it. The kernel is imported only by the methods that deal cards."""

from collections.abc import Mapping
from functools import partial
from typing import TYPE_CHECKING, Self

from housesim.core.progress import Estimate
from housesim.engine.chunks import Simulator, Tally
from housesim.engine.runner import RunningTotals
from housesim.engine.statistics import MarginOfError
from housesim.game_interface import GameKind, LogFile
from housesim.games.poker.charges import tournament_charges_in_words
from housesim.games.poker.game import PokerGame
from housesim.games.poker.settings import CASH_KEYS, Settings
from housesim.records.logs import LogWriter

if TYPE_CHECKING:
    from housesim.games.poker.tournament.results import TournamentRun
    from housesim.games.poker.tournament.simulator import Recorder, TournamentSimulator

_USUAL_TABLE_SIZE = 9


class TournamentGame(PokerGame):
    """A configured poker tournament, with any Python functions that play for entrants."""

    kind = GameKind.TOURNAMENT
    why_no_house_edge = "a tournament has no house edge: the house keeps a fee; use 'housesim run' to see its take"

    @classmethod
    def of(cls, settings: Settings) -> Self:
        """The tournament of a config, with its table size filled in and any cash table keys cleared."""
        assert settings.tournament is not None
        usual = min([_USUAL_TABLE_SIZE, *(variant.max_seats for variant in settings.variant)])
        event = settings.tournament.model_copy(update={"table_size": settings.tournament.table_size or usual})
        seats = tuple(seat.model_copy(update={"buy_in": None}) for seat in settings.seats)
        blank = {key: getattr(Settings(), key) for key in CASH_KEYS}
        return cls(settings.model_copy(update={**blank, "tournament": event, "seats": seats}))

    @property
    def _max_players(self) -> int:
        assert self.settings.tournament is not None
        return self.settings.tournament.field_size

    def minimum_log_bytes(self, events: int, suffix: str) -> int:
        return super().minimum_log_bytes(events * self._max_players, suffix)

    def charges_in_words(self) -> Mapping[str, str]:
        assert self.settings.tournament is not None
        charges = tournament_charges_in_words(self.settings, self.settings.tournament)
        return {**super().charges_in_words(), "tournament": charges}

    def simulator(self) -> Simulator:
        return self._simulator()

    def logging(self, log: LogWriter, before: Tally) -> Simulator:
        from housesim.games.poker.tournament.hand_log import log_format

        simulator = self._simulator(partial(log_format(log.suffix, self.settings).write, log))
        simulator.next_hand += sum(before.get("hands", ()))
        return simulator

    def margin_of_error(self, totals: RunningTotals) -> MarginOfError:
        return MarginOfError.of_mean("the mean duration", self.results(totals).hours_until("rounds").moments)

    def estimates(self, totals: RunningTotals) -> list[Estimate]:
        hours = self.results(totals).hours_until("rounds").moments
        return [Estimate("Mean duration in hours", float(hours.mean), hours.standard_error)]

    def deal_again(self, hand: str) -> object:
        from housesim.games.poker.tournament.simulator import deal_again

        return deal_again(self._simulator(), *self.settings.simulation.event_and_hand(hand))

    def _simulator(self, recorder: "Recorder | None" = None) -> "TournamentSimulator":
        from housesim.games.poker.tournament.simulator import TournamentSimulator

        return TournamentSimulator(self.settings, self.players, recorder)

    def results(self, totals: RunningTotals, log: LogFile | None = None) -> "TournamentRun":
        from housesim.games.poker.tournament.hand_log import log_format
        from housesim.games.poker.tournament.results import TournamentRun

        logged = log_format(log.suffix, self.settings).add_up(log) if log else None
        return TournamentRun(self._simulator(), totals.count, totals.seed, totals.final, logged)
