"""The figures of a PAR sheet: each wager bet by bet and line by line, on its own cards and at the odds on the felt."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property
from statistics import NormalDist
from typing import NamedTuple

from housesim.banked.bets import Bet, Line, PayKind
from housesim.banked.conditions import Result
from housesim.banked.exact import SheetRow, WagerMath
from housesim.banked.limits import bets_of, limit_of, most_won
from housesim.banked.settings import pay_in_words
from housesim.banked.settlement import Outcome, lost_whatever_the_cards, meter_prize
from housesim.banked.solvers.hand_pairs import piles_of
from housesim.banked.table import HouseTable
from housesim.banked.wagers import LOST
from housesim.cards.deck import DECK_SIZE
from housesim.cards.sets import ways_to_deal

VOLATILITY_CONFIDENCE = 0.9
_VOLATILITY_Z = NormalDist().inv_cdf((1 + VOLATILITY_CONFIDENCE) / 2)
_LOSES = "lose"


@dataclass(frozen=True)
class LineRow:
    """One way for a bet to end. `multiple` is the player's net for each unit staked, and `stake` the mean units."""

    label: str
    pays: str
    multiple: Fraction
    is_a_pay: bool = False
    """Whether the multiple is a line's pay, and not a loss that the rules fix."""
    probability: Fraction = Fraction(0)
    stake: Fraction = Fraction(1)

    @property
    def contribution(self) -> Fraction:
        """The row's part of the player's mean result, per unit of the wager's first bet."""
        return self.probability * self.stake * self.multiple


class BetRows(NamedTuple):
    """The rows of one bet, or of several that are paid alike."""

    bets: Sequence[Bet]
    rows: Sequence[LineRow]
    deals: int | None
    """How many ways there are to deal the cards that decide it. None if its chances are no count of deals."""

    @property
    def contribution(self) -> Fraction:
        return sum((row.contribution for row in self.rows), Fraction())


def paid_alike(bets: Sequence[Bet]) -> list[list[Bet]]:
    """Bets in groups that have the same lines."""
    groups: dict[tuple[Line, ...], list[Bet]] = {}
    for bet in bets:
        groups.setdefault(bet.lines, []).append(bet)
    return list(groups.values())


class WagerSheet:
    """One wager as one seat of a table places and plays it."""

    def __init__(self, table: HouseTable, seat: int, figures: WagerMath) -> None:
        self.table, self.seat, self.figures, self.wager = table, seat, figures, figures.wager
        self._rules = table.rules

    @cached_property
    def bets(self) -> list[BetRows]:
        """The rows of each of the wager's bets and bonuses."""
        own = bets_of(self._rules, self.wager)
        if self.figures.is_computed:
            return [BetRows(own[:1], list(self._computed_rows(own[0])), None)]
        return list(map(self._counted_rows, paid_alike(own)))

    @cached_property
    def extra_rows(self) -> list[LineRow]:
        """What the player gets besides the lines' own pays, so that all the contributions add up to the edge."""
        rows = [LineRow(row.label, "", row.payout, False, row.probability) for row in self.figures.extra_rows]
        rest = -self.figures.house_edge - sum(x.contribution for x in self.bets) - sum(x.contribution for x in rows)
        causes = "Rounding" + " and the payout cap" * (self._rules.payout_cap is not None)
        label = f"{causes}, on a bet of {self._rules.currency.format(self.figures.first_bet)}"
        return rows + [LineRow(label, "", rest, False, Fraction(1))] * bool(rest)

    @property
    def volatility_index(self) -> float:
        """Over N hands, the player's return is within this over the root of N, at VOLATILITY_CONFIDENCE."""
        return _VOLATILITY_Z * self.figures.standard_deviation

    @cached_property
    def top_award(self) -> LineRow | None:
        """The line that pays most, with the chance of it or of another that pays as much. None if no line has a prize.

        It is the highest on the felt, so its chance is zero if no deal wins it.
        """
        pays = [
            [row for row in each.rows if row.is_a_pay and row.multiple > 0 and row.probability] for each in self.bets
        ]
        pays += [[row] for row in self.unwon_lines]
        if not (rows := max(pays, key=lambda rows: max((row.multiple for row in rows), default=0))):
            return None
        first, *others = (row for row in rows if row.multiple == max(each.multiple for each in rows))
        label = first.label + " or another line" * bool(others)
        return replace(first, label=label, probability=first.probability + sum(row.probability for row in others))

    @cached_property
    def unwon_lines(self) -> list[LineRow]:
        """The lines that offer a prize which no deal is paid, or none of the sample if the wager is sampled."""
        unwon = []
        # A shoe game's own bets have a line for every ending, and only those that can come are on the felt.
        for each in (x for x in self.bets if x.bets[0].paytable or not self._rules.drawing):
            bet, won = each.bets[0], {row.label for row in each.rows if row.is_a_pay and row.probability}
            rows = (self._line_row(bet, line) for _, line in bet.lines_in_force)
            unwon += [row for row in rows if row.multiple > 0 and row.label not in won]
        return unwon

    @cached_property
    def max_liability(self) -> int | None:
        """The most that the wager can win at its posted maximum, with a meter at its seed. None with no maximum."""
        most = limit_of(self._rules, self.wager).max
        return None if most is None else most_won(self.table, self.wager, most)

    def _computed_rows(self, bet: Bet) -> Iterator[LineRow]:
        """The sampled rows are taken together, since their total chance and their mean are computed."""

        def as_line(row: SheetRow) -> LineRow:
            line = next((each for each in bet.lines if row.label.partition(",")[0] == each.label), None)
            is_a_pay = bool(line and line.pays and line.pays.kind is PayKind.ODDS)
            pays = pay_in_words(bet, line, self._rules.currency) if line else ""
            return LineRow(row.label, pays, row.payout, is_a_pay, row.probability)

        yield from (as_line(row) for row in self.figures.rows if not row.is_sampled)
        if sampled := [row for row in self.figures.rows if row.is_sampled]:
            chance = sum((row.probability for row in sampled), Fraction())
            mean = sum(row.contribution for row in sampled) / chance
            yield LineRow(f"{sampled[0].label.partition(',')[0]}, on average", "", mean, False, chance)

    def _counted_rows(self, bets: Sequence[Bet]) -> BetRows:
        table, bet = self.table, bets[0]
        # Many outcomes are alike to one bet, so each kind is named once.
        kinds: dict[object, tuple[Outcome, Fraction]] = {}
        for outcome, count in zip(table.outcomes, table.deals_by_outcome(self.seat), strict=True):
            if count:
                situation = outcome.situation
                kind = (situation.matches[self._rules.bet_indexes[bet.name]], situation.showdown, id(outcome.path))
                kinds[kind] = outcome, kinds.get(kind, (outcome, 0))[1] + count
        totals: dict[tuple[int, LineRow], tuple[Fraction, Fraction]] = {}
        for outcome, count in kinds.values():
            place, row, units = self._row_of(bets, outcome)
            deals, staked = totals.get((place, row), (Fraction(), Fraction()))
            totals[place, row] = deals + count, staked + count * units
        rows = [
            replace(row, probability=deals / table.deals, stake=staked / deals)
            for (_, row), (deals, staked) in sorted(totals.items(), key=lambda each: (each[0][0], each[0][1].label))
        ]
        return BetRows(bets, rows, None if self.figures.is_sampled else self._own_deals(bet, rows))

    def _row_of(self, bets: Sequence[Bet], outcome: Outcome) -> tuple[int, LineRow, int]:
        """An outcome's place among a bet's rows, its row, and how many first bets are at stake in it."""
        rules, bet, situation = self._rules, bets[0], outcome.situation
        on_the_table, last = outcome.path.bets(1), len(bet.lines)
        units = 1 if bet.is_side_bet else sum(on_the_table.get(each.figured_on or each.name, 0) for each in bets)
        match = situation.matches[rules.bet_indexes[bet.name]]
        line = bet.line_at(match.paid) if match else None
        is_folded = lost_whatever_the_cards(rules, bet, outcome.path.action, self.table.seat_bets[self.seat])
        if bet.figured_on and (is_folded or not units or line is None):
            return last, LineRow("No bonus", "", Fraction()), 1
        if not units:
            return last + 2, LineRow("Not placed", "", Fraction()), 1
        if is_folded and (line or not bet.is_side_bet):
            return last + 1, LineRow("Folded and forfeited" if bet.is_side_bet else "Folded", _LOSES, LOST), units
        if line is None:
            is_beaten = rules.definition.has_dealer and situation.showdown and situation.showdown.result is Result.LOSE
            label = "Loses to the dealer" if is_beaten and not bet.is_side_bet else bet.losing_label
            return last, LineRow(label, _LOSES, LOST), units
        assert line.pays is not None
        is_an_amount = line.pays.kind in (PayKind.PRIZE, PayKind.METER)
        return (
            bet.lines.index(line),
            self._line_row(bet, line),
            sum(each.name in on_the_table for each in bets) or 1 if is_an_amount else units,
        )

    def _line_row(self, bet: Bet, line: Line) -> LineRow:
        label = line.label + ", at the seed" * bool(line.meter_share)
        return LineRow(label, pay_in_words(bet, line, self._rules.currency), self._multiple(bet, line), True)

    def _multiple(self, bet: Bet, line: Line) -> Fraction:
        assert line.pays is not None
        kind, value, _ = line.pays
        if meter := self._rules.meter_won_by(line):
            value = Fraction(meter_prize(value, meter.seed))
        if kind in (PayKind.PRIZE, PayKind.METER):
            return value / self.figures.first_bet - bet.is_progressive
        losses = {PayKind.LOSE: LOST, PayKind.LOSE_HALF: LOST / 2}
        return losses[kind] * bet.spot.takes_stake if kind in losses else value

    def _own_deals(self, bet: Bet, rows: Sequence[LineRow]) -> int:
        """The ways to deal just the cards that a bet looks at, unless other cards change how often a row comes."""
        drawing, tests = self._rules.drawing, [test.cards for line in bet.matcher.lines for test in line.tests]
        deck = DECK_SIZE * drawing.decks if drawing else self._rules.definition.deck_size
        own = ways_to_deal(map(len, piles_of(bet.matcher.positions, tests)), deck)
        of_the_game = ways_to_deal(self._rules.definition.cards.values(), deck)
        fitting = (
            deals
            for deals in (*[own] * (not bet.matcher.needs_showdown), *[of_the_game] * (not drawing))
            if all((row.probability * deals).denominator == 1 for row in rows)
        )
        return next(fitting, self.table.deals)
