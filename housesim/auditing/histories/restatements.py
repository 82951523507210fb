"""Checks the figures that a poker hand's record gives twice, such as its summary, against its bets and payouts."""

from collections.abc import Iterator, Sequence
from operator import sub

from housesim.auditing.findings import Finding, FindingKind
from housesim.auditing.histories.payouts import pot_name
from housesim.auditing.histories.results import hand_finding
from housesim.core.words import listed
from housesim.games.poker.replayer import HandTotals, Replayer
from housesim.games.poker.scripted_hand import players_in
from housesim.records.histories.hand import HandRecord
from housesim.records.histories.sites import Uncalled


def restatement_findings(
    record: HandRecord, replayer: Replayer, closing: HandTotals, paid: list[int], deduction: int
) -> Iterator[Finding]:
    """Findings where the record's other figures (summary, total pot, side pots) contradict its bets and payouts."""
    results, money = record.results, record.currency.format
    if results.finishing_stacks and results.collected and results.collected != paid:
        won = list(map(sub, paid, closing.uncalled))
        stated = paid if record.site.uncalled is Uncalled.IN_WINNINGS else won
        yield from _differences(record, results.collected, stated, "winnings")
    if results.summary and results.collected and results.summary != results.collected:
        yield from _differences(record, results.summary, results.collected, "the summary")
        yield from _cashed_out_findings(record, closing, paid, deduction)
    for each in results.contradictions:
        yield hand_finding(record, FindingKind.CONFLICTING_RECORD, "restated", each.message, line=each.line)
    if results.put_in:
        yield from _restated(record, results.put_in, closing.put_in, "put_in", "bets {} in all")
        yield from _restated(record, results.net, list(map(sub, paid, closing.put_in)), "net", "nets {}")
    for player in players_in(results.all_in) if results.all_in else ():
        if (stack := record.seating.stacks[player]) != (put_in := closing.put_in[player]):
            message = f"{record.seating.names[player]} is said to be all in for {money(put_in)}, and had {money(stack)}"
            yield _conflict(record, "all_in", message, put_in, stack, player)
    yield from _pot_total_findings(record, replayer, closing, deduction)


def _pot_total_findings(
    record: HandRecord, replayer: Replayer, closing: HandTotals, deduction: int
) -> Iterator[Finding]:
    results, money = record.results, record.currency.format
    if deduction > closing.pot:
        message = f"the house is said to take {money(deduction)} from a pot of {money(closing.pot)}"
        yield _conflict(record, "rake_over_pot", message, closing.pot, deduction)
    if results.total_pot is None:
        return
    extra = results.total_pot - closing.pot
    if extra not in (0, -record.seating.promotion) and (extra != sum(closing.uncalled) or results.uncalled):
        message = f"the pot is given as {money(results.total_pot)}, and the bets add up to {money(closing.pot)}"
        yield _conflict(record, "total_pot", message, closing.pot, results.total_pot)
    elif len(results.net_pots) > 1 and not extra:
        yield from _pot_findings(record, replayer.pot_amounts(), deduction)


def _conflict(
    record: HandRecord, check: str, message: str, expected: int, actual: int, player: int | None = None
) -> Finding:
    kind = FindingKind.CONFLICTING_RECORD
    return hand_finding(record, kind, check, message, player=player, wager="pot", expected=expected, actual=actual)


def _differences(record: HandRecord, stated: list[int], won: list[int], source: str) -> Iterator[Finding]:
    money = record.currency.format
    for player, (said, paid) in enumerate(zip(stated, won, strict=True)):
        if said != paid and not record.results.cashed_out >> player & 1:
            message = f"{record.seating.names[player]} was paid {money(paid)}, but {money(said)} stands in {source}"
            yield _conflict(record, source.removeprefix("the "), message, paid, said, player)


def _restated(
    record: HandRecord, stated: Sequence[int | None], actual: list[int], check: str, words: str
) -> Iterator[Finding]:
    money = record.currency.format
    for player, (said, amount) in enumerate(zip(stated, actual, strict=True)):
        if said is not None and said != amount:
            message = f"{record.seating.names[player]} {words.format(money(amount))}, but the record says {money(said)}"
            yield _conflict(record, check, message, amount, said, player)


def _cashed_out_findings(record: HandRecord, closing: HandTotals, paid: list[int], deduction: int) -> Iterator[Finding]:
    """A finding if what the players who cashed out are said to have won is not the rest of the pot."""
    players, money = players_in(record.results.cashed_out), record.currency.format
    said = sum((record.results.summary or ())[player] for player in players)
    rest = closing.pot - deduction - (sum(paid) - sum(closing.uncalled))
    if said and said != rest:
        names = listed(record.seating.names[player] for player in players)
        message = f"{names} cashed out, and would have won {money(rest)}, but the record says {money(said)}"
        yield _conflict(record, "cashed_out", message, rest, said, players[0])


def _pot_findings(record: HandRecord, pots: list[int], deduction: int) -> Iterator[Finding]:
    """Findings where the listed pots disagree with the bets. A site may list them before or after the rake."""
    stated, money = record.results.net_pots, record.currency.format
    if sum(stated) not in (sum(pots), sum(pots) - deduction):
        message = f"the pots listed add up to {money(sum(stated))}, and {money(sum(pots) - deduction)} is due"
        yield _conflict(record, "pots_listed", message, sum(pots) - deduction, sum(stated))
    elif len(stated) == len(pots):
        for pot, (said, amount) in enumerate(zip(stated, pots, strict=True)):
            if said > amount:
                message = f"{pot_name(pot, len(pots))} is given as {money(said)}, and holds only {money(amount)}"
                yield _conflict(record, f"pot_{pot}", message, amount, said)
