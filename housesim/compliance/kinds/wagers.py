"""Rules on what a wager returns, judged at the worst bet and number of seats that the table allows."""

from abc import abstractmethod
from collections.abc import Collection, Iterator, Sequence
from fractions import Fraction
from functools import partial

from housesim.banked.drawing import OfferedInPlay
from housesim.banked.limits import cap_at_limits, limit_of
from housesim.banked.par import WagerSheet
from housesim.banked.wagers import Wager
from housesim.compliance.ranges import Range, parse_signed_rate, signed_percent
from housesim.compliance.requirement import WORST_FIRST, CheckStatus, Requirement, RuleContext, RuleResult
from housesim.compliance.table import CAP_KEY, OWN_BETS_KEY, PROGRESSIVE_KEY, TableUnderReview
from housesim.compliance.worst_case import Case
from housesim.core.numbers import parse_count, parse_rate, rounded_percent
from housesim.core.odds import format_odds
from housesim.core.words import choose

OTHER_LIMITS = "Change the limits or the cap that allow this case."

_UNCOUNTED = "This bet cannot be counted exactly."
_CAP_NOT_COUNTED = "The payout cap raises this edge, by more than can be counted."
_SEAT_ORDER = (
    "Several seats can win a meter in one deal, and are paid in seat order, so no one seat's edge is known exactly. "
    "This is their mean. Check it by hand."
)
_MAX_ONE_IN = 10**18


class WagerRule(Requirement):
    """The base of the rules on one wager, on a list of them, on `side-bets` or on `all`."""

    def __init__(self, context: RuleContext) -> None:
        keys, table = context.keys, context.defaults.house_table
        main, *sides = wagers = table.definition.wagers
        drawing = table.rules.drawing
        others = [*(wager.name for wager in sides), *(drawing.offered_in_play() if drawing else ())]
        choices = {"all": [main.name, *others], "side-bets": others} | {name: [name] for name in (main.name, *others)}
        chosen, spared = (
            [name for each in keys.read_each(key, partial(choose, choices=choices), example) for name in each]
            for key, example in (("wager", main.name), ("except", None))
        )
        self.wagers = list(dict.fromkeys(name for name in chosen if name not in spared))
        spots = [spot for wager in wagers if wager.name in self.wagers for spot in wager.spots]
        self._covered = [f"paytables.{name}" for name, spot in context.defaults.paytable_spots.items() if spot in spots]
        self._covered += [OWN_BETS_KEY] * (main.name in self.wagers)
        self._covered += [PROGRESSIVE_KEY] * any(spot.keeps_stake for spot in spots)
        if drawing and all(bet.spot in spots for bet in drawing.own_bets()):
            self._covered += [f"rules.{key}" for key in drawing.keys_of_pays]

    @property
    def covers(self) -> Collection[str]:
        return self._covered

    def _results(self, table: TableUnderReview) -> Iterator[tuple[str, RuleResult]]:
        """What the rule says of each of its wagers that can be bet, with the wager's label."""
        rules = table.house_table.rules
        in_play = rules.drawing.offered_in_play() if rules.drawing else {}
        for name in self.wagers:
            # A bet that is made in play is open whenever the wager that it follows is.
            wager = table.wager_of(name)
            if not table.offers(name) or limit_of(rules, wager).max == 0:
                continue
            if name in in_play:
                yield rules.bet(name).label, self._evaluate_in_play(table, in_play[name])
            else:
                yield wager.label, self._evaluate_wager(table, wager)

    def evaluate(self, table: TableUnderReview) -> RuleResult | None:
        results = sorted(self._results(table), key=lambda each: WORST_FIRST.index(each[1].status))
        if len(self.wagers) == 1 or not results:
            return results[0][1] if results else None
        worst = results[0][1]
        found = "; ".join(f"{label}: {result.actual}" for label, result in results)
        remedies = (f"{label}: {result.remedy}" for label, result in results if result.remedy)
        return RuleResult(worst.status, worst.expected, found, " ".join(remedies) or None, case=worst.case)

    @abstractmethod
    def _evaluate_wager(self, table: TableUnderReview, wager: Wager) -> RuleResult: ...

    @abstractmethod
    def _evaluate_in_play(self, table: TableUnderReview, bet: OfferedInPlay) -> RuleResult: ...


class _RateRule(WagerRule):
    """The base of the rules on a rate that follows from the house edge."""

    allowed: Range
    rises_with_the_edge = True

    @abstractmethod
    def _rate(self, case: Case) -> Fraction: ...

    def _doubts_of_seat_order(self, _cases: Sequence[Case], /) -> list[str]:
        return []

    def _evaluate_in_play(self, table: TableUnderReview, bet: OfferedInPlay) -> RuleResult:
        allowed, rate = self.allowed, bet.house_edge if self.rises_with_the_edge else 1 - bet.house_edge
        is_capped = table.amount(CAP_KEY) is not None and cap_at_limits(table.house_table).binds is not False
        found = rounded_percent(rate) + " before the payout cap" * is_capped
        result = partial(RuleResult, expected=allowed.in_words(signed_percent), actual=found)
        # A cap moves the rate only toward this end of the range.
        ahead = Range(high=allowed.high) if self.rises_with_the_edge else Range(low=allowed.low)
        if is_capped and rate in ahead and (ahead != Range() or rate not in allowed):
            return result(CheckStatus.NOT_CHECKED, remedy=_CAP_NOT_COUNTED)
        if rate in allowed:
            return result(CheckStatus.PASS)
        return result(CheckStatus.FAIL, remedy="housesim has no setting for this bet's odds, or to withdraw it.")

    def _evaluate_wager(self, table: TableUnderReview, wager: Wager) -> RuleResult:
        worst, allowed, expected = table.worst_cases(wager), self.allowed, self.allowed.in_words(signed_percent)
        rates = sorted(((self._rate(case), case) for case in worst.cases), key=lambda each: each[0])
        (low, lowest), (high, highest) = rates[0], max(rates, key=lambda each: each[0])
        is_too_low, is_too_high = low not in Range(low=allowed.low), high not in Range(high=allowed.high)
        lower, higher = (worst.may_be_lower, worst.may_be_higher)[:: 1 if self.rises_with_the_edge else -1]
        doubts = [*lower * (allowed.low is not None), *higher * (allowed.high is not None)]
        doubts += self._doubts_of_seat_order(worst.cases)
        rate, case = (high, highest) if is_too_high or (allowed.high is not None and not is_too_low) else (low, lowest)
        found = rounded_percent(rate) + " before the payout cap" * worst.is_before_the_cap
        words = f"{found} at every bet and number of seats"
        if low != high or lower or higher or doubts:
            found = words = f"{found} with {case.in_words()}{worst.sizes_in_words}"
        result = partial(RuleResult, expected=expected, case=case, found_in_words=words)
        if case.figures.is_sampled:
            return RuleResult(CheckStatus.NOT_CHECKED, expected, f"about {rounded_percent(rate, 1)}", _UNCOUNTED)
        favors_players = is_too_low if self.rises_with_the_edge else is_too_high
        if favors_players and worst.is_before_the_cap:
            return result(CheckStatus.NOT_CHECKED, actual=found, remedy=_CAP_NOT_COUNTED)
        if is_too_low or is_too_high:
            fits = any(each in allowed for each, _ in rates)
            remedy = OTHER_LIMITS if fits else "Change the pays."
            return result(CheckStatus.FAIL, actual=found, remedy=remedy)
        if doubts:
            return result(CheckStatus.NOT_CHECKED, actual=found, remedy=" ".join(dict.fromkeys(doubts)))
        return result(CheckStatus.PASS, actual=found)


class HouseEdge(_RateRule):
    """The `house-edge` rule: a wager's house edge must lie within a range."""

    def __init__(self, context: RuleContext) -> None:
        super().__init__(context)
        keys = context.keys
        self.allowed = Range(keys.read("min", parse_signed_rate), keys.read("max", parse_signed_rate))
        if not (keys.child("min") or keys.child("max")):
            keys.add_error(keys.node, "this rule has no limit; add min, max or both, as in 'max: 10%'")
        elif self.allowed.low is not None and self.allowed.low not in self.allowed:
            keys.add_error(keys.node, "min is above max; swap or correct them")

    def _rate(self, case: Case) -> Fraction:
        return case.figures.house_edge

    def _doubts_of_seat_order(self, cases: Sequence[Case], /) -> list[str]:
        edges = (edge for case in cases for edge in case.bounds_by_seat_order)
        return [_SEAT_ORDER] * any(edge not in self.allowed for edge in edges)


class MinimumReturn(_RateRule):
    """The `minimum-return` rule: a wager returns at least a share of its stakes, with any meter at its seed."""

    rises_with_the_edge = False

    def __init__(self, context: RuleContext) -> None:
        super().__init__(context)
        self.allowed = Range(context.keys.read("min", parse_rate, "75%"))

    def _rate(self, case: Case) -> Fraction:
        return 1 - case.edge_at_seed / case.figures.mean_bet


class TopAward(WagerRule):
    """The `top-award` rule: a wager's highest prize must come at least once in so many hands."""

    def __init__(self, context: RuleContext) -> None:
        super().__init__(context)
        keys = context.keys
        self._one_in = keys.read("one_in", partial(parse_count, minimum=1, maximum=_MAX_ONE_IN), "100,000,000") or 1
        self._is_rarer_in_doubt = bool(keys.read("rarer", partial(choose, choices={"unknown": True})))
        self._expected = f"at least once in {self._one_in:,} hands"

    @property
    def covers(self) -> Collection[str]:
        return []

    def _evaluate_wager(self, table: TableUnderReview, wager: Wager) -> RuleResult:
        expected, cases = self._expected, table.worst_cases(wager).cases
        awards = [WagerSheet(case.table, 0, case.figures).top_award for case in cases]
        if any(case.figures.is_sampled for case in cases):
            return RuleResult(CheckStatus.NOT_CHECKED, expected, "not known", _UNCOUNTED)
        if not all(awards):
            return RuleResult(CheckStatus.NOT_CHECKED, expected, "no line wins", "Give the wager a line that pays.")
        top = min(filter(None, awards), key=lambda each: each.probability)
        return self._judge(top.probability, f"{top.label}, {top.pays}")

    def _evaluate_in_play(self, _table: TableUnderReview, bet: OfferedInPlay) -> RuleResult:
        return self._judge(bet.chance_of_winning, format_odds(bet.odds))

    def _judge(self, chance: Fraction, award: str) -> RuleResult:
        expected = self._expected
        found = f"once in {float(1 / chance):,.1f} hands ({award})" if chance else f"never won ({award})"
        if chance * self._one_in >= 1:
            return RuleResult(CheckStatus.PASS, expected, found)
        if self._is_rarer_in_doubt:
            return RuleResult(
                CheckStatus.NOT_CHECKED, expected, found, "Check by hand what the rule asks of a rarer award."
            )
        return RuleResult(CheckStatus.FAIL, expected, found, "Give the top award to a hand that comes more often.")
