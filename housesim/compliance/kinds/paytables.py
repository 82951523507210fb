"""Rules on a paytable: a minimum payout for each line, and a list of approved tables."""

from abc import abstractmethod
from collections.abc import Callable, Collection, Iterable
from fractions import Fraction
from functools import partial
from typing import Any

from housesim.banked.wagers import Spot
from housesim.compliance.requirement import (
    CheckStatus,
    Requirement,
    RuleContext,
    RuleResult,
    as_config,
    config_of,
    in_words,
)
from housesim.compliance.table import Lines, TableUnderReview
from housesim.config.nodes import Node
from housesim.core.words import choose, listed

OddsFor = Callable[[str, Lines], Fraction | None]
"""What some lines pay for the hands of one line, by its key."""

_PRIZES = "A rule's odds cannot be compared with a fixed prize, and this table pays one on {}."


def lines_in_words(spot: Spot, lines: Lines) -> str:
    """A paytable written out, as `straight flush 40 to 1, straight 6 to 1`."""
    return ", ".join(f"{in_words(line)} {spot.odds_in_words(odds)}" for line, odds in lines.items()) or "no paytable"


def short_form(spot: Spot, lines: Lines) -> str:
    """A paytable's odds alone, as `40-30-6-4-1`."""
    whole = {odds: str(odds + spot.keeps_stake) for odds in lines.values() if odds.denominator == 1}
    return "-".join(whole.get(odds) or f"({spot.odds_in_words(odds)})" for odds in lines.values())


def distance(current: Lines, other: Lines, odds_for: OddsFor) -> Fraction:
    """How far apart two paytables are: the sum of each line's change over its current odds (at least 1)."""
    pairs = [
        (odds_for(line, current) or Fraction(), odds_for(line, other) or Fraction()) for line in {**current, **other}
    ]
    return sum((abs(new - old) / max(old, Fraction(1)) for old, new in pairs), Fraction())


def _differing(lines: Lines, other: Lines, odds_for: OddsFor) -> list[str]:
    return [line for line in {**other, **lines} if odds_for(line, lines) != odds_for(line, other)]


def _changes_in_words(spot: Spot, keys: Iterable[str], lines: Lines, goal: Lines) -> str:
    def change(key: str) -> str:
        if key not in goal:
            return f"remove {in_words(key)}"
        if key not in lines:
            return f"add {in_words(key)} at {spot.odds_in_words(goal[key])}"
        return f"pay {spot.odds_in_words(goal[key])} on {in_words(key)} (now {spot.odds_in_words(lines[key])})"

    return listed(map(change, keys))


class PaytableRule(Requirement):
    """The base of the rules on the odds of one paytable."""

    def __init__(self, context: RuleContext) -> None:
        self.paytable = context.paytable_name() or ""
        self._named_lines: list[str] = []

    @property
    def covers(self) -> Collection[str]:
        return [f"paytables.{self.paytable}"]

    def evaluate(self, table: TableUnderReview) -> RuleResult | None:
        # A prize with no paytable is not paid, though the wager that earns it is still offered.
        if not table.offers_paytable(self.paytable):
            return None
        spot, lines = table.paytable_spots[self.paytable], table.paytables.get(self.paytable, {})
        keys = {line.key for line in table.paytable_bets[self.paytable].lines}
        if not keys >= set(self._named_lines):
            return RuleResult(
                CheckStatus.NOT_CHECKED,
                None,
                table.paytable_in_words(self.paytable),
                "This table's bet has other lines.",
            )
        if prizes := self._prizes_that_matter(table):
            return RuleResult(
                CheckStatus.NOT_CHECKED,
                None,
                table.paytable_in_words(self.paytable),
                _PRIZES.format(listed(map(in_words, prizes))),
            )
        lines = {**lines, **table.losing_lines(self.paytable)}
        return self._evaluate_lines(table, spot, lines, partial(table.odds_for, self.paytable))

    def _keys_for(self, table: TableUnderReview, lines: Lines) -> dict[str, Any]:
        return table.keys_for(self.paytable, lines, without=table.losing_lines(self.paytable))

    def _prizes_that_matter(self, table: TableUnderReview) -> list[str]:
        return table.prize_lines(self.paytable)

    @abstractmethod
    def _evaluate_lines(self, table: TableUnderReview, spot: Spot, lines: Lines, odds_for: OddsFor) -> RuleResult: ...

    def _read_lines(self, context: RuleContext, node: Node) -> Lines:
        if not self.paytable:
            return {}
        if not isinstance(node.value, dict):
            context.keys.add_error(node, "takes the lines of a paytable; write {straight_flush: 40, straight: 6}")
            return {}
        config = config_of(context.defaults.bare_config, f"paytables.{self.paytable}", node.as_written())
        if not (loaded := as_config(context.keys, node, config)):
            return {}
        table = TableUnderReview(loaded.game)
        written = [key for key in table.value(f"paytables.{self.paytable}") if key not in ("wager", "source")]
        for key in (each for each in written if each not in table.paytables[self.paytable]):
            context.keys.add_error(node.child(key) or node, "a rule takes odds, such as 5 to 1")
        self._named_lines += written
        # A line that a bundled game pays by itself, such as a push, is part of every table that does not say otherwise.
        own = [] if table.paytable_bets[self.paytable].is_custom else table.pushing_lines(self.paytable)
        return {key: odds for key, odds in table.paytables[self.paytable].items() if key in (*written, *own)}


class MinimumPayout(PaytableRule):
    """The `least-payout` rule: each line must pay at least the given odds."""

    def __init__(self, context: RuleContext) -> None:
        super().__init__(context)
        node = context.keys.child("lines", "{straight_flush: 35, three_of_a_kind: 25}")
        self.minimum = self._read_lines(context, node) if node else {}
        doubt = context.keys.read("higher", lambda text: choose(text, {"allowed": False, "unknown": True}))
        self._is_higher_in_doubt = bool(doubt)

    def _prizes_that_matter(self, table: TableUnderReview) -> list[str]:
        prizes = table.prize_lines(self.paytable)
        return [
            key
            for key in prizes
            if self._is_higher_in_doubt or table.odds_for(self.paytable, key, self.minimum) is not None
        ]

    def _evaluate_lines(self, table: TableUnderReview, spot: Spot, lines: Lines, odds_for: OddsFor) -> RuleResult:
        expected, actual = f"at least {lines_in_words(spot, self.minimum)}", table.paytable_in_words(self.paytable)
        short = {
            line: minimum
            for line in {**self.minimum, **lines}
            if (minimum := odds_for(line, self.minimum)) is not None
            and ((odds := odds_for(line, lines)) is None or odds < minimum)
        }
        if short:
            remedy = f"{_changes_in_words(spot, short, lines, short).capitalize()}."
            return RuleResult(CheckStatus.FAIL, expected, actual, remedy, self._keys_for(table, {**lines, **short}))
        if self._is_higher_in_doubt and _differing(lines, self.minimum, odds_for):
            remedy = f"The pack does not know whether a table may pay more than {short_form(spot, self.minimum)}."
            return RuleResult(CheckStatus.NOT_CHECKED, expected, actual, remedy, self._keys_for(table, self.minimum))
        return RuleResult(CheckStatus.PASS, expected, actual)


class ApprovedTables(PaytableRule):
    """The `approved-tables` rule: the paytable must be one of those listed."""

    def __init__(self, context: RuleContext) -> None:
        super().__init__(context)
        group = context.keys.group("tables", "{A: {straight_flush: 40, three_of_a_kind: 30}}")
        self.tables = {node.key: self._read_lines(context, node) for node in (group.children() if group else ())}
        self.is_complete = bool(context.keys.flag("complete", "true"))

    def _evaluate_lines(self, table: TableUnderReview, spot: Spot, lines: Lines, odds_for: OddsFor) -> RuleResult:
        named = {name: f"table {name} ({short_form(spot, odds)})" for name, odds in self.tables.items()}
        expected, actual = listed(named.values(), "or"), table.paytable_in_words(self.paytable)
        differing = {name: _differing(lines, odds, odds_for) for name, odds in self.tables.items()}
        nearest = min(
            self.tables, key=lambda name: (len(differing[name]), distance(lines, self.tables[name], odds_for))
        )
        if not differing[nearest]:
            return RuleResult(CheckStatus.PASS, expected, f"table {nearest}: {actual}")
        goal = self.tables[nearest]
        remedy = f"For {named[nearest]}, {_changes_in_words(spot, differing[nearest], lines, goal)}."
        if self.is_complete:
            return RuleResult(CheckStatus.FAIL, expected, actual, remedy, self._keys_for(table, goal))
        remedy = f"This table is not on the pack's list, which may be incomplete. {remedy}"
        return RuleResult(CheckStatus.NOT_CHECKED, expected, actual, remedy, self._keys_for(table, goal))
