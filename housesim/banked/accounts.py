"""A house table's ledger, and the checks that it must pass."""

from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from fractions import Fraction
from math import floor

import numpy as np

from housesim.banked.progressive import Progressive
from housesim.banked.rules import Meter, MeterRules
from housesim.banked.table import HouseTable
from housesim.banked.wagers import Adjustment, Payout, Spot
from housesim.cards.sets import Numbers
from housesim.core.words import Labeled
from housesim.engine.chunks import Tally
from housesim.ledger import HOUSE, Check, Ledger, Transfer

_KINDS = {"stakes": "stakes placed", "returned": "stakes returned", "winnings": "winnings paid"}
# The reports' name for the payouts added up directly, without the ledger's accounts.
_CHIPS = "chip count"
_LOG = "hand log"

FUND = "jackpot:fund"
_CONTRIBUTIONS, _JACKPOTS = f"{HOUSE}:fund:contributions", f"{HOUSE}:fund:jackpots"
_LINKED = "linked_tables"


@dataclass(frozen=True)
class LogTotals:
    """What a hand log adds up to when it is read back: `sums[seat number][column]`."""

    rows: int
    sums: Mapping[int, Mapping[str, int]]

    def column(self, name: str) -> int:
        """The sum of one column of the log over all seats."""
        return sum(sums[name] for sums in self.sums.values())


def house_account(spot: Spot, *kind: str) -> str:
    """The name of the house's account for a betting spot, or of one of its sub-accounts, such as `stakes`."""
    return ":".join((HOUSE, spot.name, *kind))


def seat_account(seat: int) -> str:
    """The name of the account of the player in a seat."""
    return f"player:seat_{seat + 1}"


def fund_account(meter: Meter) -> str:
    """The name of the account that holds what a meter has above its seed, with its reserve."""
    return f"{FUND}:{meter.name}" if meter.name else FUND


def contributions(table: HouseTable, hands: int) -> dict[Meter, Fraction]:
    """What a table's own bets add to each meter and its reserve in so many deals. The ledger takes the whole units."""
    if not (progressive := table.progressive):
        return {}
    rules = progressive.meter
    return {meter: rules.added_per_bet(meter) * len(progressive.seats) * hands for meter in rules.meters}


def _fund_accounts(rules: MeterRules) -> Iterator[Labeled]:
    yield Labeled(_CONTRIBUTIONS, "Added to the meter" + "s" * (len(rules.meters) > 1))
    yield Labeled(_JACKPOTS, "Repaid by the fund for jackpots")
    for meter in rules.meters:
        yield Labeled(
            fund_account(meter), "Jackpot fund" + f" of {meter.in_words}" * bool(meter.name) + ", owed to players"
        )
    yield from [Labeled(_LINKED, "The other tables that feed the fund")] * (rules.tables > 1)


def chart_of_accounts(table: HouseTable) -> list[Labeled]:
    """Every account of the table's ledger, with its label."""
    house = [
        Labeled(house_account(spot, kind), f"{spot.label}: {words}")
        for spot in table.spots
        for kind, words in _KINDS.items()
        if spot.takes_stake or kind == "winnings"
    ]
    fund = _fund_accounts(table.progressive.meter) if table.progressive else ()
    return [*house, *fund, *(Labeled(seat_account(seat), f"Player in seat {seat + 1}") for seat in table.seats)]


def transfers_of(payout: Payout, seat: int) -> Iterator[Transfer]:
    """The movements of money between a seat and the house that one payout makes: stake, return and winnings."""
    player = seat_account(seat)
    if payout.staked:
        yield Transfer(player, house_account(payout.spot, "stakes"), payout.staked, f"{payout.spot.label} placed")
    if payout.stake_returned:
        yield Transfer(house_account(payout.spot, "returned"), player, payout.stake_returned, payout.reason)
    if payout.winnings:
        yield Transfer(house_account(payout.spot, "winnings"), player, payout.winnings, payout.reason)


def post_outcomes(table: HouseTable, tally: Tally) -> Ledger:
    """The ledger of a run in which `tally["outcomes"][seat, outcome]` hands ended in each outcome."""
    ledger = Ledger(account.name for account in chart_of_accounts(table))
    winnings: Counter[tuple[int, Spot]] = Counter()
    for seat, counts in enumerate(tally["outcomes"].tolist()):
        for payouts, times in zip(table.settlements[seat], counts, strict=True):
            for payout in payouts if times else ():
                # Winnings are posted last, once a cap and the jackpots have been allowed for.
                winnings[seat, payout.spot] += payout.winnings * times
                for transfer in transfers_of(replace(payout, winnings=0), seat):
                    ledger.post(transfer, times)
        for cost in table.house_costs(seat):
            if cost.to_seat is not None:
                # An envy prize, which this seat's hand earns for another seat.
                winnings[cost.to_seat, cost.spot] += int(cost.units) * sum(counts[each] for each in cost.outcomes)
        # The dealt total of envy prizes is not posted, so that it can serve as a check on those above.
        for changes in (tally[change] for change in (Adjustment.WITHHELD, Adjustment.FROM_FUND) if change in tally):
            winnings.update({(seat, spot): units for spot, units in zip(table.spots, changes[seat], strict=True)})
    for (seat, spot), units in winnings.items():
        ledger.post(Transfer(house_account(spot, "winnings"), seat_account(seat), units, "winnings"))
    for transfer in _fund_transfers(table, tally):
        ledger.post(transfer)
    return ledger


def _fund_transfers(table: HouseTable, tally: Tally) -> Iterator[Transfer]:
    tables = table.rules.meter.tables if table.rules.meter else 1
    for number, (meter, added) in enumerate(contributions(table, tally["outcomes"][0].sum()).items()):
        fund = fund_account(meter)
        yield Transfer(_CONTRIBUTIONS, fund, floor(added), "added to the meter")
        yield Transfer(fund, _JACKPOTS, tally["meter_paid"][number], "the meter above its seed")
        if tables > 1:
            yield Transfer(_LINKED, fund, floor(added * tables) - floor(added), "added at the other tables")
            yield Transfer(fund, _LINKED, tally["meter_paid_elsewhere"][number], "won at the other tables")


def _fund_checks(
    table: HouseTable, progressive: Progressive, ledger: Ledger, tally: Tally, hands: int
) -> Iterator[Check]:
    """Compare each fund with its meter's readings. A fraction that is not yet posted counts in a finer unit."""
    scale, source = progressive.scale, "the meter's readings"
    for (meter, added), rise in zip(contributions(table, hands).items(), tally["meter_rise"], strict=True):
        name, fund = "Jackpot fund" + f" of {meter.in_words}" * bool(meter.name), ledger.balance(fund_account(meter))
        yield Check(name, source, fund, rise // scale)
        if scale > 1:
            exact = int((fund + added * progressive.meter.tables % 1) * scale)
            yield Check(f"{name}, in units of 1/{scale:,} of {table.currency.format(1)}", source, exact, rise, False)


def _house_win_check(table: HouseTable, ledger: Ledger, source: str, counted: int) -> Check:
    """Compare the house win with another count of it, which includes the jackpot fund since the house holds that."""
    subject = "House win and jackpot fund" if table.progressive else "House win"
    return Check(subject, source, sum(map(ledger.total, (HOUSE, FUND, _LINKED))), counted)


def sum_payouts(table: HouseTable, tally: Tally) -> Numbers:
    """`[kind, seat, spot]`: the stakes placed, the stakes returned and the winnings, added up without the ledger."""
    chips = np.zeros((len(_KINDS), len(table.seats), len(table.spots)), object)
    for seat, counts in enumerate(tally["outcomes"].tolist()):
        for payouts, times in zip(table.settlements[seat], counts, strict=True):
            for each in payouts if times else ():
                amounts = (each.staked * times, each.stake_returned * times, each.winnings * times)
                chips[:, seat, table.spots.index(each.spot)] += np.array(amounts, object)
    chips[-1] += sum(tally[kind] for kind in Adjustment if kind in tally)
    return chips


def _hands_split_off(table: HouseTable, tally: Tally) -> Numbers:
    """For each seat, how many more hands it played than rounds."""
    return np.asarray(tally["outcomes"].astype(object) @ [outcome.hand_count - 1 for outcome in table.outcomes])


def checks_against_chips(table: HouseTable, ledger: Ledger, tally: Tally, hands: int) -> Iterator[Check]:
    """Compare the ledger with the same payouts added up without it, and its stakes with the bets times the hands.

    These checks show that the postings add up. Whether each hand was paid rightly is for `self_check`.
    """
    to_the_house = sum_payouts(table, tally) * np.array([1, -1, -1])[:, None, None]
    yield Check("Hands settled, all seats", "hands asked for", tally["outcomes"].sum(), hands * len(table.seats), False)
    for wager in table.placed_wagers:
        spot, bets = wager.spots[0], list(map(wager.first_bet, table.seat_bets))
        due = hands * sum(bets) + (int(_hands_split_off(table, tally) @ bets) if wager == table.wagers[0] else 0)
        yield Check(f"{spot.label} stakes", "bets times hands", ledger.total(house_account(spot, "stakes")), due)
    yield _house_win_check(table, ledger, _CHIPS, to_the_house.sum())
    if table.progressive:
        yield from _fund_checks(table, table.progressive, ledger, tally, hands)
    if table.is_cap_simulated:
        paid = -sum(ledger.total(house_account(spot, "winnings")) for spot in table.spots if spot.is_capped)
        yield Check("Winnings under the cap", "each deal's total", paid, tally["paid_under_cap"].sum())
    for spot, chips in zip(table.spots, to_the_house.sum(axis=(0, 1)), strict=True):
        yield Check(f"House win on {spot.label}", _CHIPS, ledger.total(house_account(spot)), chips)
    for (kind, words), chips in zip(_KINDS.items(), to_the_house.sum(axis=(1, 2)), strict=True):
        posted = sum(ledger.total(house_account(spot, kind)) for spot in table.spots)
        yield Check(f"All {words}", _CHIPS, posted, chips)
    for seat, chips in enumerate(to_the_house.sum(axis=(0, 2))):
        yield Check(f"Seat {seat + 1}'s result", _CHIPS, ledger.balance(seat_account(seat)), -chips)


def checks_against_log(table: HouseTable, ledger: Ledger, tally: Tally, log: LogTotals) -> Iterator[Check]:
    """Compare the ledger's totals with those of the hand log, as read back from its file."""
    rows = tally["outcomes"].sum() + _hands_split_off(table, tally).sum()
    yield Check("Hands settled, all seats", _LOG, rows, log.rows, False)
    staked = [spot for spot in table.spots if spot.takes_stake]
    for spot in staked:
        yield Check(f"{spot.label} stakes", _LOG, ledger.total(house_account(spot, "stakes")), log.column(spot.name))
    yield _house_win_check(table, ledger, _LOG, sum(log.column(spot.name) for spot in staked) - log.column("paid"))
    for seat in table.seats:
        paid = log.sums.get(seat + 1, {}).get("paid", 0)
        yield Check(f"Paid to seat {seat + 1}", _LOG, ledger.credits[seat_account(seat)], paid)
