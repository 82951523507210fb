"""What the commands ask of a game, whether the house banks it or only rakes it."""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Protocol, Self, runtime_checkable

from housesim.config.settings import GameSettings
from housesim.core.turn import Turn
from housesim.document.model import Answer

if TYPE_CHECKING:
    from housesim.engine.chunks import Playable, Tally
    from housesim.engine.margin import Margin
    from housesim.engine.runner import Trace
    from housesim.records.logs import LogWriter

Players = Mapping[int, Callable[[Turn], object]]
"""Functions by seat number, from 1."""


@dataclass(frozen=True)
class LogFile:
    """A finished log, under a passing name. `suffix` names its format."""

    path: Path
    suffix: str


class Game(Protocol):
    """One configured table."""

    @property
    def settings(self) -> GameSettings: ...

    @property
    def log_suffixes(self) -> Collection[str]: ...

    def least_log_bytes(self, count: int, suffix: str, /) -> int: ...

    def edge(self) -> Answer: ...

    def settle(self, cards: Mapping[str, str], bets: Mapping[str, str], action: str) -> Answer: ...

    def seated(self, players: Players) -> Self:
        """The same table, with Python functions playing some of its seats."""

    def replay(self, hand: str) -> Answer:
        """A hand, as the user named it, of the run that the settings' `simulation` describes."""

    def playable(self) -> "Playable": ...

    def logging(self, log: "LogWriter", before: "Tally") -> "Playable":
        """One that also writes each hand, for a single thread. `before` counts what the log holds already."""

    def margin(self, trace: "Trace") -> "Margin":
        """Of the figure that `--precision` is about."""

    def report(self, trace: "Trace", log: LogFile | None) -> Answer: ...

    def compare(self, games: Sequence[Self], names: Sequence[str], traces: "Sequence[Trace]") -> Answer:
        """Hold each of `games` against the first, which is this one."""


@runtime_checkable
class Hosted(Protocol):
    """A game in which the house takes no side, and only charges."""

    def takings_in_words(self) -> Mapping[str, str]:
        """By each key of the config under which the house can charge, whether or not it does."""

    def table_in_words(self) -> Mapping[str, str]: ...
