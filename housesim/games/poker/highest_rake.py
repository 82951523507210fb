"""Finds the highest cap of a rake schedule, and the highest share of any pot that it takes, for compliance checks."""

import math
from bisect import bisect_left
from dataclasses import dataclass
from fractions import Fraction

from housesim.games.poker.kernel.pots import rake_on
from housesim.games.poker.kernel.state import MAX_PLAYERS
from housesim.games.poker.kernel_inputs import rake_of
from housesim.games.poker.settings import Settings


@dataclass(frozen=True)
class RakedPot:
    """A pot and the rake on it, in the currency's smallest unit."""

    pot: int
    rake: int

    @property
    def share(self) -> Fraction:
        """The rake as a fraction of the pot."""
        return Fraction(self.rake, self.pot)


def highest_cap(settings: Settings) -> int | None:
    """The highest rake cap for any number of players that the table can have, or None if there is no cap."""
    return settings.rake.cap_for(_players_at_highest_cap(settings)) if settings.rake else None


def highest_rake_share(settings: Settings) -> RakedPot:
    """The smallest pot from which the rake takes its highest share, out of every pot that the chips can make.

    A rake never falls as the pot grows, so most pots need not be tried.
    """
    schedule, players, chip = rake_of(settings), _players_at_highest_cap(settings), settings.chip
    pots = range(chip, _largest_pot_to_try(settings) + chip, chip)

    def rake(pot: int) -> int:
        return int(rake_on(pot, players, schedule))

    def first_to_pay(amount: int) -> RakedPot:
        pot = pots[bisect_left(pots, amount, key=rake)]
        return RakedPot(pot, rake(pot))

    pot = pots[-1]
    if not rake(pot):
        return RakedPot(chip, 0)
    highest = first_to_pay(1)
    while pot >= chip and (taken := rake(pot)):
        if taken >= highest.share * pot:
            found = first_to_pay(taken)
            highest = max(highest, found, key=lambda each: (each.share, -each.pot))
            pot = found.pot - chip
        else:
            pot = math.floor(taken / highest.share) // chip * chip
    return highest


def _players_at_highest_cap(settings: Settings) -> int:
    """The number of players whose cap is highest. House rules alone may be for a table of any size."""
    rake, sizes = settings.rake, range(2, (len(settings.each_seat) or MAX_PLAYERS) + 1)
    return max(sizes, key=lambda players: (rake and rake.cap_for(players)) or 0)


def _largest_pot_to_try(settings: Settings) -> int:
    """A pot beyond which the rake's share cannot rise: the steps are over, or the rounding starts to repeat."""
    rake = settings.rake
    if rake and rake.percent:
        # Twice the unit, because a half may be rounded to the even one.
        return 2 * (rake.round_down_to or settings.chip) * rake.percent.denominator
    return max((step.pot for step in (rake and rake.steps) or ()), default=settings.chip)
