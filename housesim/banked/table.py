"""What a house-banked game must supply."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cached_property
from typing import TYPE_CHECKING, Any, Generic, Protocol, Self, TypeVar

import numpy as np
from numpy.typing import NDArray

from housesim.banked.changes import Change, Changes, MeterReadings
from housesim.banked.wagers import Bets, ExtraPrize, Line, Outlay, Spot, Wager
from housesim.config.settings import GameSettings
from housesim.core.money import Currency
from housesim.document.model import Section
from housesim.engine.chunks import Tally

if TYPE_CHECKING:
    import polars as pl

    from housesim.banked.referee import Referee

Outcome = TypeVar("Outcome")


@dataclass(frozen=True)
class JointWeights:
    """`weights[a, b] / total` is the chance of outcome `a` at one seat and `b` at another, in the same deal."""

    weights: NDArray[np.object_]
    total: int


@dataclass(frozen=True)
class DealtHands:
    """`cards[position, hand]`, and `outcomes[seat, hand]` as indexes into the table's outcomes."""

    cards: NDArray[np.uint8]
    outcomes: NDArray[np.uint8] | NDArray[np.uint16]
    changes: Mapping[Change, Changes] = field(default_factory=dict)
    counters: Tally = field(default_factory=dict)
    meter: MeterReadings | None = None


class Dealer(Protocol):
    def deal(self, hands: int) -> DealtHands:
        """Deal and play the next `hands` hands of a chunk."""


@dataclass(frozen=True)
class GivenHand(Generic[Outcome]):
    """A hand that a user asked to have settled."""

    outcome: Outcome
    bets: Bets
    facts: Mapping[str, str]
    warnings: Sequence[str]


@dataclass(frozen=True)
class Remarks:
    """What only the game can say about a table or a comparison: more JSON keys, and the sections that show them."""

    data: Mapping[str, Any]
    summary: Sequence[str]
    sections: Sequence[Section]
    warnings: Sequence[str] = ()


class HouseTable(ABC, Generic[Outcome]):
    """One table of a house-banked game, with its rules, paytables and seats. Seats are numbered from 0."""

    settings: GameSettings
    title: str
    wagers: Sequence[Wager]
    deals: int
    """How many equally likely deals one seat can meet."""
    outcomes: Sequence[Outcome]
    """All that a simulated hand can reduce to, in the order that pages list them."""
    seat_bets: Sequence[Bets]
    payout_cap: int | None = None
    """On the winnings of one deal. A lone seat's `settlements` include it, and those of several do not."""

    @abstractmethod
    def settle(self, outcome: Outcome, bets: Bets) -> Sequence[Line]:
        """The one settlement function, which exact math, simulation and single hands all use."""

    @abstractmethod
    def combinations(self, seat: int) -> Sequence[Fraction]:
        """How many of the deals end in each outcome; a mean, where the seat's play involves chance."""

    @abstractmethod
    def joint_weights(self, seat: int, other_seat: int) -> JointWeights: ...

    @abstractmethod
    def open_dealer(self, seed: int, chunk: int) -> Dealer: ...

    @abstractmethod
    def log_rows(self, dealt: DealtHands, first_hand: int) -> "pl.DataFrame":
        """One row per seat per hand, with at least `seat`, `paid` and a column for each spot that takes a stake."""

    @abstractmethod
    def read_hand(
        self, player: str, dealer: str | None, bets: Mapping[str, str], action: str
    ) -> GivenHand[Outcome]: ...

    @abstractmethod
    def given_hands(self, dealt: DealtHands) -> Sequence[GivenHand[Outcome]]:
        """Each seat's part in the first of some dealt hands."""

    @abstractmethod
    def hand_name(self, outcome: Outcome) -> str:
        """The player's hand, as the payout table lists it."""

    @abstractmethod
    def ending(self, outcome: Outcome) -> str:
        """How the seat's first wager ended against the dealer."""

    @abstractmethod
    def sheet_row(self, wager: Wager, outcome: Outcome) -> str:
        """The row of the game-math sheet that `outcome` belongs to."""

    @abstractmethod
    def rules_in_words(self) -> Mapping[str, str]:
        """Every rule and paytable, by a label that is the same for all tables that have it."""

    @abstractmethod
    def paytable_sources(self) -> Mapping[str, str]:
        """Where each paytable says that it comes from, by the label of its spot."""

    @abstractmethod
    def strategy_name(self, seat: int) -> str:
        """The strategy as the config gives it."""

    @abstractmethod
    def strategy_in_words(self, seat: int) -> str:
        """What that strategy does at this table."""

    @abstractmethod
    def optimal_strategy_in_words(self, seat: int) -> str: ...

    @abstractmethod
    def played_optimally(self) -> Self:
        """The same table, with every seat making no mistake."""

    @abstractmethod
    def steps_towards(self, other: Self) -> Sequence[tuple[str, Self]]:
        """This table changed into `other` one named aspect at a time."""

    @abstractmethod
    def remarks_on(self, tables: Sequence[Self], names: Sequence[str]) -> Remarks:
        """What the game has to add to a comparison of `tables`, of which this is the first."""

    def payout_row(self, spot: Spot, outcome: Outcome) -> str:
        """The hand that `spot` is paid on."""
        return self.hand_name(outcome)

    @property
    def has_joint_weights(self) -> bool:
        """Without them, how the seats' results move together is measured on a sample of deals."""
        return True

    @property
    def possible_wagers(self) -> Sequence[Wager]:
        """All that the game has, whether or not this table offers them."""
        return self.wagers

    @property
    def shares_a_cap(self) -> bool:
        """Whether several seats can together win more than the cap, so that its effect has to be dealt."""
        return False

    def deal_in_blocks(self, dealer: Dealer, hands: int) -> Iterator[DealtHands]:
        """The dealer's next `hands` hands, a few at a time so that memory stays flat."""
        size = self._hands_at_once
        for start in range(0, hands, size):
            yield dealer.deal(min(size, hands - start))

    @cached_property
    def _hands_at_once(self) -> int:
        # Sharing out a cap takes a few kilobytes for each deal that is over it, on every thread.
        return 1 << 13 if self.shares_a_cap else 1 << 16

    def without_cap(self) -> Self:
        return self

    def outlays(self, _seat: int, /) -> Sequence[Outlay]:
        return ()

    def extra_prizes(self, _seat: int, /) -> Sequence[ExtraPrize]:
        return ()

    def own_remarks(self) -> Remarks:
        """What the game has to add to its sheet."""
        return Remarks({}, [], [])

    @cached_property
    def has_fund(self) -> bool:
        return any(outlay.to_seat is None for seat in self.seats for outlay in self.outlays(seat))

    def referee(self) -> "Referee | None":
        """None for a game whose logs cannot be audited."""
        return None

    @property
    def currency(self) -> Currency:
        return self.settings.currency

    @property
    def seats(self) -> range:
        return range(len(self.seat_bets))

    @cached_property
    def spots(self) -> tuple[Spot, ...]:
        return tuple(spot for wager in self.wagers for spot in wager.spots)

    @cached_property
    def placed_wagers(self) -> tuple[Wager, ...]:
        return tuple(wager for wager in self.wagers if any(map(wager.first_bet, self.seat_bets)))

    @cached_property
    def settlements(self) -> Sequence[Sequence[Sequence[Line]]]:
        """The lines of `[seat][outcome]`."""
        return [[self.settle(outcome, bets) for outcome in self.outcomes] for bets in self.seat_bets]


AnyTable = HouseTable[Any]
