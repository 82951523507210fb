"""Names seats, and gathers those that a page can show once."""

from collections.abc import Callable, Hashable, Iterable, Sequence
from typing import TypeVar

from housesim.banked.table import HouseTable
from housesim.banked.wagers import Wager
from housesim.core.words import counted, listed
from housesim.views.house.rules import strategy_name

Item = TypeVar("Item")


def grouped(items: Iterable[Item], trait: Callable[[Item], Hashable]) -> list[list[Item]]:
    groups: dict[Hashable, list[Item]] = {}
    for item in items:
        groups.setdefault(trait(item), []).append(item)
    return list(groups.values())


def alike_seats(table: HouseTable) -> list[list[int]]:
    return grouped(table.seats, lambda seat: seat_in_words(table, seat))


def seats_label(seats: Sequence[int]) -> str:
    numbers = [seat + 1 for seat in seats]
    if len(numbers) > 2 and numbers[-1] - numbers[0] == len(numbers) - 1:
        return f"Seats {numbers[0]} to {numbers[-1]}"
    return f"{'Seat' if len(numbers) == 1 else 'Seats'} {listed(numbers)}"


def titled(title: str, seats: Sequence[int], table: HouseTable) -> str:
    """`title`, naming the seats unless it is true of them all."""
    return title if len(seats) == len(table.seats) else f"{title}: {seats_label(seats).lower()}"


def seat_in_words(table: HouseTable, seat: int) -> str:
    bets = table.seat_bets[seat]
    placed = listed(
        f"{spot.label} {table.currency.format(bets[spot.name])}" for spot in table.spots if spot.name in bets
    )
    return f"{placed}; strategy: {strategy_name(table.seating[seat])}" if table.wagers[0].first_bet(bets) else placed


def seat_facts(table: HouseTable) -> dict[str, str]:
    return {seats_label(seats): seat_in_words(table, seats[0]) for seats in alike_seats(table)}


def before_cap(table: HouseTable, wager: Wager | None = None) -> str:
    """What to say after an exact figure of the table, or of one wager."""
    return " before the cap" if table.shares_a_cap and (wager is None or wager.spots[0].is_capped) else ""


def table_in_words(table: HouseTable) -> str:
    return f"{table.definition.name} · {counted(len(table.seats), 'seat')} · amounts in {table.currency.code}"
