"""The payout table: what was staked and paid, by wager and by the player's hand."""

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction

from housesim.banked.simulation import Run
from housesim.banked.wagers import Adjustment, Spot
from housesim.core.money import Currency
from housesim.document.model import Section
from housesim.document.tables import Cell, Column, Kind, Table

_COLUMNS = (
    Column("hand", "Player's hand"),
    Column("hands", "Hands", Kind.COUNT),
    Column("expected_hands", "Expected", Kind.COUNT),
    Column("staked", "Staked", Kind.MONEY),
    Column("stakes_returned", "Stakes returned", Kind.MONEY),
    Column("winnings", "Winnings paid", Kind.MONEY),
    Column("house_win", "House win", Kind.MONEY),
)
_CHANGES = {
    Adjustment.WITHHELD: "Withheld under the cap",
    Adjustment.ENVY: "For another seat's hand",
    Adjustment.FROM_FUND: "The meter above its seed",
}


@dataclass
class _Paid:
    hands: int = 0
    expected_hands: Fraction = Fraction(0)
    staked: int = 0
    stakes_returned: int = 0
    winnings: int = 0

    def cells(self, currency: Currency) -> Sequence[Cell]:
        money = (self.staked, self.stakes_returned, self.winnings, self.staked - self.stakes_returned - self.winnings)
        return self.hands, self.expected_hands, *map(currency.decimal, money)


def payout_section(run: Run) -> Section:
    """The section with a table for each betting spot of what a run staked and paid, by the player's hand."""
    tables = [table for spot in run.table.spots if (table := _payout_table(run, spot)).rows]
    introduction = "A hand counts once for each seat that had the bet or won the prize. The totals are the ledger's."
    return Section("Payouts by wager and hand", [introduction, *tables], in_terminal=False)


def _payout_table(run: Run, spot: Spot) -> Table:
    table = run.table
    names = table.names
    in_order = sorted(table.outcomes, key=lambda outcome: names.place(spot.name, outcome))
    by_hand = {names.payout_row(spot, outcome): _Paid() for outcome in in_order}
    total = _Paid()
    for seat in table.seats:
        dealt = zip(table.outcomes, table.settlements[seat], run.counts[seat], run.math.seats[seat].counts, strict=True)
        for outcome, payouts, times, combinations in dealt:
            for payout in (payout for payout in payouts if payout.spot == spot and (times or combinations)):
                for paid in (by_hand[names.payout_row(spot, outcome)], total):
                    paid.hands += times
                    paid.expected_hands += combinations * run.hands / table.deals
                    paid.staked += payout.staked * times
                    paid.stakes_returned += payout.stake_returned * times
                    paid.winnings += payout.winnings * times
    rows: list[tuple[Cell, ...]] = [
        (hand, *paid.cells(table.currency)) for hand, paid in by_hand.items() if paid.expected_hands or paid.hands
    ]
    for change, label in _CHANGES.items():
        if change in run.totals.final and (units := run.totals.final[change][:, table.spots.index(spot)].sum()):
            rows.append((label, None, None, *_Paid(winnings=units).cells(table.currency)[2:]))
            total.winnings += units
    footer = ("Total", *total.cells(table.currency))
    return Table("payouts", spot.label, _COLUMNS, rows, total=footer, scopes=[{"wager": spot.name}])
