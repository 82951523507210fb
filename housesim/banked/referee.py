"""What a house-banked game must supply for its table logs to be audited. Cards come packed, in arrays."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from housesim.banked.table import AnyTable, Bets, Line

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


@dataclass(frozen=True)
class Luck:
    """Departures from a mean, each with the second and third moments of what it might have been."""

    departure: Reals
    variance: Reals
    third_moment: Reals


class Referee(ABC):
    table: AnyTable
    situation_count: int
    """A situation is all that the cards of one seat and the dealer decide, as a number."""
    category_chances: Mapping[str, float]

    @abstractmethod
    def as_placed(self, bets: Bets, action: str | None) -> tuple[Bets, str]:
        """Every bet made and the decision, from what a log has of them. Raises ValueError if they contradict."""

    @abstractmethod
    def broken_rules(self, bets: Bets, decision: str) -> Iterator[tuple[str, str, int | None]]:
        """The spot of each bet that should have been refused, the reason, and the nearest bet that is allowed."""

    @abstractmethod
    def situations(self, own: Numbers, dealers: Numbers) -> Numbers: ...

    @abstractmethod
    def settle(self, situation: int, bets: Bets, decision: str) -> Sequence[Line]:
        """Raises CannotSettleError."""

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
