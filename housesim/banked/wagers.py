"""The betting spots of a house game, their payouts, and what the other seats and earlier deals add to those.

A `Spot` is where a bet is placed, and a `Wager` is the spots that share one house edge, such as the Ante and the Play.
What a spot pays is its `Bet`, in `definition.py`.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from enum import StrEnum
from fractions import Fraction
from typing import Any

import numpy as np
from numpy.typing import NDArray

from housesim.core.odds import format_odds
from housesim.core.words import Labeled

Stakes = Mapping[str, int]
"""Amounts in the smallest unit of money, by the name of the bet."""

LOST = Fraction(-1)
"""The odds of a line that loses."""


@dataclass(frozen=True)
class Spot(Labeled):
    """A betting spot on the layout, which has its own accounts in the ledger. A bonus has one, with no stake."""

    takes_stake: bool = True
    is_capped: bool = True
    """Whether its winnings count toward a cap on payouts."""
    keeps_stake: bool = False
    """The house collects the bet before the deal, so its prizes are quoted "for 1"."""

    def odds_in_words(self, odds: Fraction) -> str:
        """Odds as the felt gives them: `40 to 1` or `push`, or `41 for 1` where the house keeps the stake."""
        if odds == LOST:
            return "lose"
        if self.keeps_stake:
            return format_odds(odds + 1).replace("to", "for")
        return format_odds(odds) if odds else "push"


@dataclass(frozen=True)
class Payout:
    """What was staked and paid on one betting spot in one hand, and why."""

    spot: Spot
    reason: str
    staked: int = 0
    stake_returned: int = 0
    winnings: int = 0

    @property
    def paid(self) -> int:
        """All that is handed to the player: the stake that comes back, and the winnings."""
        return self.stake_returned + self.winnings

    @property
    def net(self) -> int:
        """What the player wins, or loses if it is negative."""
        return self.paid - self.staked


@dataclass(frozen=True)
class Wager(Labeled):
    """Betting spots whose house edge is stated as one figure, per unit of the bet on the first."""

    spots: tuple[Spot, ...]

    def first_bet(self, bets: Stakes) -> int:
        """The amount on the wager's first spot, which is the unit of its house edge."""
        return bets.get(self.spots[0].name, 0)

    def own_payouts(self, payouts: Sequence[Payout]) -> list[Payout]:
        """Those of a seat's payouts that belong to this wager."""
        return [payout for payout in payouts if payout.spot in self.spots]


def net_of(payouts: Sequence[Payout]) -> int:
    """What the player wins on these payouts together, or loses if it is negative."""
    return sum(payout.net for payout in payouts)


class Adjustment(StrEnum):
    """The reasons for which a seat is paid more or less than its own outcome says."""

    WITHHELD = "withheld"
    """Under a cap on payouts."""
    ENVY = "envy"
    FROM_FUND = "from_fund"
    """What a jackpot pays beyond the meter's seed."""


@dataclass(frozen=True)
class PayoutAdjustments:
    """`winnings[index, seat, spot]` is added to what the outcome pays in the deal `hands[index]`."""

    hands: NDArray[np.intp]
    winnings: NDArray[np.int64]


def exact_sum(units: NDArray[np.int64]) -> NDArray[Any]:
    """The sum over the first axis, in Python integers if it could overflow."""
    fits = int(np.abs(units).max(initial=0)) * len(units) < 2**63
    return np.asarray(units.sum(axis=0, dtype=np.int64 if fits else object))
