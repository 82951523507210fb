"""A tournament's ledger, and the checks that it must pass."""

from collections import Counter
from collections.abc import Iterator, Mapping

from housesim.core.words import Labeled
from housesim.engine.chunks import Tally
from housesim.games.poker.tournament.hall import Hall
from housesim.ledger import HOUSE, Books, Check, Ledger, Reconciliation, Transfer

LogTotals = Counter[str]
"""What a log adds up to: `hands`, `re_entries`, `finishers` and `prizes`."""

ENTRIES, RE_ENTRIES, PRIZES = "players:entries", "players:re_entries", "players:prizes"
FEES, OVERLAY, POOL = f"{HOUSE}:fees", f"{HOUSE}:overlay", "cashier:prize_pool"

_ACCOUNTS = {
    ENTRIES: "Entries",
    RE_ENTRIES: "Re-entries",
    OVERLAY: "Overlay on the guarantee",
    POOL: "Prize pool",
    FEES: "Fees",
    PRIZES: "Prizes",
}
_LOG = "hand log"


def books_of(
    hall: Hall, tally: Tally, events: int, events_by_entries: Mapping[int, int], log: LogTotals | None
) -> Books:
    """Posted from the config and the number of entries alone."""
    event, ledger = hall.event, Ledger(_ACCOUNTS)
    for entries, times in events_by_entries.items():
        for payer, count in ((ENTRIES, event.field_size), (RE_ENTRIES, entries - event.field_size)):
            ledger.post(Transfer(payer, FEES, event.fee_per_entry, "fee"), count * times)
            ledger.post(Transfer(payer, POOL, (event.entry or 0) - event.fee_per_entry, "entry"), count * times)
        ledger.post(Transfer(OVERLAY, POOL, event.overlay(entries), "overlay"), times)
        ledger.post(Transfer(POOL, PRIZES, sum(hall.ladder.prizes(entries)), "prizes"), times)
    totals = Counter({name: int(counters.sum()) for name, counters in tally.items()})
    entries = sum(entries * times for entries, times in events_by_entries.items())
    checks = [*_checks_of_money(ledger, totals), *_checks_of_play(hall, totals, events, entries)]
    if log is not None:
        checks += [
            Check("Hands played", _LOG, totals["hands"], log["hands"], is_money=False),
            Check("Places given", _LOG, events * event.field_size, log["finishers"], is_money=False),
            Check("Re-entries", _LOG, entries - events * event.field_size, log["re_entries"], is_money=False),
            Check("Prizes", _LOG, ledger.balance(PRIZES), log["prizes"]),
        ]
    accounts = [Labeled(name, label) for name, label in _ACCOUNTS.items()]
    return Books(hall.settings.currency, accounts, ledger, Reconciliation(tuple(checks)))


def _checks_of_money(ledger: Ledger, totals: Counter[str]) -> Iterator[Check]:
    paid_in = sum(ledger.debits[account] for account in (ENTRIES, RE_ENTRIES, OVERLAY))
    yield Check("Entries + overlay", "fees + prizes handed out", paid_in, totals["fee_box"] + totals["won"])
    yield Check("Fees", "fee box", ledger.balance(FEES), totals["fee_box"])
    yield Check("Overlay", "what the cashier drew", ledger.debits[OVERLAY], totals["overlay_drawn"])
    yield Check("Prizes", "handed to finishers", ledger.balance(PRIZES), totals["won"])
    yield Check("Left in the prize pool", "cashier's drawer", ledger.balance(POOL), totals["cashier"])


def _checks_of_play(hall: Hall, totals: Counter[str], events: int, entries: int) -> Iterator[Check]:
    size = hall.event.field_size
    figures = (
        ("Tournament chips issued", "winners' stacks", entries * int(hall.plan.starting_chips), "winning_stack"),
        ("Events", "winners who held every chip", events, "whole_stacks"),
        ("Entrants", "players given a place", events * size, "finishes"),
        ("Twice the sum of the places", "places given", events * size * (size + 1), "doubled_places"),
    )
    for subject, source, due, counted in figures:
        yield Check(subject, source, due, totals[counted], is_money=False)
