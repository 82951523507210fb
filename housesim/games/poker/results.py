"""The results of a cash table's run: the house's take, each style's results, and the ledger with the checks on it."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction

from housesim.core.words import Labeled, squash
from housesim.engine.chunks import Tally
from housesim.engine.runner import RunningTotals, batch_ends
from housesim.engine.statistics import batch_standard_error
from housesim.game_interface import Players, SimulatedRun
from housesim.games.poker.settings import Settings
from housesim.ledger import HOUSE, Books, Check, Ledger, Reconciliation, Transfer

LogTotals = Counter[str]
"""The totals of a hand log: `hands`, `rake`, `fees`, `jackpot_drop`, `jackpot_paid` and each `seat_N_net`."""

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
# The accounts that each per-seat count is posted from and to. _SEAT stands for that seat's stack.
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


@dataclass(frozen=True)
class Mean:
    """A simulated mean with its standard error, which is None if the run was too short to give one."""

    value: Fraction
    standard_error: float | None

    def times(self, factor: Fraction | int) -> "Mean":
        """The mean and its standard error, both multiplied by a factor."""
        return Mean(self.value * factor, None if self.standard_error is None else self.standard_error * float(factor))


def ratio(part: int, whole: int) -> Fraction | None:
    """`part` divided by `whole`, or None if `whole` is zero."""
    return Fraction(part, whole) if whole else None


def mean_per_hand(hands: int, total_after: Callable[[int], int], fixed: int = 0) -> Mean:
    """The mean per hand of a running total, plus a `fixed` amount that has no sampling error.

    The standard error comes from batches of hands, which allows for stacks carrying over.
    """
    totals = {end: total_after(end) for end in batch_ends(hands)}
    return Mean(Fraction(totals[hands] + fixed, hands), batch_standard_error(totals))


class PokerRun(SimulatedRun):
    """The results of a cash table's run: what the house took, and what each seat won."""

    settings: Settings

    def __init__(self, settings: Settings, players: Players, totals: RunningTotals, log: LogTotals | None) -> None:
        self.settings, self.seed, self.totals = settings, totals.seed, totals
        self.count, self.hands, self.tally = totals.count, totals.count, totals.final
        self.python_seats = sorted(players)
        self.books = books_of(settings, self.tally, self.hands, log)
        self.fixed_take = self.books.house_win - self.variable_take_after(self.hands)
        self.per_hand = mean_per_hand(self.hands, self.variable_take_after, self.fixed_take)
        self.per_hour = self.per_hand.times(settings.table.hands_per_hour)
        self.per_100_hands = self.per_hand.times(Fraction(100, settings.big_blind))
        self.effective_rate = ratio(self.books.house_win, self.total("pots"))
        self.cap_rate = Fraction(self.total("capped_by_pot"), self.hands)
        self.styles: dict[str, list[int]] = {}
        spellings: dict[str, str] = {}
        for index, seat in enumerate(settings.each_seat):
            function = players.get(index + 1)
            name = spellings.setdefault(squash(seat.style), seat.style)
            self.styles.setdefault(f"{getattr(function, '__name__', 'function')}()" if function else name, []).append(
                index
            )

    def variable_take_after(self, hands: int) -> int:
        """The part of the house's take so far that chance decides. Fees are part of it only if seats can be empty."""
        tally = self.totals.at_marks[hands]
        fees = tally["fees"].sum() if self.settings.table.mean_vacancy else 0
        return int(tally["rake"].sum() + tally["jackpot_to_house"].sum() + fees)

    def total(self, name: str, seats: Sequence[int] | None = None) -> int:
        """The sum of one count in the tally, over all of it or over some seats."""
        return int(self.tally[name].sum() if seats is None else self.tally[name][list(seats)].sum())

    def share_of_hands(self, name: str, seats: Sequence[int] | None = None) -> Fraction:
        """One count in the tally, per hand of the run or per hand dealt to some seats."""
        return Fraction(self.total(name, seats), self.hands if seats is None else self.total("dealt_in", seats))

    def result(self, seats: Sequence[int], after_rake: bool) -> Mean:
        """The win rate of some seats, in big blinds per 100 hands dealt to a player.

        The rake here includes fees and the jackpot drop, less the jackpot's payouts.
        """
        signs = {"won": 1, "uncalled": 1, "wagered": -1} | (
            {"fees": -1, "jackpot_won": 1} if after_rake else {"deducted": 1}
        )

        def total_after(hands: int) -> int:
            return sum(sign * self.totals.at_marks[hands][name][seat] for name, sign in signs.items() for seat in seats)

        scale = Fraction(100 * self.hands, self.total("dealt_in", seats) * self.settings.big_blind)
        return mean_per_hand(self.hands, total_after).times(scale)


def stack_account(seat: int) -> str:
    """The name of the ledger account for the stack at a seat, which is numbered from 0."""
    return f"player:seat_{seat + 1}"


def books_of(settings: Settings, tally: Tally, hands: int, log: LogTotals | None) -> Books:
    """A cash table's ledger, checked against the chip count and against the hand log if there is one."""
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
    """Post a run's buy-ins, bets, winnings, rake and jackpot to a ledger, and return that ledger."""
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
