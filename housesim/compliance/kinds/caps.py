"""Rules on what a cap on payouts may be."""

import math
from collections.abc import Collection, Iterator
from fractions import Fraction

from housesim.banked.bets import Bet, Pay, PayKind
from housesim.banked.limits import bets_of, limit_of, open_wagers, top_winnings
from housesim.banked.table import HouseTable
from housesim.compliance.requirement import CheckStatus, Requirement, RuleContext, RuleResult, in_words
from housesim.compliance.table import CAP_KEY, TableUnderReview
from housesim.core.odds import format_odds, parse_odds
from housesim.core.words import choose, listed


class PayoutCap(Requirement):
    """The `payout-cap` rule: a cap on payouts must cover the maximum bet at the top odds."""

    def __init__(self, context: RuleContext) -> None:
        self._max_odds = context.keys.read("odds_counted_up_to", parse_odds)
        self._min_odds = context.keys.read("no_cap_under", parse_odds) or Fraction()
        self._is_per_wager = bool(context.keys.flag("per_wager"))

    @property
    def covers(self) -> Collection[str]:
        return [CAP_KEY]

    def evaluate(self, table: TableUnderReview) -> RuleResult:
        money, cap = table.currency.format, table.amount(CAP_KEY)
        rules = table.house_table.rules
        capped = (bet for bet in rules.bets if bet.is_offered and bet.spot.is_capped)
        pays = [line.pays for bet in capped for _, line in bet.lines_in_force if line.pays]
        top = max([Fraction(1), *(each.value for each in pays if each.kind is PayKind.ODDS)])
        actual = "no cap" if cap is None else f"a cap of {money(cap)}"
        if cap is not None and not self._is_per_wager and any(each.kind is PayKind.PRIZE for each in pays):
            return RuleResult(
                CheckStatus.NOT_CHECKED, None, actual, "The rule is in odds, and this table has a fixed prize."
            )
        if top < self._min_odds:
            expected = f"no cap, as the top odds of {format_odds(top)} are under {format_odds(self._min_odds)}"
            if cap is None:
                return RuleResult(CheckStatus.PASS, expected, actual)
            return RuleResult(CheckStatus.FAIL, expected, actual, "Remove the cap.", {CAP_KEY: "none"})

        odds = min(top, self._max_odds or top)
        greatest, unlimited = _maximum_bet(table)
        floor, expected = (
            math.ceil(greatest * odds),
            f"no cap, or one of at least the maximum bet at {format_odds(odds)}",
        )
        case = f"a bet of {money(greatest)}"
        if self._is_per_wager:
            floor, case = max(self._top_prizes(table.house_table), key=lambda each: each[0], default=(0, ""))
            expected = "no cap, or one of at least each wager's maximum bet, with its raises, at its own top odds"
        if floor:
            expected += f": {money(floor)}{' or more' * bool(unlimited)}, for {case}"
        times = max(times for path in rules.definition.paths for _, times in path.stakes)
        raised = times * (rules.base_bet.limit.max or 0)
        if cap is not None and not self._is_per_wager and floor <= cap < raised * odds:
            doubt = (
                f"The cap does not cover a raise of {money(raised)} at those odds. Ask whether that is the bet meant."
            )
            return RuleResult(CheckStatus.NOT_CHECKED, expected, actual, doubt)
        if cap is None or (cap >= floor and not unlimited):
            return RuleResult(CheckStatus.PASS, expected, actual)
        if not unlimited:
            remedy = f"Raise the cap to {money(floor)}."
            return RuleResult(
                CheckStatus.FAIL, expected, actual, remedy, {CAP_KEY: f"{table.currency.decimal(floor):f}"}
            )
        limits = f"a max for {listed(map(in_words, unlimited))} under rules.limits"
        if cap < floor:
            remedy = f"Remove the cap; or raise it to at least {money(floor)}, and set {limits}."
            return RuleResult(CheckStatus.FAIL, expected, actual, remedy, {CAP_KEY: "none"})
        return RuleResult(CheckStatus.NOT_CHECKED, expected, actual, f"The maximum bet is not known. Set {limits}.")

    def _top_prizes(self, table: HouseTable) -> Iterator[tuple[int, str]]:
        """What each wager can win at the largest bet that it is known to take, with that case in words."""
        rules = table.rules.with_bets(*map(self._with_counted_odds, table.rules.bets))
        for wager in (each for each in open_wagers(rules) if each.spots[0].is_capped):
            limit, bets, first = limit_of(rules, wager), bets_of(rules, wager), wager.spots[0]
            stake = limit.max or limit.min or 0
            placed = f"{first.label} of {rules.currency.format(stake)}"
            for bet in bets:
                for kind, value, _ in (line.pays for _, line in bet.lines_in_force if line.pays):
                    if kind is PayKind.PRIZE:
                        yield int(value), f"the fixed prize of {bet.label}"
                    elif kind is PayKind.ODDS and bet.spot == first:
                        yield math.ceil(stake * value), f"{placed} at {format_odds(value)}"
            if stake and wager == rules.wagers[0]:
                yield top_winnings(table, {first.name: stake}, rules), f"{placed}, with all that can be won on it"

    def _with_counted_odds(self, bet: Bet) -> Bet:
        odds = {line.key: line.pays.value for line in bet.lines if line.pays and line.pays.kind is PayKind.ODDS}
        return bet.with_pays({key: Pay(PayKind.ODDS, min(x, self._max_odds or x)) for key, x in odds.items()})


class CapAmount(Requirement):
    """The `cap-amount` rule: a cap is at least the greater of an amount and the top win at the minimum bet."""

    def __init__(self, context: RuleContext) -> None:
        keys, self._currency = context.keys, context.currency
        self._amount = keys.read("at_least", context.currency.parse, "$25,000") or 0
        self._is_other_in_doubt = bool(keys.read("other", lambda text: choose(text, {"unknown": True})))

    @property
    def covers(self) -> Collection[str]:
        return [CAP_KEY]

    def evaluate(self, table: TableUnderReview) -> RuleResult:
        money, cap = table.currency.format, table.amount(CAP_KEY)
        size = "the" if self._is_other_in_doubt else "at least the"
        expected = (
            f"no cap, or {size} greater of {self._currency.format(self._amount)} and the top win at the minimum bet"
        )
        if cap is None:
            return RuleResult(CheckStatus.PASS, expected, "no cap")
        actual = f"a cap of {money(cap)}"
        if table.currency != self._currency:
            return RuleResult(CheckStatus.NOT_CHECKED, expected, actual, f"The rule is in {self._currency.code}.")
        top, unlimited = table.top_win_at_the_minimum()
        floor = max(self._amount, top)
        expected += f": {money(floor)}{' or more' * bool(unlimited)}"
        mended = {CAP_KEY: f"{table.currency.decimal(floor):f}"}
        if cap < floor and not self._is_other_in_doubt:
            return RuleResult(CheckStatus.FAIL, expected, actual, f"Raise the cap to {money(floor)}.", mended)
        if unlimited:
            advice = (
                f"The minimum bet is not known. Set a min for {listed(map(in_words, unlimited))} under rules.limits."
            )
            return RuleResult(CheckStatus.NOT_CHECKED, expected, actual, advice)
        if cap != floor and self._is_other_in_doubt:
            doubt = f"The pack does not know whether a cap may be other than {money(floor)}."
            return RuleResult(CheckStatus.NOT_CHECKED, expected, actual, doubt, mended)
        return RuleResult(CheckStatus.PASS, expected, actual)


class CapScope(Requirement):
    """The `cap-scope` rule: a cap may cut only some kinds of prize. A config's cap cuts all but a progressive's."""

    def __init__(self, context: RuleContext) -> None:
        pass

    @property
    def covers(self) -> Collection[str]:
        return []

    def evaluate(self, table: TableUnderReview) -> RuleResult | None:
        if table.amount(CAP_KEY) is None:
            return None
        spots = (spot.label for wager in table.offered_wagers for spot in wager.spots if spot.is_capped)
        advice = "housesim has no setting for a cap on some prizes only. Check by hand which ones the table's cap cuts."
        return RuleResult(CheckStatus.NOT_CHECKED, None, f"one cap over {listed(spots)}", advice)


def _maximum_bet(table: TableUnderReview) -> tuple[int, list[str]]:
    """The largest bet that the limits show to be accepted, and the bets that have no maximum."""
    names = [wager.spots[0].name for wager in table.offered_wagers if wager.spots[0].is_capped]
    limits = {name: table.amount(f"rules.limits.{name}.max") for name in names}
    minimum = [table.amount(f"rules.limits.{name}.min") for name in names]
    greatest = max(filter(None, (*limits.values(), *minimum)), default=0)
    return greatest, [name for name, maximum in limits.items() if maximum is None]
