"""Checks the rake, the jackpot drop and the seat fees of one poker hand against the house's schedule."""

from collections.abc import Iterator

import numpy as np

from housesim.auditing.findings import Finding, FindingKind
from housesim.auditing.histories.hand_rules import HandRules
from housesim.auditing.histories.results import Cause, HandCheckResult, HandNote, hand_finding
from housesim.games.poker.kernel.replay import rakes_on
from housesim.games.poker.replayer import HandTotals
from housesim.games.poker.settings import RakeMethod
from housesim.records.histories.hand import HandRecord


def rake_findings(record: HandRecord, rules: HandRules, closing: HandTotals, rake: int, drop: int) -> Iterator[Finding]:
    """Findings where the rake or the jackpot drop that was taken is not the one that is due."""
    money, pot = record.currency.format, closing.pot
    if rake != closing.rake:
        cause = _rake_cause(record, rules, closing, rake)
        message = f"the rake on a pot of {money(pot)} was {money(rake)}, and {money(closing.rake)} is due"
        if cause in (Cause.OVER_CAP, Cause.NO_FLOP, Cause.UNCALLED_RAKED, Cause.NO_RAKE_DUE):
            message += f": {cause[0].lower()}{cause[1:]}"
        yield hand_finding(
            record,
            FindingKind.WRONG_RAKE,
            "rake",
            message,
            wager="rake",
            expected=closing.rake,
            actual=rake,
            cause=cause,
        )
    if drop != closing.jackpot_drop:
        due = closing.jackpot_drop
        message = f"the jackpot drop from a pot of {money(pot)} was {money(drop)}, and {money(due)} is due"
        yield hand_finding(
            record,
            FindingKind.WRONG_RAKE,
            "jackpot_drop",
            message,
            wager="jackpot_drop",
            expected=due,
            actual=drop,
            cause=Cause.WRONG_DROP,
        )


def _rake_cause(record: HandRecord, rules: HandRules, closing: HandTotals, rake: int) -> Cause:
    assert rules.schedule is not None
    cap = rules.caps[len(record.seating.stacks)]
    if rake < closing.rake:
        return Cause.TOO_LITTLE_RAKE
    if not (rules.schedule.percent or rules.schedule.steps):
        return Cause.NO_RAKE_DUE
    if rules.schedule.no_flop_no_drop and not closing.last_street:
        return Cause.NO_FLOP
    if cap is not None and rake > cap == closing.rake:
        return Cause.OVER_CAP
    pots = np.array([closing.pot + sum(closing.uncalled)])
    rakes_on(pots, len(record.seating.stacks), rules.rake[0], pots)
    return Cause.UNCALLED_RAKED if pots[0] == rake else Cause.TOO_MUCH_RAKE


def fees_due(record: HandRecord, rules: HandRules, result: HandCheckResult) -> int:
    """Check each player's seat fee, and return the total due."""
    schedule, fees, names = rules.schedule, record.results.fees, record.seating.names
    assert schedule is not None
    fee, money = schedule.fee or 0, record.currency.format
    if schedule.method is RakeMethod.TIME:
        result.notes.append(HandNote.TIME_FEE)
    elif fees is None and fee:
        result.unchecked = "the rules charge a fee for each hand, and the record shows no fees"
    total = 0
    for player, taken in enumerate(fees or ()):
        due = max(1, taken // fee) * fee if schedule.method is RakeMethod.TIME and taken and fee else fee
        due = 0 if schedule.method is RakeMethod.TIME and not taken else due
        total += due
        if taken != due:
            message = f"{names[player]} paid a fee of {money(taken)}, and {money(due)} is due"
            result.findings.append(
                hand_finding(
                    record,
                    FindingKind.WRONG_RAKE,
                    "fee",
                    message,
                    player=player,
                    wager="fee",
                    expected=due,
                    actual=taken,
                    cause=Cause.WRONG_FEE,
                )
            )
    return total
