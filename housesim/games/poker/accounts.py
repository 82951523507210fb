"""A cash table's ledger, and the checks that it must pass."""

from collections import Counter
from collections.abc import Iterator

from housesim.core.words import Labeled
from housesim.engine.chunks import Tally
from housesim.games.poker.settings import Settings
from housesim.ledger import HOUSE, Books, Check, Ledger, Reconciliation, Transfer

LogTotals = Counter[str]
"""What a log adds up to: `hands`, `rake`, `fees`, `jackpot_drop`, `jackpot_paid` and each `seat_N_net`."""

BUY_INS, REBUYS, CASH_OUTS = "cashier:buy_ins", "cashier:rebuys", "cashier:cash_outs"
POT, RAKE, FEES, FUND = "table:pot", f"{HOUSE}:rake", f"{HOUSE}:fees", "jackpot:fund"
JACKPOT_SHARE = f"{HOUSE}:jackpot_share"

_ACCOUNTS = {
    BUY_INS: "Buy-ins",
    REBUYS: "Rebuys",
    CASH_OUTS: "Cash-outs",
    POT: "The pot",
    RAKE: "Rake from pots",
    FEES: "Seat fees",
    FUND: "Jackpot fund, owed to players",
}
_SEAT = ""
# Each of a seat's counts, as the account that it leaves and the one that it enters.
_FLOWS = {
    "bought_in": (BUY_INS, _SEAT),
    "rebought": (REBUYS, _SEAT),
    "cashed_out": (_SEAT, CASH_OUTS),
    "fees": (_SEAT, FEES),
    "wagered": (_SEAT, POT),
    "uncalled": (POT, _SEAT),
    "won": (POT, _SEAT),
    "jackpot_won": (FUND, _SEAT),
}
_CHIPS, _LOG = "chip count", "hand log"


def stack_account(seat: int) -> str:
    return f"player:seat_{seat + 1}"


def books_of(settings: Settings, tally: Tally, hands: int, log: LogTotals | None) -> Books:
    seats = range(len(settings.each_seat))
    stacks = {stack_account(seat): f"Stack at seat {seat + 1}" for seat in seats}
    share = (
        {JACKPOT_SHARE: "The house's share of jackpots"} if settings.jackpot and settings.jackpot.shares.house else {}
    )
    accounts = [Labeled(name, label) for name, label in (_ACCOUNTS | share | stacks).items()]
    ledger = post_counts(Ledger(account.name for account in accounts), tally, seats)
    checks = [*_checks_against_chips(ledger, tally, hands, seats)]
    if log is not None:
        checks += _checks_against_log(ledger, tally, log, seats)
    return Books(settings.currency, accounts, ledger, Reconciliation(tuple(checks)))


def post_counts(ledger: Ledger, tally: Tally, seats: range) -> Ledger:
    for name, (debit, credit) in _FLOWS.items():
        for seat in seats:
            ledger.post(Transfer(debit or stack_account(seat), credit or stack_account(seat), tally[name][seat], name))
    ledger.post(Transfer(POT, RAKE, tally["rake"].sum(), "rake"))
    ledger.post(Transfer(POT, FUND, tally["jackpot_drop"].sum(), "jackpot drop"))
    if kept := tally["jackpot_to_house"].sum():
        ledger.post(Transfer(FUND, JACKPOT_SHARE, kept, "share of jackpots"))
    return ledger


def _checks_against_chips(ledger: Ledger, tally: Tally, hands: int, seats: range) -> Iterator[Check]:
    yield Check("Hands settled", "hands asked for", tally["hands"].sum(), hands, is_money=False)
    chips = sum(tally[place].sum() for place in ("stacks", "cashed_out", "rake_box", "jackpot_box"))
    yield Check(
        "Buy-ins and rebuys", "stacks + cash-outs + rake + fund", ledger.debits[BUY_INS] + ledger.debits[REBUYS], chips
    )
    yield Check("Left in the pot", "an empty table", ledger.balance(POT), 0)
    yield Check("Rake and fees", "rake box", ledger.total(HOUSE), tally["rake_box"].sum())
    yield Check("Jackpot fund", "jackpot box", ledger.balance(FUND), tally["jackpot_box"].sum())
    for seat in seats:
        yield Check(f"Stack at seat {seat + 1}", _CHIPS, ledger.balance(stack_account(seat)), tally["stacks"][seat])


def _checks_against_log(ledger: Ledger, tally: Tally, log: LogTotals, seats: range) -> Iterator[Check]:
    yield Check("Hands settled", _LOG, tally["hands"].sum(), log["hands"], is_money=False)
    yield Check("Rake from pots", _LOG, ledger.balance(RAKE), log["rake"])
    yield Check("Seat fees", _LOG, ledger.balance(FEES), log["fees"])
    # A log shows what players put in and took out, so what it leaves includes the house's share.
    unpaid = ledger.balance(FUND) + ledger.balances().get(JACKPOT_SHARE, 0)
    yield Check("Jackpot fund", _LOG, unpaid, log["jackpot_drop"] - log["jackpot_paid"])
    for seat in seats:
        from_cashier = tally["bought_in"][seat] + tally["rebought"][seat] - tally["cashed_out"][seat]
        result = ledger.balance(stack_account(seat)) - from_cashier
        yield Check(f"Seat {seat + 1}'s result", _LOG, result, log[f"seat_{seat + 1}_net"])
