"""Rules on what a house game keeps: a range of house edge, and a floor for a cap on payouts."""

import math
from collections.abc import Collection
from fractions import Fraction

from housesim.compliance.kinds.base import Reading, Requirement, in_words
from housesim.compliance.ranges import Range, parse_signed_rate, signed_percent
from housesim.compliance.rulings import Ruling, Standing
from housesim.compliance.subject import CAP_KEY, Subject
from housesim.core.numbers import rounded_percent
from housesim.core.odds import format_odds, parse_odds
from housesim.core.words import choose, listed

_CAP_DOUBT = (
    "The payout cap can raise the edge, by an amount that is exact only for one seat that makes the bet. "
    "Check such a table, or simulate this one with 'housesim edge'."
)


class HouseEdge(Requirement):
    def __init__(self, reading: Reading) -> None:
        keys, standard = reading.keys, reading.standard
        wagers = {wager.name: wager for wager in standard.table.definition.wagers}
        wager = keys.read("wager", lambda text: choose(text, wagers), "pair_plus")
        self.wager = wager.name if wager else ""
        self.paytables = [name for name, spot in standard.paytable_spots.items() if wager and spot in wager.spots]
        self.edge = Range(keys.read("min", parse_signed_rate), keys.read("max", parse_signed_rate))
        if not (keys.child("min") or keys.child("max")):
            keys.add_error(keys.node, "this rule has no limit; add min, max or both, as in 'max: 10%'")
        elif self.edge.low is not None and self.edge.low not in self.edge:
            keys.add_error(keys.node, "min is above max; swap or correct them")

    @property
    def covers(self) -> Collection[str]:
        return [f"paytables.{name}" for name in self.paytables]

    def judge(self, subject: Subject) -> Ruling | None:
        if not subject.offers(self.wager):
            return None
        wager = subject.wager_of(self.wager)
        edges, is_before_cap = subject.house_edges(wager), subject.leaves_out_the_cap(wager)
        expected, actual = self.edge.in_words(signed_percent), listed(map(rounded_percent, edges))
        actual += " before the payout cap" * is_before_cap
        if any(trial.math_of(wager).is_sampled for trial in subject.trials(wager)):
            return Ruling(Standing.NOT_CHECKED, expected, f"about {actual}", "This bet cannot be counted exactly.")
        if all(edge in self.edge for edge in edges):
            if is_before_cap and self.edge.high is not None:
                return Ruling(Standing.NOT_CHECKED, expected, actual, _CAP_DOUBT)
            return Ruling(Standing.PASS, expected, actual)
        # The search for a paytable belongs to the review, which knows the pack's other rules.
        return Ruling(Standing.FAIL, expected, actual, "No paytable that the search tried has such an edge.")


class PayoutCap(Requirement):
    def __init__(self, reading: Reading) -> None:
        self._most_odds = reading.keys.read("odds_counted_up_to", parse_odds)
        self._least_odds = reading.keys.read("no_cap_under", parse_odds) or Fraction()

    @property
    def covers(self) -> Collection[str]:
        return [CAP_KEY]

    def judge(self, subject: Subject) -> Ruling:
        money, cap = subject.currency.format, subject.amount(CAP_KEY)
        capped = [lines for name, lines in subject.paytables.items() if subject.paytable_spots[name].is_capped]
        top = max(odds for lines in ({"even": Fraction(1)}, *capped) for odds in lines.values())
        actual = "no cap" if cap is None else f"a cap of {money(cap)}"
        if cap is not None and any(
            subject.prize_lines(name) for name in subject.paytables if subject.paytable_spots[name].is_capped
        ):
            return Ruling(Standing.NOT_CHECKED, None, actual, "The rule is in odds, and this table has a fixed prize.")
        if top < self._least_odds:
            expected = f"no cap, as the top odds of {format_odds(top)} are under {format_odds(self._least_odds)}"
            if cap is None:
                return Ruling(Standing.PASS, expected, actual)
            return Ruling(Standing.FAIL, expected, actual, "Remove the cap.", {CAP_KEY: "none"})

        odds = min(top, self._most_odds or top)
        greatest, unlimited = _greatest_bet(subject)
        floor = math.ceil(greatest * odds)
        expected = f"no cap, or one of at least the greatest bet at {format_odds(odds)}"
        if greatest:
            expected += f": {money(floor)}{' or more' * bool(unlimited)}, for a bet of {money(greatest)}"
        if cap is None or (cap >= floor and not unlimited):
            return Ruling(Standing.PASS, expected, actual)
        if not unlimited:
            remedy = f"Raise the cap to {money(floor)}."
            return Ruling(Standing.FAIL, expected, actual, remedy, {CAP_KEY: f"{subject.currency.decimal(floor):f}"})
        limits = f"a max for {listed(map(in_words, unlimited))} under rules.limits"
        if cap < floor:
            remedy = f"Remove the cap; or raise it to at least {money(floor)}, and set {limits}."
            return Ruling(Standing.FAIL, expected, actual, remedy, {CAP_KEY: "none"})
        return Ruling(Standing.NOT_CHECKED, expected, actual, f"The greatest bet is not known. Set {limits}.")


def _greatest_bet(subject: Subject) -> tuple[int, list[str]]:
    """The greatest bet that the config shows to be accepted, and the bets that have no maximum."""
    names = [wager.spots[0].name for wager in subject.offered_wagers if wager.spots[0].is_capped]
    limits = {name: subject.amount(f"rules.limits.{name}.max") for name in names}
    least = [subject.amount(f"rules.limits.{name}.min") for name in names]
    placed = [bet for bets in subject.table.seat_bets for name, bet in bets.items() if name in names]
    greatest = max(filter(None, (*limits.values(), *least, *placed)), default=0)
    return greatest, [name for name, most in limits.items() if most is None]
