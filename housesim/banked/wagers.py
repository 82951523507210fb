"""The bets of a house game, and what becomes of them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction

from housesim.core.odds import format_odds
from housesim.core.words import Labeled

Bets = Mapping[str, int]
"""Amounts in the smallest unit of money, by the name of the bet."""


@dataclass(frozen=True)
class Spot(Labeled):
    """A betting spot on the layout, which has its own accounts in the ledger. A bonus has one, with no stake."""

    takes_stake: bool = True
    is_capped: bool = True
    """Whether its winnings count towards a cap on payouts."""
    keeps_stake: bool = False
    """The house collects the bet before the deal, so its prizes are quoted "for 1"."""

    def odds_in_words(self, odds: Fraction) -> str:
        return format_odds(odds + 1).replace("to", "for") if self.keeps_stake else format_odds(odds)


@dataclass(frozen=True)
class Payout:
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


@dataclass(frozen=True)
class Wager(Labeled):
    """Spots whose house edge is stated together, per unit of the bet on the first."""

    spots: tuple[Spot, ...]

    def first_bet(self, bets: Bets) -> int:
        return bets.get(self.spots[0].name, 0)

    def own_payouts(self, payouts: Sequence[Payout]) -> list[Payout]:
        return [payout for payout in payouts if payout.spot in self.spots]


def net_of(payouts: Sequence[Payout]) -> int:
    """What the player wins on these payouts together, or loses if it is negative."""
    return sum(payout.net for payout in payouts)
