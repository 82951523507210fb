"""The audit of a poker room's drop sheets and jackpot fund, from their rows to their part of the report."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date

from housesim.auditing.entries import EntryCheck
from housesim.auditing.poker_room.anomalies import find_missing_boxes, query_boxes
from housesim.auditing.poker_room.boxes import BoxComparison, check_against_the_caps, compare_with_histories
from housesim.auditing.poker_room.dealers import DealerTest, compare_dealers
from housesim.auditing.poker_room.fund import FundPeriod, roll_forward
from housesim.auditing.rule_book import RuleBook
from housesim.auditing.win_by_shift import WinByShift
from housesim.config.audit_settings import AuditSettings
from housesim.records.entry_sheets import Entry


@dataclass(frozen=True)
class PokerRoomAudit:
    """What an audit learned of a poker room's boxes, dealers and jackpot fund."""

    boxes: Sequence[Entry]
    comparisons: Sequence[BoxComparison]
    dealers: Sequence[DealerTest]
    fund: Sequence[FundPeriod]
    uses_the_rules: bool


def audit_poker_room(
    drop: EntryCheck,
    fund: EntryCheck,
    wins: WinByShift,
    rules: RuleBook | None,
    settings: AuditSettings,
    in_the_count: set[str],
) -> PokerRoomAudit:
    """Check the boxes, the dealers and the fund, and add the findings to `drop` and `fund`.

    `in_the_count` has the keys of the poker tables that a count sheet has.
    """
    comparisons = compare_with_histories(drop, wins, settings, in_the_count) if drop.summaries else []
    uses_the_rules = check_against_the_caps(drop, rules, settings)
    query_boxes(drop, settings)
    find_missing_boxes(drop, settings)
    dealers = compare_dealers(drop)
    return PokerRoomAudit(
        drop.rows, comparisons, dealers, roll_forward(fund, _jackpot_drops(drop, wins)), uses_the_rules
    )


def _jackpot_drops(drop: EntryCheck, wins: WinByShift) -> dict[tuple[str, date], int | None]:
    """The jackpot drop by currency and day: what the boxes held or, with no drop sheet, what the hands took."""
    if drop.summaries:
        has_boxes = any("jackpot_drop" in row.numbers for row in drop.rows)
        amounts = [(row.currency.code, row.day, row.numbers.get("jackpot_drop", 0)) for row in drop.rows if has_boxes]
        in_doubt = [(row.currency.code, row.day) for row in drop.in_conflict]
    else:
        poker = [(code, day, each) for (code, table, day, _), each in wins.periods.items() if table.is_poker]
        amounts = [(code, day, each.jackpot_drop) for code, day, each in poker]
        in_doubt = [(code, day) for code, day, each in poker if each.in_doubt]
    drops: dict[tuple[str, date], int | None] = {}
    for code, day, amount in amounts:
        drops[code, day] = (drops.get((code, day)) or 0) + amount
    return drops | dict.fromkeys(in_doubt)
