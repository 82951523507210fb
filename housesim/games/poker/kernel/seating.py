"""Between hands: players leave, sit down and rebuy, fees are collected, the button moves and the blinds are set."""

from housesim.core.bits import count, last_before, next_after
from housesim.core.jit import inline_jit, lean_jit
from housesim.core.streams import below
from housesim.games.poker.kernel.felt import set_forced_bets
from housesim.games.poker.kernel.streets import everybody
from housesim.games.poker.kernel.table_state import Table


@lean_jit
def prepare_seats(table: Table) -> None:
    house = table.house
    fee = _fee_due(table)
    for seat in range(house.seats):
        if table.next_change[seat] <= table.hands_played:
            _change_player(table, seat)
        if table.occupied >> seat & 1:
            if table.stacks[seat] > house.most_stack:
                _cash_out(table, seat)
            if table.stacks[seat] - fee < house.rebuy_below[seat]:
                _top_up(table, seat)
            table.stacks[seat] -= fee
            table.rake_box += fee
            table.counts.fees[seat] += fee
    _deal_in(table, fee)


@inline_jit
def _fee_due(table: Table) -> int:
    """A period is paid for at its first hand."""
    house = table.house
    if not house.fee:
        return 0
    hand = (table.hands_before + table.hands_played) % house.hands_per_cycle
    periods_begun_before = -(-hand * house.fees_per_cycle // house.hands_per_cycle)
    return house.fee * (-(-(hand + 1) * house.fees_per_cycle // house.hands_per_cycle) - periods_begun_before)


@lean_jit
def _change_player(table: Table, seat: int) -> None:
    house, wait = table.house, 0
    if table.occupied >> seat & 1:
        _cash_out(table, seat)
        # A seat is filled at once if the game would otherwise break.
        if count(table.occupied) > 2:
            wait = below(table.comings_and_goings, 2 * house.mean_vacancy + 1)
    if wait:
        table.occupied ^= 1 << seat
    else:
        table.occupied |= 1 << seat
        wait = 1 + below(table.comings_and_goings, 2 * house.mean_stay - 1)
    table.next_change[seat] = table.hands_played + wait


@inline_jit
def _cash_out(table: Table, seat: int) -> None:
    table.counts.cashed_out[seat] += table.stacks[seat]
    table.stacks[seat] = 0
    table.newcomers |= 1 << seat


@inline_jit
def _top_up(table: Table, seat: int) -> None:
    chips = max(0, table.house.buy_ins[seat] - table.stacks[seat])
    if table.newcomers >> seat & 1:
        table.newcomers ^= 1 << seat
        table.counts.bought_in[seat] += chips
    else:
        table.counts.rebought[seat] += chips
    table.stacks[seat] += chips


@inline_jit
def button_after(occupied: int, big_blind_seat: int) -> tuple[int, int]:
    """The next hand's button and big blind. The big blind always moves on, so nobody posts it twice running."""
    big_blind = next_after(occupied, big_blind_seat)
    small_blind = last_before(occupied, big_blind)
    return (small_blind if count(occupied) == 2 else last_before(occupied, small_blind)), big_blind


@inline_jit
def _deal_in(table: Table, fee: int) -> None:
    house, hand, record = table.house, table.felt.hand, table.felt.record
    if house.variant_count > 1:
        turn = (table.hands_before + table.hands_played) // house.hands_per_variant
        table.felt.variant = turn % house.variant_count
        hand.rules = house.rules[table.felt.variant]
    seat, big_blind_seat = button_after(table.occupied, table.big_blind_seat)
    # The button rests during stud, or a mixed game could bring the blinds to the same seats every time.
    if not hand.rules.is_stud:
        table.big_blind_seat = big_blind_seat
    hand.players = count(table.occupied)
    for player in everybody(hand):
        seat = next_after(table.occupied, seat)
        record.seats[player], record.fees[player] = seat, fee
        record.starting_stacks[player] = hand.stack[player] = table.stacks[seat]
        table.felt.style_of[player] = seat
    set_forced_bets(hand, house.forced_bets[table.felt.variant])
