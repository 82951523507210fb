"""The ledger of the rows that were checked: as it was due, and as it is recorded."""

from dataclasses import dataclass
from itertools import chain

from housesim.auditing.logs.settled_rows import SettledRows
from housesim.auditing.logs.settler import RowSettler
from housesim.banked.accounts import house_account, seat_account, transfers_of
from housesim.banked.wagers import Spot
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


def ledger_of(cases: SettledRows, settler: RowSettler) -> LogLedger:
    """Post the settled rows to a ledger. Raises AssertionError if its win is not the one that they record."""
    spots = (*settler.spots, UNTRACED)
    ledger = Ledger([*(house_account(spot, kind) for spot in spots for kind in _KINDS), _PLAYERS])
    recorded = 0
    for case, rows in zip(cases.each, cases.counts(), strict=True):
        for transfer in chain.from_iterable(transfers_of(line, 0) for line in case.lines if rows):
            ledger.post(transfer, rows)
        for difference in case.differences:
            in_play = [line.spot for line in difference.lines]
            spot = (
                difference.wager
                if isinstance(difference.wager, Spot)
                else in_play[0]
                if len(in_play) == 1
                else UNTRACED
            )
            if difference.excess > 0:
                ledger.post(Transfer(house_account(spot, "overpaid"), _PLAYERS, difference.excess, "overpaid"), rows)
            else:
                ledger.post(Transfer(_PLAYERS, house_account(spot, "underpaid"), -difference.excess, "underpaid"), rows)
        recorded += (case.payment.staked - (case.payment.total or 0)) * rows
    if ledger.total(HOUSE) != recorded:
        raise AssertionError(f"the ledger's win of {ledger.total(HOUSE)} is not the log's own {recorded}")
    return LogLedger(spots, ledger)
