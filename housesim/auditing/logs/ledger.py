"""The ledger of the rows that were checked: as it was due, and as it is recorded."""

from dataclasses import dataclass
from functools import partial

from housesim.auditing.batches import total_of
from housesim.auditing.logs.settled_rows import SettledRows, SettlementCase, WagerPayment
from housesim.auditing.logs.settler import RowSettler
from housesim.banked.accounts import house_account, seat_account, transfers_of
from housesim.banked.wagers import Payout, Spot
from housesim.ledger import HOUSE, Ledger, Transfer

UNTRACED = Spot("untraced", "Not traceable to one spot", takes_stake=False)

_KINDS = ("stakes", "returned", "winnings", "overpaid", "underpaid")
_PLAYERS = seat_account(0)


@dataclass(frozen=True)
class LogLedger:
    """The double-entry ledger of a log's checked rows, by betting spot.

    It holds the payouts as they were due, with each error posted to an overpaid or underpaid account, so its total is
    the recorded win.
    """

    spots: tuple[Spot, ...]
    ledger: Ledger

    def units(self, spot: Spot, kind: str) -> int:
        """The amount in a spot's `stakes`, `returned`, `winnings`, `overpaid` or `underpaid` account, unsigned."""
        return abs(self.ledger.balance(house_account(spot, kind)))

    def total(self, kind: str) -> int:
        """The amount in one kind of account, such as `stakes` or `overpaid`, over all the spots."""
        return sum(self.units(spot, kind) for spot in self.spots)

    @property
    def house_win(self) -> int:
        """The house's win as the log records it."""
        return self.ledger.total(HOUSE)

    @property
    def house_win_due(self) -> int:
        """What the house would have won if every payout had been right."""
        return self.house_win + self.total("overpaid") - self.total("underpaid")


def _spot_of(difference: WagerPayment) -> Spot:
    if isinstance(difference.wager, Spot):
        return difference.wager
    return difference.lines[0].spot if len(difference.lines) == 1 else UNTRACED


def _with_errors(case: SettlementCase) -> tuple[SettlementCase, list[tuple[Spot, int, bool]]]:
    """A case, with the spot and the excess of each wrong payout, and whether it is an overpayment."""
    return case, [(_spot_of(each), each.excess, each.excess > 0) for each in case.differences]


def ledger_of(cases: SettledRows, settler: RowSettler) -> LogLedger:
    """Post the settled rows to a ledger. Raises AssertionError if its win is not the one that they record."""
    spots = (*settler.spots, UNTRACED)
    ledger = Ledger([*(house_account(spot, kind) for spot in spots for kind in _KINDS), _PLAYERS])
    recorded = 0
    for codes, (case, errors) in cases.results(_with_errors):
        total = partial(total_of, times=cases.counts[codes])
        for line in case.lines:
            summed = Payout(line.spot, line.reason, *map(total, (line.staked, line.stake_returned, line.winnings)))
            for transfer in transfers_of(summed, 0):
                ledger.post(transfer)
        for spot, units, is_over in errors:
            excess = total(units)
            if is_over:
                ledger.post(Transfer(house_account(spot, "overpaid"), _PLAYERS, excess, "overpaid"))
            else:
                ledger.post(Transfer(_PLAYERS, house_account(spot, "underpaid"), -excess, "underpaid"))
        recorded += total(case.payment.staked) - total(0 if case.payment.total is None else case.payment.total)
    if ledger.total(HOUSE) != recorded:
        raise AssertionError(f"the ledger's win of {ledger.total(HOUSE)} is not the log's own {recorded}")
    return LogLedger(spots, ledger)
