"""A tournament, as the commands see it. The kernel is imported only by those that deal."""

from collections.abc import Mapping, Sequence
from contextlib import nullcontext
from typing import TYPE_CHECKING, Self

from housesim.contract import LogFile, Request
from housesim.core.errors import InputError
from housesim.document.model import Answer
from housesim.games.poker.game import PokerGame
from housesim.games.poker.settings import CASH_KEYS, Settings
from housesim.games.poker.tournament.wording import entry_in_words, structure_in_words

if TYPE_CHECKING:
    from housesim.games.poker.tournament.figures import TournamentRun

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

    def run(self, request: Request, log: LogFile | None) -> Answer:
        from housesim.games.poker.tournament.pages.run import run_answer

        return run_answer(self._play(request, "Playing", log))

    def compare(self, games: Sequence[Self], names: Sequence[str], request: Request) -> Answer:
        from housesim.games.poker.tournament.pages.compare import compare_answer

        runs = [game._play(request, f"Playing {name}") for game, name in zip(games, names, strict=True)]
        return compare_answer(runs, names)

    def _play(self, request: Request, label: str, log: LogFile | None = None) -> "TournamentRun":
        from housesim.engine.runner import simulate_events
        from housesim.games.poker.tournament.figures import TournamentRun
        from housesim.games.poker.tournament.hall import Hall
        from housesim.games.poker.tournament.hand_log import open_log

        advance = request.start_task(label, request.count)
        hand_log = open_log(log, self.settings) if log else None
        with hand_log.writer() if hand_log else nullcontext() as recorder:
            hall = Hall(self.settings, self.players, recorder)
            tally = simulate_events(hall, request.count, request.seed, self._workers(request, log), advance)
        return TournamentRun(hall, request.count, request.seed, tally, hand_log.add_up() if hand_log else None)
