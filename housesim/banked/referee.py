"""What a house-banked game must supply for its table logs to be audited. Cards come packed, in arrays."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from housesim.banked.changes import Surroundings
from housesim.banked.table import AnyTable
from housesim.banked.wagers import Bets, Line, Spot

Numbers = NDArray[Any]
Reals = NDArray[np.float64]


class CannotSettleError(ValueError):
    """The record holds too little to say what was due."""


@dataclass(frozen=True)
class Misfit:
    """Some rows that were all paid `excess` more than these lines, or less."""

    situation: int
    lines: Sequence[Line]
    excess: int
    rows: int


@dataclass(frozen=True)
class Claim:
    """A row's part in what a deal's seats share. None where the row holds too little to tell."""

    winnings: int | None
    """Those that count towards a cap."""
    envied: str | None
    """The hand for which others get a prize; empty for any other."""
    can_envy: bool
    wins_meter: bool


@dataclass(frozen=True)
class Mistake:
    """A way in which a table may really be paying. The rows that it changes are `subject`, and it is `cause`."""

    subject: str
    cause: str
    changed: "Callable[[Referee], Referee]" = lambda referee: referee
    repaid: Callable[[Sequence[Line]], Sequence[Line]] = lambda lines: lines


@dataclass(frozen=True)
class Prospects:
    """What a seat with given bets and decision can expect, by the class of its hand, in units of money.

    `expected` is the result of best play before the deal, less what this decision gives up with this hand. So the
    real result departs from it by luck alone, whatever the player's strategy.
    """

    expected: Reals
    variance: Reals
    third_moment: float
    exposure: float
    """What rides on the dealer's cards, in the unit of `Referee.covariances`."""
    boldness: NDArray[np.int8]
    """1 where best play would have folded, -1 where it would have played on, and otherwise 0."""
    side_exposure: float = 0
    """For side bets that the dealer's cards help: the product of two seats' is their covariance."""


@dataclass(frozen=True)
class Luck:
    """Departures from a mean, each with the second and third moments of what it might have been."""

    departure: Reals
    variance: Reals
    third_moment: Reals


class Referee(ABC):
    table: AnyTable
    joins_seats: bool
    """Whether a row's due can turn on its surroundings."""
    situation_count: int
    """A situation is all that the cards of one seat and the dealer decide, as a number."""
    category_chances: Mapping[str, float]

    @property
    def spots(self) -> Sequence[Spot]:
        """All that the game has, since a log may record a bet that the table's rules lack."""
        return [spot for wager in self.table.possible_wagers for spot in wager.spots]

    @abstractmethod
    def as_placed(self, bets: Bets, action: str | None) -> tuple[Bets, str]:
        """Every bet made and the decision, from what a log has of them. Raises ValueError if they contradict."""

    @abstractmethod
    def broken_rules(self, bets: Bets, decision: str) -> Iterator[tuple[str, str, int | None]]:
        """The spot of each bet that should have been refused, the reason, and the nearest bet that is allowed."""

    @abstractmethod
    def situations(self, own: Numbers, dealers: Numbers) -> Numbers: ...

    @abstractmethod
    def settle(self, situation: int, bets: Bets, decision: str, surroundings: Surroundings) -> Sequence[Line]:
        """Raises CannotSettleError."""

    @abstractmethod
    def claim(self, situation: int, bets: Bets, decision: str) -> Claim: ...

    @abstractmethod
    def due_alone(self, situation: int, bets: Bets, decision: str) -> int:
        """With no cap, no envy and the meter at its seed, which is how `prospects` sees a hand."""

    @abstractmethod
    def cards_in_words(self, packed: int) -> str: ...

    @abstractmethod
    def mistakes(self, misfits: Sequence[Misfit]) -> Iterator[Mistake]:
        """The game's other rules, and the paytable lines that `misfits` suggest."""

    @abstractmethod
    def hand_classes(self, own: Numbers) -> Numbers: ...

    @abstractmethod
    def prospects(self, bets: Bets, decision: str) -> Prospects: ...

    @abstractmethod
    def covariances(self, classes: Numbers, other_classes: Numbers) -> Reals:
        """Between the results of two seats that play against the same dealer's cards."""

    @abstractmethod
    def luck_in_dealers_cards(self, own: Numbers, dealers: Numbers) -> Luck:
        """How much better than usual each hand would do if played, given what the dealer holds."""

    @abstractmethod
    def categories(self, cards: Numbers) -> Numbers:
        """As places in `category_chances`."""

    @abstractmethod
    def percentiles(self, cards: Numbers) -> Reals:
        """The share of all hands that each beats."""
