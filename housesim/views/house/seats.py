"""Names seats, and gathers the seats and the results that a page can show once."""

from collections.abc import Callable, Collection, Hashable, Iterable, Sequence
from fractions import Fraction
from typing import TypeVar

from housesim.banked.conditions import BANKER, BOARD, DEALER
from housesim.banked.table import HouseTable
from housesim.banked.wagers import Wager
from housesim.core.money import Currency
from housesim.core.words import counted, listed
from housesim.document.tables import Sampled
from housesim.views.house.rules import strategy_name

Item = TypeVar("Item")


def grouped(items: Iterable[Item], trait: Callable[[Item], Hashable]) -> list[list[Item]]:
    """The items in groups that have the same `trait`, in order of first appearance."""
    groups: dict[Hashable, list[Item]] = {}
    for item in items:
        groups.setdefault(trait(item), []).append(item)
    return list(groups.values())


def alike_seats(table: HouseTable) -> list[list[int]]:
    """The seats in groups that have the same bets and strategy."""
    return grouped(table.seats, lambda seat: (seat_in_words(table, seat), table.seating[seat].playing))


def seats_label(seats: Sequence[int]) -> str:
    """Some seats in words, such as `Seat 2` or `Seats 1 to 6`."""
    numbers = [seat + 1 for seat in seats]
    if len(numbers) > 2 and numbers[-1] - numbers[0] == len(numbers) - 1:
        return f"Seats {numbers[0]} to {numbers[-1]}"
    return f"{'Seat' if len(numbers) == 1 else 'Seats'} {listed(numbers)}"


def titled(title: str, seats: Sequence[int], table: HouseTable) -> str:
    """`title`, naming the seats unless it is true of them all."""
    return title if len(seats) == len(table.seats) else f"{title}: {seats_label(seats).lower()}"


def seat_in_words(table: HouseTable, seat: int) -> str:
    """A seat's bets and strategy in words."""
    bets = table.seat_bets[seat]
    placed = listed(
        f"{spot.label} {table.currency.format(bets[spot.name])}" for spot in table.spots if spot.name in bets
    )
    has_strategy = table.wagers[0].first_bet(bets) and not table.seats_share_outcomes
    return f"{placed}; strategy: {strategy_name(table.seating[seat])}" if has_strategy else placed


def seat_facts(table: HouseTable) -> dict[str, str]:
    """The bets and strategy of each group of like seats, by its label."""
    return {seats_label(seats): seat_in_words(table, seats[0]) for seats in alike_seats(table)}


def before_cap(table: HouseTable, wager: Wager | None = None) -> str:
    """What to say after an exact figure of the table, or of one wager."""
    return " before the cap" if table.is_cap_simulated and (wager is None or wager.spots[0].is_capped) else ""


def mean_in_words(currency: Currency, units: Fraction | float, error: float | None) -> str:
    """A mean amount. One that was sampled has its standard error, and only the digits that it supports."""
    if not error:
        return currency.format_mean(units)
    return currency.label(Sampled(currency.approximate(units), currency.approximate(error)).in_words(is_rate=False))


def shared_cards(table: HouseTable) -> str:
    """The cards that make the seats of a table win and lose together."""
    groups = {DEALER: "the dealer's hand", BOARD: "the board", BANKER: "the two hands"}
    return listed(words for group, words in groups.items() if group in table.definition.cards) or "the deck"


def table_in_words(table: HouseTable) -> str:
    """A report's subtitle: the game, the number of seats and the currency."""
    return f"{table.definition.name} · {counted(len(table.seats), 'seat')} · amounts in {table.currency.code}"


_MAX_LISTED = 30


def net_ranges(nets: Collection[int], currency: Currency) -> dict[int, str]:
    """A label for each net: its own amount if they are few, and otherwise the range that holds it."""

    def signed(net: int) -> str:
        return f"{currency.decimal(net):+,f}" if net else "0"

    labels: dict[int, str] = {}
    for alike in grouped(nets, int if len(nets) <= _MAX_LISTED else _round_figure):
        labels |= dict.fromkeys(alike, " to ".join(map(signed, sorted({min(alike), max(alike)}))))
    return labels


def _round_figure(net: int) -> int:
    """Toward zero, to 1, 2 or 5 times a power of ten."""
    power: int = 10 ** (len(str(abs(net))) - 1)
    size = max((step * power for step in (1, 2, 5) if step * power <= abs(net)), default=0)
    return size if net > 0 else -size
