"""Holds what the house took from a hand against its schedule."""

from collections.abc import Iterator

import numpy as np

from housesim.auditing.findings import FindingKind
from housesim.auditing.histories.judgement import Cause, Flaw, Habit, Judgement
from housesim.auditing.histories.terms import Terms
from housesim.games.poker.kernel.replay import rakes_on
from housesim.games.poker.replayer import HandTotals
from housesim.games.poker.settings import RakeMethod
from housesim.records.histories.hand import HandRecord


def rake_flaws(record: HandRecord, terms: Terms, closing: HandTotals, rake: int, drop: int) -> Iterator[Flaw]:
    money, pot = record.currency.format, closing.pot
    if rake != closing.rake:
        cause = _rake_cause(record, terms, closing, rake)
        message = f"the rake on a pot of {money(pot)} was {money(rake)}, and {money(closing.rake)} is due"
        if cause in (Cause.OVER_CAP, Cause.NO_FLOP, Cause.UNCALLED_RAKED, Cause.NO_RAKE_DUE):
            message += f": {cause[0].lower()}{cause[1:]}"
        yield Flaw(FindingKind.WRONG_RAKE, message, None, None, "rake", closing.rake, rake, cause)
    if drop != closing.jackpot_drop:
        due = closing.jackpot_drop
        message = f"the jackpot drop from a pot of {money(pot)} was {money(drop)}, and {money(due)} is due"
        yield Flaw(FindingKind.WRONG_RAKE, message, None, None, "jackpot_drop", due, drop, Cause.WRONG_DROP)


def _rake_cause(record: HandRecord, terms: Terms, closing: HandTotals, rake: int) -> Cause:
    assert terms.schedule is not None
    cap = terms.caps[len(record.seating.stacks)]
    if rake < closing.rake:
        return Cause.TOO_LITTLE_RAKE
    if not (terms.schedule.percent or terms.schedule.steps):
        return Cause.NO_RAKE_DUE
    if terms.schedule.no_flop_no_drop and not closing.last_street:
        return Cause.NO_FLOP
    if cap is not None and rake > cap == closing.rake:
        return Cause.OVER_CAP
    pots = np.array([closing.pot + sum(closing.uncalled)])
    rakes_on(pots, len(record.seating.stacks), terms.rake[0], pots)
    return Cause.UNCALLED_RAKED if pots[0] == rake else Cause.TOO_MUCH_RAKE


def fees_due(record: HandRecord, terms: Terms, judgement: Judgement) -> int:
    """Check each player's seat fee, and give their due total."""
    schedule, fees, names = terms.schedule, record.results.fees, record.seating.names
    assert schedule is not None
    fee, money = schedule.fee or 0, record.currency.format
    if schedule.method is RakeMethod.TIME:
        judgement.habits.append(Habit.TIME_FEE)
    elif fees is None and fee:
        judgement.unchecked = "the rules charge a fee for each hand, and the record shows no fees"
    total = 0
    for player, taken in enumerate(fees or ()):
        due = max(1, taken // fee) * fee if schedule.method is RakeMethod.TIME and taken and fee else fee
        due = 0 if schedule.method is RakeMethod.TIME and not taken else due
        total += due
        if taken != due:
            message = f"{names[player]} paid a fee of {money(taken)}, and {money(due)} is due"
            judgement.flaws.append(
                Flaw(FindingKind.WRONG_RAKE, message, None, player, "fee", due, taken, Cause.WRONG_FEE)
            )
    return total
