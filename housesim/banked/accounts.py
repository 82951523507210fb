"""A house table's ledger, and the checks that it must pass."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from housesim.banked.table import AnyTable, Line, Spot
from housesim.document.tables import Term
from housesim.engine.chunks import Tally
from housesim.ledger.book import HOUSE, Ledger, Transfer
from housesim.ledger.reconciliation import Check

_KINDS = {"stakes": "stakes placed", "returned": "stakes returned", "winnings": "winnings paid"}
_CHIPS = "chip count"
_LOG = "hand log"


@dataclass(frozen=True)
class LogTotals:
    """What a hand log adds up to when it is read back: `sums[seat number][column]`."""

    rows: int
    sums: Mapping[int, Mapping[str, int]]

    def column(self, name: str) -> int:
        return sum(sums[name] for sums in self.sums.values())


def house_account(spot: Spot, *kind: str) -> str:
    return ":".join((HOUSE, spot.name, *kind))


def seat_account(seat: int) -> str:
    return f"player:seat_{seat + 1}"


def chart_of_accounts(table: AnyTable) -> list[Term]:
    house = [
        Term(house_account(spot, kind), f"{spot.label}: {words}")
        for spot in table.spots
        for kind, words in _KINDS.items()
        if spot.takes_stake or kind == "winnings"
    ]
    return [*house, *(Term(seat_account(seat), f"Player in seat {seat + 1}") for seat in table.seats)]


def transfers_of(line: Line, seat: int) -> Iterator[Transfer]:
    player = seat_account(seat)
    if line.staked:
        yield Transfer(player, house_account(line.spot, "stakes"), line.staked, f"{line.spot.label} placed")
    if line.stake_returned:
        yield Transfer(house_account(line.spot, "returned"), player, line.stake_returned, line.reason)
    if line.winnings:
        yield Transfer(house_account(line.spot, "winnings"), player, line.winnings, line.reason)


def post_outcomes(table: AnyTable, counts: Sequence[Sequence[int]]) -> Ledger:
    """The ledger of a run in which `counts[seat][outcome]` hands ended in each outcome."""
    ledger = Ledger(account.name for account in chart_of_accounts(table))
    for seat in table.seats:
        for lines, times in zip(table.settlements[seat], counts[seat], strict=True):
            for line in lines:
                for transfer in transfers_of(line, seat):
                    ledger.post(transfer, times)
    return ledger


def checks_against_chips(table: AnyTable, ledger: Ledger, tally: Tally, hands: int) -> Iterator[Check]:
    yield Check("Hands settled, all seats", "hands asked for", tally["outcomes"].sum(), hands * len(table.seats), False)
    for wager in table.placed_wagers:
        spot, due = wager.spots[0], hands * sum(map(wager.first_bet, table.seat_bets))
        yield Check(f"{spot.label} stakes", "bets times hands", ledger.total(house_account(spot, "stakes")), due)
    yield Check("House win", _CHIPS, ledger.total(HOUSE), tally["tray"].sum())
    for spot, chips in zip(table.spots, tally["tray"], strict=True):
        yield Check(f"House win on {spot.label}", _CHIPS, ledger.total(house_account(spot)), chips)
    piles = {"stakes": tally["staked"], "returned": -tally["stake_returned"], "winnings": -tally["winnings"]}
    for kind, words in _KINDS.items():
        posted = sum(ledger.total(house_account(spot, kind)) for spot in table.spots)
        yield Check(f"All {words}", _CHIPS, posted, piles[kind].sum())
    for seat, chips in enumerate(piles["stakes"] + piles["returned"] + piles["winnings"]):
        yield Check(f"Seat {seat + 1}'s result", _CHIPS, ledger.balance(seat_account(seat)), -chips)


def checks_against_log(table: AnyTable, ledger: Ledger, tally: Tally, log: LogTotals) -> Iterator[Check]:
    yield Check("Hands settled, all seats", _LOG, tally["outcomes"].sum(), log.rows, False)
    staked = [spot for spot in table.spots if spot.takes_stake]
    for spot in staked:
        yield Check(f"{spot.label} stakes", _LOG, ledger.total(house_account(spot, "stakes")), log.column(spot.name))
    yield Check(
        "House win", _LOG, ledger.total(HOUSE), sum(log.column(spot.name) for spot in staked) - log.column("paid")
    )
    for seat in table.seats:
        paid = log.sums.get(seat + 1, {}).get("paid", 0)
        yield Check(f"Paid to seat {seat + 1}", _LOG, ledger.credits[seat_account(seat)], paid)
