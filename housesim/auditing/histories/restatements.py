"""A record says some things twice. Where the payments are right, the other account must agree with them."""

from collections.abc import Iterator
from operator import sub

from housesim.auditing.findings import FindingKind
from housesim.auditing.histories.awards import pot_name
from housesim.auditing.histories.judgement import Flaw
from housesim.games.poker.replayer import HandTotals, Replayer
from housesim.records.histories.hand import HandRecord


def restatement_flaws(
    record: HandRecord, replayer: Replayer, closing: HandTotals, paid: list[int], deduction: int
) -> Iterator[Flaw]:
    results, money = record.results, record.currency.format
    if results.finishing_stacks and results.collected and results.collected != paid:
        won = list(map(sub, paid, closing.uncalled))
        yield from _differences(record, results.collected, won, "winnings") if results.collected != won else ()
    if results.summary and results.collected and results.summary != results.collected:
        yield from _differences(record, results.summary, results.collected, "the summary")
    if results.total_pot is None:
        return
    extra = results.total_pot - closing.pot
    if extra and (extra != sum(closing.uncalled) or results.uncalled):
        message = f"the pot is given as {money(results.total_pot)}, and the bets add up to {money(closing.pot)}"
        yield Flaw(FindingKind.CONFLICTING_RECORD, message, wager="pot", expected=closing.pot, actual=results.total_pot)
    elif len(results.net_pots) > 1 and not extra:
        yield from _pot_flaws(record, replayer.pot_amounts(), deduction)


def _differences(record: HandRecord, stated: list[int], won: list[int], source: str) -> Iterator[Flaw]:
    money = record.currency.format
    for player, (said, paid) in enumerate(zip(stated, won, strict=True)):
        if said != paid and not record.results.cashed_out >> player & 1:
            message = f"{record.seating.names[player]} was paid {money(paid)}, but {money(said)} stands in {source}"
            yield Flaw(FindingKind.CONFLICTING_RECORD, message, None, player, "pot", paid, said)


def _pot_flaws(record: HandRecord, pots: list[int], deduction: int) -> Iterator[Flaw]:
    """Some sites give each pot after its rake, and some before."""
    stated, money = record.results.net_pots, record.currency.format
    if sum(stated) not in (sum(pots), sum(pots) - deduction):
        message = f"the pots listed add up to {money(sum(stated))}, and {money(sum(pots) - deduction)} is due"
        yield Flaw(FindingKind.CONFLICTING_RECORD, message, None, None, "pot", sum(pots) - deduction, sum(stated))
    elif len(stated) == len(pots):
        for pot, (said, amount) in enumerate(zip(stated, pots, strict=True)):
            if said > amount:
                message = f"{pot_name(pot, len(pots))} is given as {money(said)}, and holds only {money(amount)}"
                yield Flaw(FindingKind.CONFLICTING_RECORD, message, None, None, "pot", amount, said)
