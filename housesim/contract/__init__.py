"""What the commands ask of a game, whether the house banks it or only rakes it."""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Protocol, Self, runtime_checkable

from housesim.config.settings import GameSettings
from housesim.core.turn import Turn
from housesim.document.model import Answer

Players = Mapping[int, Callable[[Turn], object]]
"""Functions by seat number, from 1."""


@dataclass(frozen=True)
class Request:
    count: int
    """Of hands, or of events: the settings' `run_unit` says which."""
    seed: int
    workers: int
    start_task: Callable[[str, int], Callable[[int], None]]
    """Given a label and a count, gives the function that reports progress through them."""


@dataclass(frozen=True)
class LogFile:
    """Where to write a log, under a passing name. `suffix` names its format."""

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

    def settle(self, player: str, dealer: str | None, bets: Mapping[str, str], action: str) -> Answer: ...

    def seated(self, players: Players) -> Self:
        """The same table, with Python functions playing some of its seats."""

    def replay(self, hand: str) -> Answer:
        """A hand, as the user named it, of the run that the settings' `simulation` describes."""

    def run(self, request: Request, log: LogFile | None) -> Answer: ...

    def compare(self, games: Sequence[Self], names: Sequence[str], request: Request) -> Answer:
        """Hold each of `games` against the first, which is this one."""


@runtime_checkable
class Hosted(Protocol):
    """A game in which the house takes no side, and only charges."""

    def takings_in_words(self) -> Mapping[str, str]:
        """By each key of the config under which the house can charge, whether or not it does."""

    def table_in_words(self) -> Mapping[str, str]: ...
