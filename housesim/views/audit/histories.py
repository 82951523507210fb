"""The rake and ledger of audited poker hand histories, as JSON keys and as report sections."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import replace
from datetime import date
from fractions import Fraction
from typing import Any

from housesim.auditing.histories.audit import HistoryAudit
from housesim.auditing.histories.schedules import MIN_RAKED_HANDS
from housesim.auditing.histories.totals import (
    ACCOUNTS,
    CASH_OUT_FEES,
    CASH_OUTS,
    FEES,
    FUND,
    HANDS_PER_BUCKET,
    PROMOTIONS,
    RAKE,
    UNSETTLED,
    CurrencyTotals,
    RakeSum,
)
from housesim.core.money import Currency
from housesim.core.words import Labeled, counted
from housesim.document.charts import Axis, BarChart, Series
from housesim.document.model import Block, Facts, Figure, Section
from housesim.document.tables import Cell, Column, Kind, Table
from housesim.games.poker.charges import rake_in_words
from housesim.ledger import HOUSE, Ledger

_MAX_BARS = 24
_COMPARED = (
    Column("recorded", "As recorded", Kind.MONEY),
    Column("due", "As due", Kind.MONEY),
    Column("difference", "Difference", Kind.MONEY),
)
_RAKE_COLUMNS = (Column("hands", "Hands", Kind.COUNT), Column("pots", "Pots", Kind.MONEY), *_COMPARED)
_RATE = Column("rate", "Share of pots", Kind.SHARE)
_SCHEDULE_COLUMNS = (
    Column("game", "Game"),
    Column("schedule", "Best fit"),
    Column("fitting", "Hands that fit", Kind.COUNT),
    Column("hands", "Hands", Kind.COUNT),
)


class HistoryPages:
    """The parts of an audit's report that are about its hand histories."""

    def __init__(self, results: HistoryAudit) -> None:
        self._totals, self._lookup, self._inferred = results.totals, results.rules, results.schedules

    def figures(self) -> list[Figure]:
        """A headline figure for the recorded rake in each currency that has any rake recorded or due."""
        return [
            Figure("Poker rake", each.currency.format(each.rake), self._rake_due_in_words(each))
            for each in self._totals
            if each.rake or each.rake_due
        ]

    def _rake_due_in_words(self, totals: CurrencyTotals) -> str:
        due = totals.currency.format(totals.rake_due)
        return f"as recorded; {due} is due" if self._lookup.rules else "as recorded"

    def data(self) -> dict[str, Any]:
        """The JSON under `histories`: each currency's ledger as recorded and as due, and inferred rake schedules."""
        currencies = {}
        for totals in self._totals:
            recorded, due = (_ledger_data(ledger, totals.currency) for ledger in totals.ledgers())
            currencies[totals.currency.code] = {"hands_settled": totals.settled, "recorded": recorded, "due": due}
        schedules = [
            {"currency": currency.code, "game": game, "words": fit.words, "rake": fit.as_config()}
            | {"fitting": fit.fitting, "hands": fit.hands}
            for currency, game, fit in self._inferred
        ]
        return {"currencies": currencies, "schedules": schedules}

    def sections(self) -> list[Section]:
        """The sections on the poker ledger, the rake by table and over time, and the rake schedule, if not empty."""
        ledgers = [block for each in self._totals if each.settled or each.rake for block in _ledger_blocks(each)]
        rakes = [block for each in self._totals if each.rake or each.rake_due for block in _rake_blocks(each)]
        parts = (
            ("Poker ledger", ledgers, True),
            ("Poker rake", rakes, False),
            ("Rake schedule", self._schedules(), False),
        )
        return [Section(title, blocks, in_terminal) for title, blocks, in_terminal in parts if blocks]

    def _schedules(self) -> list[Block]:
        blocks: list[Block] = []
        if rules := self._lookup.rules:
            # Each change is shown as it stands alone.
            versions = [0, *(1 << number for number in range(len(rules.changes)))]
            words = {
                rules.version_in_words(each) or "rake": rake_in_words(self._lookup.settings_of(each))
                for each in versions
            }
            blocks.append(Facts("In the rules", {name[0].upper() + name[1:]: rake for name, rake in words.items()}))
        if self._inferred:
            rows = [(game, fit.words, fit.fitting, fit.hands) for _, game, fit in self._inferred]
            note = (
                f"The simplest schedule that gives the most recorded rakes exactly, for each game with at least "
                f"{MIN_RAKED_HANDS} raked hands. Others may fit too, and a cap that no pot reached is not seen."
            )
            blocks.append(Table("poker_schedules", "Inferred from the hands", _SCHEDULE_COLUMNS, rows, note=note))
        return blocks


def _ledger_data(ledger: Ledger, currency: Currency) -> dict[str, Any]:
    figures = {
        "house_win": ledger.total(HOUSE),
        "rake": ledger.balance(RAKE) + ledger.balance(UNSETTLED),
        "fees": ledger.balance(FEES),
        "cash_outs": ledger.balance(CASH_OUTS) + ledger.balance(CASH_OUT_FEES),
        "cash_out_fees": ledger.balance(CASH_OUT_FEES),
        "promotions": ledger.balance(PROMOTIONS),
        "jackpot_fund": ledger.balance(FUND),
    }
    accounts = {account: currency.decimal(units) for account, units in ledger.balances().items()}
    return {name: currency.decimal(units) for name, units in figures.items()} | {"accounts": accounts}


def _compared(currency: Currency, recorded: int, due: int) -> tuple[Cell, ...]:
    return tuple(map(currency.decimal, (recorded, due, recorded - due)))


def _ledger_blocks(totals: CurrencyTotals) -> Iterator[Block]:
    """The ledger. That of tournament hands has no rake to show, and is on the page only if something is wrong."""
    table, (recorded, due) = _ledger_table(totals), totals.ledgers()
    is_moot = not (totals.has_cash_games or any(recorded.balances().values()) or any(due.balances().values()))
    if is_moot:
        yield f"In {counted(totals.settled, 'tournament hand')}, every chip that was bet went back to a player."
    yield replace(table, is_detail=is_moot)


def _ledger_table(totals: CurrencyTotals) -> Table:
    (recorded, due), currency = totals.ledgers(), totals.currency
    rows = [
        (Labeled(account, label), *_compared(currency, recorded.balance(account), due.balance(account)))
        for account, label in ACCOUNTS.items()
        if account == RAKE or any(side[account] for each in (recorded, due) for side in (each.debits, each.credits))
    ]
    total = ("House win", *_compared(currency, recorded.total(HOUSE), due.total(HOUSE)))
    note = f"Balances over the hands that could be settled, which number {totals.settled:,}."
    columns = (Column("account", "Account"), *_COMPARED)
    return Table("poker_ledger", f"In {currency.code}", columns, rows, total, note, [{"currency": currency.code}])


def _rake_blocks(totals: CurrencyTotals) -> Iterator[Block]:
    by_table: dict[str, RakeSum] = defaultdict(RakeSum)
    for (table, _), total in totals.sums.items():
        by_table[table or "Not named"].add(total)
    largest_first = sorted(by_table.items(), key=lambda item: (-abs(item[1].recorded - item[1].due), -item[1].recorded))
    yield from _breakdown(totals.currency, "table", "by table", dict(largest_first))
    yield from _breakdown(totals.currency, "period", "over time", _by_period(totals))


def _by_period(totals: CurrencyTotals) -> dict[str, RakeSum]:
    """The rake by the finest of hour, day, month and year that fits a chart. Hands with no time go by their order."""
    hours = sorted({when for _, when in totals.sums if not isinstance(when, int)})
    buckets = sorted({when for _, when in totals.sums if isinstance(when, int)})
    labels: dict[tuple[date, int] | int, str] = {}
    for length in (len("2026-03-01 20:00"), len("2026-03-01"), len("2026-03"), len("2026")):
        labels = {(day, hour): f"{day.isoformat()} {hour:02}:00"[:length] for day, hour in hours}
        if len(set(labels.values())) <= _MAX_BARS:
            break
    width = HANDS_PER_BUCKET * -(-totals.settled // (HANDS_PER_BUCKET * _MAX_BARS // 2))
    for bucket in buckets:
        first = bucket * HANDS_PER_BUCKET // width * width
        labels[bucket] = "No time given" if hours else f"Hands {first + 1:,} to {min(first + width, totals.settled):,}"
    sums = {label: RakeSum() for label in labels.values()}
    for (_, when), total in totals.sums.items():
        sums[labels[when]].add(total)
    return sums


def _breakdown(currency: Currency, key: str, words: str, sums: Mapping[str, RakeSum]) -> Iterator[Block]:
    title, shown = f"Rake {words}, in {currency.code}", list(sums.items())[:_MAX_BARS]
    if len(sums) > 1:
        caption = "Bars are the rake that is due, and dots the rake as recorded."
        yield BarChart(
            title,
            caption + (f" The first {_MAX_BARS} of {len(sums):,} are shown." if len(sums) > _MAX_BARS else ""),
            key.capitalize(),
            Axis(f"Rake ({currency.code})"),
            [label for label, _ in shown],
            Series("Due", [currency.approximate(total.due) for _, total in shown]),
            Series("Recorded", [currency.approximate(total.recorded) for _, total in shown]),
        )
    rows = [
        (
            label,
            total.hands,
            currency.decimal(total.pots),
            *_compared(currency, total.recorded, total.due),
            _rate(total),
        )
        for label, total in sums.items()
    ]
    columns = (Column(key, key.capitalize()), *_RAKE_COLUMNS, _RATE)
    scopes = [{"currency": currency.code}]
    yield Table(f"poker_rake_by_{key}", title, columns, rows, scopes=scopes, is_detail=len(sums) > _MAX_BARS)


def _rate(total: RakeSum) -> Fraction | None:
    return Fraction(total.recorded, total.pots) if total.pots else None
