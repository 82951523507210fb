"""What a run of matches measured."""

from collections import Counter
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property

from housesim.engine.chunks import Tally
from housesim.engine.statistics import MIN_EVENTS, Exact, Moments, Spread, ratio_error
from housesim.game_interface import SimulatedRun
from housesim.games.thousand_points.accounts import LogTotals, books_of
from housesim.games.thousand_points.counting import MOMENTS
from housesim.games.thousand_points.settings import Settings
from housesim.games.thousand_points.terms import PLAYERS, POINT_STEP


@dataclass(frozen=True)
class Estimate:
    total: int
    out_of: int
    mean: Fraction | None
    standard_error: float | None

    @property
    def cells(self) -> tuple[Fraction | None, float | None]:
        return self.mean, self.standard_error


class MatchRun(SimulatedRun):
    """The results of a run of Thousand Points matches."""

    settings: Settings

    def __init__(self, settings: Settings, matches: int, seed: int, tally: Tally, log: LogTotals | None) -> None:
        self.settings, self.matches, self.seed, self._tally = settings, matches, seed, tally
        self.count = matches
        self.books = books_of(settings, tally, matches, log)
        self.length = Spread.of_histogram(tally["length"])
        """In deals that were played out."""
        self.deals = int(tally["hands"][0])
        self.thrown_in, self.cut_short = int(tally["thrown_in"][0]), int(tally["is_cut_short"][0])
        self.played = self.deals - self.thrown_in
        self.hours = self.length.mapped(lambda deals: Fraction(deals, settings.deals_per_hour))
        self.take = PLAYERS * settings.seat_fee
        self.take_per_table_hour = self.take / self.hours.mean if self.hours.mean else None

    def estimate(self, name: str, index: int, scale: Exact = 1) -> Estimate:
        """One of the tally's ratios. Its error is from the spread between matches."""
        top, bottom, top_squared, bottom_squared, products = (self._tally[f"{name}:{each}"][index] for each in MOMENTS)
        error = ratio_error(
            Moments(self.matches, top, top_squared), Moments(self.matches, bottom, bottom_squared), products
        )
        shown_error = None if error is None or bottom < MIN_EVENTS else error * scale
        return Estimate(top, bottom, Fraction(top, bottom) * scale if bottom else None, shown_error)

    @cached_property
    def points_owed(self) -> Spread:
        """By each player who did not win."""
        return Spread.of_histogram(self._tally["owed"]).mapped(lambda steps: steps * POINT_STEP)

    @cached_property
    def points_won(self) -> Spread:
        """By each leader."""
        times: Counter[Fraction] = Counter()
        for tied in range(1, PLAYERS + 1):
            for steps, matches in Spread.of_histogram(self._tally[f"won_by_{tied}"]).times.items():
                times[Fraction(steps * POINT_STEP, tied)] += tied * matches
        return Spread(times)

    @cached_property
    def points_settled(self) -> Spread:
        """By each player, with a loss as a negative."""
        return Spread(Counter(self.points_won.times) + Counter(self.points_owed.mapped(lambda owed: -owed).times))

    @property
    def shared_wins(self) -> Fraction:
        """Fixed partners always have the same score, so there it takes a tie between the sides."""
        outright = self._tally["won_by_2" if self.settings.has_fixed_partners else "won_by_1"]
        return 1 - Fraction(int(outright.sum()), self.matches)
