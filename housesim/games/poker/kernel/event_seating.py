"""Draws a tournament's seats, and balances and breaks its tables."""

from housesim.core.bits import count, lowest, next_after
from housesim.core.jit import inline_jit, lean_jit
from housesim.core.streams import any_of, below
from housesim.games.poker.kernel.event_state import Event, EventTable, Room


@inline_jit
def queue_for_a_seat(event: Event, room: Room, entrant: int, moves_to_balance: bool) -> None:
    room.entrants[entrant].moves_to_balance = moves_to_balance
    room.waiting[event.waiting] = entrant
    event.waiting += 1


@lean_jit
def reseat(event: Event, room: Room) -> None:
    """Seat all who wait, on as few tables as will hold the field, with no two more than one player apart."""
    needed = -(-event.left // event.plan.table_size)
    # The last tables break first, and the final table is drawn afresh.
    kept = 0 if needed == 1 < event.open_tables else min(needed, event.open_tables)
    for number in range(kept, event.open_tables):
        while room.tables[number].occupied:
            _lift(event, room, room.tables[number], lowest(room.tables[number].occupied), False)
    event.open_tables = needed
    fewest, first = event.left // needed, below(event.draws, needed)
    _lift_surplus(event, room, fewest, first)
    for size in range(fewest, fewest + 2):
        for step in range(needed):
            table = room.tables[(first + step) % needed]
            while event.waiting and count(table.occupied) < size:
                _seat_one(event, room, table)
    for number in range(kept, needed):
        room.tables[number].big_blind_seat = any_of(event.draws, room.tables[number].occupied)


@lean_jit
def _lift_surplus(event: Event, room: Room, fewest: int, first: int) -> None:
    """As few players move as can. From each table it is the one whose big blind is next."""
    larger_tables = event.left - fewest * event.open_tables
    for step in range(event.open_tables):
        table, size = room.tables[(first + step) % event.open_tables], fewest
        if larger_tables and count(table.occupied) > fewest:
            larger_tables, size = larger_tables - 1, fewest + 1
        while count(table.occupied) > size:
            _lift(event, room, table, next_after(table.occupied, table.big_blind_seat), True)


@inline_jit
def _lift(event: Event, room: Room, table: EventTable, seat: int, moves_to_balance: bool) -> None:
    table.occupied ^= 1 << seat
    queue_for_a_seat(event, room, table.entrants[seat], moves_to_balance)


@lean_jit
def _seat_one(event: Event, room: Room, table: EventTable) -> None:
    """One who was moved to balance takes the seat that the big blind reaches first. Any other draws for a seat."""
    drawn = below(event.draws, event.waiting)
    entrant = room.waiting[drawn]
    event.waiting -= 1
    room.waiting[drawn] = room.waiting[event.waiting]
    empty = (1 << event.plan.table_size) - 1 ^ table.occupied
    is_balancing = room.entrants[entrant].moves_to_balance
    seat = next_after(empty, table.big_blind_seat) if is_balancing else any_of(event.draws, empty)
    table.occupied |= 1 << seat
    table.entrants[seat] = entrant
