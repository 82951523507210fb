"""A month's gross gaming revenue from table games, posted to a ledger and tied to its records."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from datetime import date, timedelta
from enum import StrEnum

import polars as pl

from housesim.auditing.audit import Audit, status_of
from housesim.auditing.counts.anomalies import is_closed
from housesim.auditing.findings import Coverage, compared, first_few, not_compared, out_of_scope
from housesim.auditing.periods import closures_of, days_of, runs_of_days, span_in_words
from housesim.auditing.takings import POKER_NAME, Business, Taking
from housesim.compliance.revenue_rules import Coupons, Credit, RevenueRules, TournamentLosses
from housesim.config.changes import table_key
from housesim.core.errors import InputError
from housesim.core.money import Currency
from housesim.core.words import Labeled, listed, squash
from housesim.ledger import HOUSE, Books, Check, Ledger, Reconciliation, Transfer
from housesim.records.count_sheet import CountRow
from housesim.records.entry_sheets import Entry

OTHER_ADJUSTMENTS = "Other adjustments"


class Item(StrEnum):
    """The lines of a revenue return. The first three are wins, and the rest adjust them."""

    BANKED = "banked"
    POKER = "poker"
    TOURNAMENTS = "tournaments"
    COUPONS = "coupons"
    CREDIT_ISSUED = "credit_issued"
    CREDIT_COLLECTED = "credit_collected"
    TOURNAMENT_LOSSES = "tournament_losses"
    ADJUSTMENTS = "adjustments"


LABELS = {
    Item.BANKED: "Banked games",
    Item.POKER: "Poker rake",
    Item.TOURNAMENTS: "Tournaments",
    Item.COUPONS: "Coupons deducted",
    Item.CREDIT_ISSUED: "Credit not repaid at the table",
    Item.CREDIT_COLLECTED: "Credit collected at the cage",
    Item.TOURNAMENT_LOSSES: "Tournament losses added back",
    Item.ADJUSTMENTS: "Adjustments",
}
_SOURCES = {
    "tables:inventory": "Chips on the tables",
    "cage:fills": "Fills from the cage",
    "cage:credits": "Credits to the cage",
    "players:drop": "Drop",
    "players:markers": "Markers",
    "players:hands": "Hands that no box was counted for",
    "players:entries": "Tournament buy-ins and fees",
    "players:prizes": "Tournament prizes",
    "not_revenue": "Left out of revenue, or added to it",
}


@dataclass(frozen=True, slots=True)
class Line:
    """One amount of the return, with the record that it is from. A win has its `taking`."""

    day: date
    item: Item
    game: str
    amount: int
    source: str
    """The label of a file or, for recorded hands, their kind."""
    table: str = ""
    taking: Taking | None = None


@dataclass(frozen=True)
class GrossRevenue:
    """A month's revenue. It has those of the audit's findings and unchecked records that are in it, or undated."""

    audit: Audit
    days: Sequence[date]
    lines: Sequence[Line]
    books: Books
    coverage: Sequence[Coverage]
    unsettled: Sequence[str]
    """The items that change the revenue, and that the rules or the records leave open."""

    @property
    def total(self) -> int:
        return self.books.house_win

    @property
    def findings(self) -> pl.DataFrame:
        return self._within(self.audit.findings)

    @property
    def unchecked(self) -> pl.DataFrame:
        return self._within(self.audit.unchecked)

    @property
    def status(self) -> str:
        """The audit's verdict for the month, or "fail" if the ledger does not reconcile."""
        return status_of(self.findings, self.unchecked, self.coverage) if self.books.reconciled else "fail"

    def _within(self, findings: pl.DataFrame) -> pl.DataFrame:
        return findings.filter(pl.col("day").is_between(self.days[0], self.days[-1]).fill_null(True))


def gross_revenue(audit: Audit, month: date, rules: RevenueRules, place: str | None) -> GrossRevenue:
    """The revenue of the month that starts on `month`, under the `rules` of the jurisdiction called `place`, if any.

    Raises InputError if no record is of that month, or if its records differ in currency.
    """
    days = days_of(month, (month + timedelta(31)).replace(day=1) - timedelta(1))
    takings = [each for each in audit.takings if each.day and month <= each.day <= days[-1]]
    entries = [
        each for each in (audit.month_end.adjustments if audit.month_end else ()) if month <= each.day <= days[-1]
    ]
    if not takings:
        found = f"the records are of {span_in_words(*audit.period)}" if audit.period else "the records have no dates"
        raise InputError(f"month: no count, drop sheet, tournament or hand is of {month:%Y-%m}; {found}")
    if len(currencies := {each.currency for each in takings} | {each.currency for each in entries}) > 1:
        codes = listed(sorted(each.code for each in currencies))
        raise InputError(f"the records of {month:%Y-%m} are in {codes}; make a return for each currency")
    currency = currencies.pop()
    lines = [line for each in takings for line in _lines_of_a_taking(each, rules)]
    lines += _lines_of_adjustments(entries, rules, lines)
    unsettled = dict(_unsettled(takings, entries, rules, currency))
    coverage = [
        *_missing_days(audit, takings, days),
        *_state_the_rules(unsettled, rules, place),
        *_state_the_hands(audit, takings),
        out_of_scope("table_names", "Tables are told apart by name, so one that has two names may be counted twice."),
        *audit.coverage,
    ]
    return GrossRevenue(audit, days, lines, _books(currency, lines), coverage, list(unsettled))


def _lines_of_a_taking(taking: Taking, rules: RevenueRules) -> Iterator[Line]:
    day, record = taking.day, taking.record
    assert day is not None
    source, table = record.summary.file if record else taking.basis, taking.table
    yield Line(day, Item(taking.business), taking.game, taking.win, source, table, taking)
    changes = {}
    if isinstance(record, CountRow) and rules.coupons and rules.coupons.choice is Coupons.DEDUCTED:
        changes[Item.COUPONS] = -record.coupons
    if isinstance(record, CountRow) and _counts_credit_when_repaid(rules):
        changes[Item.CREDIT_ISSUED] = record.markers_paid - record.markers_issued
    if rules.tournament_losses and rules.tournament_losses.choice is TournamentLosses.NOT_DEDUCTED:
        changes[Item.TOURNAMENT_LOSSES] = taking.loss
    yield from (Line(day, item, taking.game, amount, source, table) for item, amount in changes.items() if amount)


def _lines_of_adjustments(entries: Sequence[Entry], rules: RevenueRules, others: Sequence[Line]) -> list[Line]:
    """An adjustment that names a table and no game goes to that table's game."""
    games = {table_key(line.table): line.game for line in others if line.table}
    columns = {"adjustment": Item.ADJUSTMENTS}
    columns |= {"credit_collected": Item.CREDIT_COLLECTED} if _counts_credit_when_repaid(rules) else {}
    return [
        Line(row.day, item, game, row.numbers[column], row.summary.file, row.texts["table"])
        for row in entries
        for game in [row.texts["game"] or games.get(table_key(row.texts["table"]), OTHER_ADJUSTMENTS)]
        for column, item in columns.items()
        if row.numbers.get(column)
    ]


def _counts_credit_when_repaid(rules: RevenueRules) -> bool:
    return rules.credit is not None and rules.credit.choice is Credit.WHEN_REPAID


def _unsettled(
    takings: Sequence[Taking], entries: Sequence[Entry], rules: RevenueRules, currency: Currency
) -> Iterator[tuple[str, str]]:
    """The name of each item that is left open, and what was done with it."""
    rows, money = [each.record for each in takings if isinstance(each.record, CountRow)], currency.format
    credit = sum(row.markers_issued - row.markers_paid for row in rows)
    collected = [row.numbers["credit_collected"] for row in entries if "credit_collected" in row.numbers]
    if not rules.coupons and (coupons := sum(row.coupons for row in rows)):
        yield "coupons", f"Coupons of {money(coupons)} are counted as revenue: no rule is known for them."
    if not rules.credit and (credit or any(collected)):
        yield (
            "credit",
            f"Credit of {money(credit)} is counted when issued, and not when repaid: no rule is known for it.",
        )
    if _counts_credit_when_repaid(rules) and credit and not collected:
        advice = "Add an adjustment sheet with credit_collected, which may be 0"
        yield "credit", f"Credit counts when it is repaid, and what the cage collected was not given. {advice}."
    if not rules.tournament_losses and (lost := sum(each.loss for each in takings)):
        yield "tournament losses", f"Tournament losses of {money(lost)} are deducted: no rule is known for them."


def _state_the_rules(unsettled: dict[str, str], rules: RevenueRules, place: str | None) -> Iterator[Coverage]:
    if place is None:
        advice = "Add --jurisdiction for its treatment of coupons, credit and tournament losses, and for the tax."
        yield out_of_scope("jurisdiction", f"No jurisdiction was named. {advice}", is_in_verdict=True)
    elif not rules.formula:
        yield not_compared("revenue_formula", f"The rule pack for {place} has no formula, so the usual one was used.")
    for name, words in unsettled.items():
        check = f"rule_for_{name.replace(' ', '_')}"
        yield not_compared(check, words) if place else out_of_scope(check, words, is_in_verdict=True)


def _missing_days(audit: Audit, takings: Sequence[Taking], days: Sequence[date]) -> Iterator[Coverage]:
    """A game that was played on some day of the records should have a record for each day of the month."""
    settings, is_whole = audit.rules.settings, True
    for business, name in ((Business.BANKED, "banked games"), (Business.POKER, POKER_NAME.lower())):
        present = {each.day for each in takings if each.business is business}
        own = [each for each in audit.takings if each.business is business and each.day]
        tables = [closures_of(names, settings) for names in {(each.table, each.game) for each in own}]
        absent = [day for day in days if day not in present and not all(is_closed(each, day, "") for each in tables)]
        if absent:
            is_whole = False
            spans = first_few([span_in_words(*run) for run in runs_of_days(absent)])
            advice = "If the tables were closed, say so under audit.closed."
            yield not_compared("missing_days", f"There is no record of {name} for {spans}. {advice}")
    if is_whole and any(each.business is not Business.TOURNAMENTS for each in takings):
        yield compared("missing_days", "The days of the records, with the days of the month.")
    given = {each.business for each in audit.takings}
    if others := [LABELS[Item(each)].lower() for each in Business if each not in given]:
        yield out_of_scope("other_revenue", f"No record of {listed(others, 'or')} was given.", is_in_verdict=True)


def _state_the_hands(audit: Audit, takings: Sequence[Taking]) -> Iterator[Coverage]:
    if games := list(dict.fromkeys(each.game for each in audit.takings if each.day is None)):
        yield not_compared("undated_hands", f"Hands of {listed(games)} have no dates, and are left out of the revenue.")
    if tables := list(dict.fromkeys(each.table or each.game for each in takings if each.record is None)):
        words = f"The revenue of {first_few(tables)} is that of the recorded hands, since no box was counted."
        yield out_of_scope("revenue_from_hands", words, is_in_verdict=True)


def _books(currency: Currency, lines: Sequence[Line]) -> Books:
    """The ledger is posted from each record's own columns, and checked against the lines, which have only its win."""
    accounts = [*(Labeled(f"{HOUSE}:{item}", label) for item, label in LABELS.items())]
    accounts += [Labeled(*each) for each in _SOURCES.items()]
    ledger = Ledger(each.name for each in accounts)
    movements: Counter[tuple[str, str]] = Counter()
    for line in lines:
        for account, units in _movements(line):
            movements[account, f"{HOUSE}:{line.item}"] += units
    for (account, own), units in movements.items():
        ledger.post(Transfer(account, own, units, own) if units >= 0 else Transfer(own, account, -units, own))
    by_item = sums_by(lines, lambda line: line.item)
    checks = [
        Check(LABELS[item], "The win of each record", ledger.total(f"{HOUSE}:{item}"), by_item[item])
        for item in map(Item, Business)
        if item in by_item
    ]
    checks.append(Check("Gross gaming revenue", "The sum over the inputs", ledger.total(HOUSE), sum(by_item.values())))
    return Books(currency, accounts, ledger, Reconciliation(tuple(checks)))


def _movements(line: Line) -> Iterator[tuple[str, int]]:
    """What each other account gives to the house in a line."""
    record = line.taking.record if line.taking else None
    if isinstance(record, CountRow):
        yield "tables:inventory", record.closer - record.opener
        yield "cage:fills", -record.fills
        yield "cage:credits", record.credits
        yield "players:drop", record.drop + record.beside_the_drop
        yield "players:markers", 0 if record.drop_includes_markers else record.markers_issued - record.markers_paid
    elif record and line.item is Item.TOURNAMENTS:
        yield "players:entries", record.numbers["buy_ins"] + record.numbers.get("fees", 0)
        yield "players:prizes", -record.numbers["prizes"]
    elif record:
        yield "players:drop", record.numbers["rake_drop"]
    else:
        yield "players:hands" if line.taking else "not_revenue", line.amount


def sums_by(lines: Sequence[Line], key: Callable[[Line], str]) -> dict[str, int]:
    """The lines' amounts, added up by `key`."""
    sums: dict[str, int] = {}
    for line in lines:
        sums[key(line)] = sums.get(key(line), 0) + line.amount
    return sums


def is_named(line: Line, names: Sequence[str]) -> bool:
    """Whether a line is of one of these tables or games."""
    return any(table_key(name) == table_key(line.table) or squash(name) == squash(line.game) for name in names)
