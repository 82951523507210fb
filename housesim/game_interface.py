"""What the commands ask of a game, whether the house banks it or only rakes it."""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass
from enum import Enum, auto
from pathlib import Path
from typing import TYPE_CHECKING, Protocol, Self, runtime_checkable

from housesim.config.settings import GameSettings
from housesim.core.progress import Estimate
from housesim.core.turn import Turn
from housesim.ledger import Books

if TYPE_CHECKING:
    from housesim.engine.chunks import Simulator, Tally
    from housesim.engine.runner import RunningTotals
    from housesim.engine.statistics import MarginOfError
    from housesim.records.logs import LogWriter

Players = Mapping[int, Callable[[Turn], object]]
"""Functions by seat number, from 1."""


@dataclass(frozen=True)
class LogFile:
    """A finished hand log, still under its temporary name. `suffix` names its format."""

    path: Path
    suffix: str


class GameKind(Enum):
    """The kinds of game. Each has its own results, and its own views of them."""

    HOUSE = auto()
    CASH_TABLE = auto()
    TOURNAMENT = auto()
    MATCH = auto()


class SimulatedRun:
    """What the results of every game's run have. `count` is of hands, or of whole tournaments or matches."""

    settings: GameSettings
    seed: int
    count: int
    books: Books
    python_seats: Sequence[int] | None = None
    """The seats that a user's functions played. None in a game that cannot seat them."""

    @property
    def is_sound(self) -> bool:
        """Whether the run passed all its checks of itself."""
        return self.books.reconciled


class Game(Protocol):
    """One configured table, of any game."""

    @property
    def kind(self) -> GameKind:
        """Which kind of game this is, which picks its views."""

    @property
    def settings(self) -> GameSettings: ...

    @property
    def log_suffixes(self) -> Collection[str]:
        """The file extensions of the log formats that the game can write."""

    def minimum_log_bytes(self, count: int, suffix: str, /) -> int:
        """A lower bound on the size of a log of `count` hands or events, to refuse one that cannot fit."""

    def seated(self, players: Players) -> Self:
        """The same table, with Python functions playing some of its seats."""

    def simulator(self) -> "Simulator":
        """What the engine plays the game through."""

    def logging(self, log: "LogWriter", before: "Tally") -> "Simulator":
        """A simulator that also writes each hand, for a single thread. `before` counts what the log holds already."""

    def margin_of_error(self, totals: "RunningTotals") -> "MarginOfError":
        """How closely the run so far pins down the figure that `--precision` is about."""

    def estimates(self, totals: "RunningTotals") -> Sequence[Estimate]:
        """The main figures of the run so far, to show while it goes on."""

    def results(self, totals: "RunningTotals", log: LogFile | None = None) -> SimulatedRun:
        """The ledger and the figures of a finished run. The ledger is checked against the log, if there is one."""

    def deal_again(self, hand: str) -> object:
        """One hand, as the user named it, of the run that the settings' `simulation` describes."""


@runtime_checkable
class NonBankedGame(Protocol):
    """A game in which the house takes no side, and only charges."""

    @property
    def why_no_house_edge(self) -> str:
        """What `edge` tells a user who asks for one."""

    def charges_in_words(self) -> Mapping[str, str]:
        """What the house charges, in words, by each config key under which it can, whether or not it does."""
