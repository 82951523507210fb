"""Rolls the jackpot fund forward: opening balance, plus the drop and the house's seed, less jackpots paid."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import date, timedelta

from housesim.auditing.entries import EntryCheck
from housesim.auditing.findings import compared, out_of_scope
from housesim.auditing.periods import days_of
from housesim.core.words import counted
from housesim.records.entry_sheets import Entry

_DAY = timedelta(1)


@dataclass(frozen=True)
class FundPeriod:
    """The fund from `first_day` to the day of one `row` of its sheet. An amount that is not known is None."""

    row: Entry
    first_day: date
    opening: int | None
    contributions: int | None
    agrees: bool = True

    @property
    def closing(self) -> int | None:
        """The balance that the period's own figures give."""
        if self.opening is None or self.contributions is None:
            return None
        numbers = self.row.numbers
        return self.opening + self.contributions + numbers.get("house_seed", 0) - numbers.get("jackpots_paid", 0)


def roll_forward(fund: EntryCheck, drops: Mapping[tuple[str, date], int | None]) -> list[FundPeriod]:
    """Check each balance of the fund against the one before it. `drops` has the jackpot drop by currency and day.

    A day's drop is None where a record of it is in doubt.
    """
    periods: list[FundPeriod] = []
    spans = {code: [day for each, day in sorted(drops) if each == code] for code in {code for code, _ in drops}}
    in_conflict = {row.day for row in fund.in_conflict}
    for before, row in zip([None, *fund.rows], fund.rows, strict=False):
        first_day, code = before.day + _DAY if before else _first_day(fund.rows), row.currency.code
        days = days_of(first_day, row.day) if (row.day - first_day).days < len(drops) + 366 else []
        each_day = [drops.get((code, day), 0) for day in days]
        is_known = days and code in spans and spans[code][0] <= days[0] and days[-1] <= spans[code][-1]
        dropped = sum(filter(None, each_day)) if is_known and None not in each_day else None
        if any(first_day <= day < row.day for day in in_conflict):
            fund.leave_unchecked([row], "the balance was not rolled forward, since the one before it is in conflict")
        else:
            periods.append(_check_period(fund, before, row, first_day, dropped, has_drops=bool(drops)))
    if rolled := sum(each.closing is not None for each in periods):
        words = (
            f"{counted(rolled, 'balance')} of the jackpot fund, each with the one before it, the drop and the payouts."
        )
        fund.coverage.append(compared("jackpot_fund", words))
    if periods:
        unseen = (
            "its first balance and its payouts" if drops else "its first balance, its contributions and its payouts"
        )
        fund.coverage.append(out_of_scope("jackpot_fund", f"In the jackpot fund, {unseen} are taken as written."))
    elif not fund.summaries and any(drops.values()):
        fund.coverage.append(out_of_scope("jackpot_fund", "The jackpot fund's balance: no fund sheet was given."))
    return periods


def _first_day(rows: Sequence[Entry]) -> date:
    """A sheet with a row for each day starts on its first. Any other starts with the month."""
    is_daily = len(rows) > 1 and rows[1].day - rows[0].day == _DAY
    return rows[0].day if is_daily else rows[0].day.replace(day=1)


def _check_period(
    fund: EntryCheck, before: Entry | None, row: Entry, first_day: date, dropped: int | None, has_drops: bool
) -> FundPeriod:
    money, written = row.currency.format, row.numbers
    carried = before.numbers["closing_balance"] if before else None
    period = FundPeriod(row, first_day, written.get("opening_balance", carried), written.get("contributions", dropped))
    if period.opening is None:
        # The first balance is where the fund is rolled from.
        fund.leave_unchecked([row] * (len(fund.rows) == 1), "there is no opening balance to roll the fund forward from")
        return period
    comparisons = (
        ("opening_balance", period.opening, carried, "the fund opens with {}, and last closed with {}"),
        ("contributions", period.contributions, dropped, "the fund was credited with {}, and the jackpot drop was {}"),
        (
            "closing_balance",
            written["closing_balance"],
            period.closing,
            "the fund closes with {}, and rolls forward to {}",
        ),
    )
    for name, actual, expected, words in comparisons:
        if actual is not None and expected is not None and actual != expected:
            off = f"{money(abs(actual - expected))} {'over' if actual > expected else 'short'}"
            message = f"{words.format(money(actual), money(expected))}: the jackpot fund is {off}"
            fund.report_variance(row, f"fund_{name}", message, expected, actual)
            period = replace(period, agrees=False)
    if dropped is None and (has_drops or period.contributions is None):
        fund.leave_unchecked([row], "the jackpot drop is not known for every day of this period")
    return period
