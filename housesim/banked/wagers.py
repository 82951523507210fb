"""The bets of a house-banked game, and what becomes of them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction

from housesim.core.odds import format_odds
from housesim.document.tables import Term

Bets = Mapping[str, int]
"""The bets that a seat places before the deal, by spot. None is zero."""


@dataclass(frozen=True)
class Spot(Term):
    """A place on the layout that has its own accounts: a bet, or a prize with no stake."""

    takes_stake: bool = True
    is_capped: bool = True
    """Whether its winnings count towards a cap on payouts."""
    keeps_stake: bool = False
    """The house collects the bet before the deal, so its prizes are quoted "for 1"."""

    def odds_in_words(self, odds: Fraction) -> str:
        return format_odds(odds + 1).replace("to", "for") if self.keeps_stake else format_odds(odds)


@dataclass(frozen=True)
class Wager(Term):
    """Spots whose house edge is stated together, per unit of the bet on the first."""

    spots: tuple[Spot, ...]

    def first_bet(self, bets: Bets) -> int:
        return bets.get(self.spots[0].name, 0)

    def own_lines(self, lines: "Sequence[Line]") -> "list[Line]":
        return [line for line in lines if line.spot in self.spots]


@dataclass(frozen=True)
class Line:
    """What became of one spot in one hand."""

    spot: Spot
    reason: str
    staked: int = 0
    stake_returned: int = 0
    winnings: int = 0

    @property
    def paid(self) -> int:
        return self.stake_returned + self.winnings

    @property
    def net(self) -> int:
        return self.paid - self.staked


def net_of(lines: Sequence[Line]) -> int:
    return sum(line.net for line in lines)


@dataclass(frozen=True)
class Outlay:
    """What some of a seat's outcomes cost the house besides its own lines: a prize to another seat, or to the fund."""

    spot: Spot
    units: int
    outcomes: Sequence[int]
    to_seat: int | None


@dataclass(frozen=True)
class ExtraPrize:
    """Outlays as a seat receives them, in the long run, on top of its own outcome."""

    spot: Spot
    label: str
    combinations: Fraction
    units: Fraction
