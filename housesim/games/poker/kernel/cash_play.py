"""Plays hand after hand at a cash table.

Between hands, players leave, sit down and rebuy, fees are collected and the button moves. After each hand, any bad
beat is paid and the hand is counted.
"""

from typing import Any

from numpy.typing import NDArray

from housesim.cards.compiled_rankings import BEST_LOW, RANK_COUNT, category_of, main_ranks, two_and_three_strength
from housesim.cards.ranking_rules import RankingSystem
from housesim.core.bits import count, highest, lowest, next_after
from housesim.core.jit import inline_jit, lean_jit
from housesim.core.numbers import RATE_PARTS
from housesim.core.streams import below
from housesim.games.poker.kernel.cash_state import POT_SIZE_BOUNDS, CashTableState
from housesim.games.poker.kernel.copying import copy_record
from housesim.games.poker.kernel.pots import settle, share_of, strongest
from housesim.games.poker.kernel.simulated_hand import (
    NO_MOVE,
    Moves,
    StopReason,
    button_after,
    keep_record,
    play_hand,
    set_forced_bets,
    winnings_of,
)
from housesim.games.poker.kernel.state import Hand
from housesim.games.poker.kernel.streets import all_players

PAIR_OR_WORSE = RANK_COUNT
"""The showdown class of a low hand that has a pair, a straight or a flush."""


@lean_jit
def play_until(
    table: CashTableState,
    last_hand: int,
    equity_tables: NDArray[Any],
    records: NDArray[Any],
    moves: Moves,
    move: int,
    value: int,
) -> int:
    """Play until the table has finished `last_hand` hands, and return StopReason.DONE.

    It returns earlier if `play_hand` does. Call it again, with any `move` and `value` that were asked for, to go on.
    """
    while table.hands_played < last_hand:
        if not table.simulated.is_mid_hand:
            prepare_seats(table)
        stop = play_hand(table.simulated, equity_tables, moves, move, value)
        if stop != StopReason.DONE:
            return stop
        _finish_hand(table, records)
        move = NO_MOVE
    return StopReason.DONE.value


@inline_jit
def _finish_hand(table: CashTableState, records: NDArray[Any]) -> None:
    hand, record = table.simulated.hand, table.simulated.record
    settle(hand, table.config.rake)
    # The rake box gets whatever is really left in the middle, so a chip that went astray fails the reconciliation.
    table.jackpot_box += hand.jackpot_drop
    table.rake_box += hand.pot - hand.jackpot_drop
    for player in all_players(hand):
        table.stacks[record.seats[player]], record.jackpot_won[player] = hand.stack[player], 0
    if hand.jackpot_drop and count(hand.live) > 1:
        pay_bad_beat(table)
    count_hand(table)
    if table.simulated.is_recording:
        keep_record(table.simulated, records)
    table.hands_played += 1


@inline_jit
def prepare_seats(table: CashTableState) -> None:
    """Ready a cash table for its next hand: change players, rebuy, collect seat fees, and set the blinds."""
    config = table.config
    fee = _fee_due(table)
    for seat in range(config.seats):
        if table.next_change[seat] <= table.hands_played:
            _change_player(table, seat)
        if table.occupied >> seat & 1:
            if table.stacks[seat] > config.max_stack:
                _cash_out(table, seat)
            if table.stacks[seat] - fee < config.rebuy_below[seat]:
                _top_up(table, seat)
            table.stacks[seat] -= fee
            table.rake_box += fee
            table.counts.fees[seat] += fee
    _deal_in(table, fee)


@inline_jit
def _fee_due(table: CashTableState) -> int:
    """The seat fee that each player owes before this hand. A period of time is paid for at its first hand."""
    config = table.config
    if not config.fee:
        return 0
    hand = (table.hands_before + table.hands_played) % config.hands_per_cycle
    periods_begun_before = -(-hand * config.fees_per_cycle // config.hands_per_cycle)
    return config.fee * (-(-(hand + 1) * config.fees_per_cycle // config.hands_per_cycle) - periods_begun_before)


@lean_jit
def _change_player(table: CashTableState, seat: int) -> None:
    config, wait = table.config, 0
    if table.occupied >> seat & 1:
        _cash_out(table, seat)
        # A seat is filled at once if the game would otherwise break.
        if count(table.occupied) > 2:
            wait = below(table.seating_rng, 2 * config.mean_vacancy + 1)
    if wait:
        table.occupied ^= 1 << seat
    else:
        table.occupied |= 1 << seat
        wait = 1 + below(table.seating_rng, 2 * config.mean_stay - 1)
    table.next_change[seat] = table.hands_played + wait


@inline_jit
def _cash_out(table: CashTableState, seat: int) -> None:
    table.counts.cashed_out[seat] += table.stacks[seat]
    table.stacks[seat] = 0
    table.newcomers |= 1 << seat


@inline_jit
def _top_up(table: CashTableState, seat: int) -> None:
    chips = max(0, table.config.buy_ins[seat] - table.stacks[seat])
    if table.newcomers >> seat & 1:
        table.newcomers ^= 1 << seat
        table.counts.bought_in[seat] += chips
    else:
        table.counts.rebought[seat] += chips
    table.stacks[seat] += chips


@inline_jit
def _deal_in(table: CashTableState, fee: int) -> None:
    config, hand, record = table.config, table.simulated.hand, table.simulated.record
    if config.variant_count > 1:
        turn = (table.hands_before + table.hands_played) // config.hands_per_variant
        table.simulated.variant = turn % config.variant_count
        copy_record(config.rules[table.simulated.variant], hand.rules)
    seat, big_blind_seat = button_after(table.occupied, table.big_blind_seat)
    # The button rests during stud, or a mixed game could bring the blinds to the same seats every time.
    if not hand.rules.is_stud:
        table.big_blind_seat = big_blind_seat
    hand.players = count(table.occupied)
    for player in all_players(hand):
        seat = next_after(table.occupied, seat)
        record.seats[player], record.fees[player] = seat, fee
        record.starting_stacks[player] = hand.stack[player] = table.stacks[seat]
        table.simulated.style_of[player] = seat
    set_forced_bets(hand, config.forced_bets[table.simulated.variant])


@lean_jit
def pay_bad_beat(table: CashTableState) -> None:
    """Pay the jackpot if a qualifying hand has just lost at a showdown.

    Only a hand that paid the drop can win. What rounding leaves, or nobody is there to take, stays in the fund.
    """
    hand, jackpot = table.simulated.hand, table.config.jackpot
    qualifier = jackpot.qualifiers[table.simulated.variant]
    winners = strongest(hand.strength, hand.live)
    losers = strongest(hand.strength, hand.live ^ winners)
    if not (qualifier and hand.jackpot_drop and losers) or hand.strength[lowest(losers)] < qualifier:
        return
    if jackpot.both_cards_play and not _both_cards_play(hand, winners | losers):
        return
    fund, others = table.jackpot_box, (1 << hand.players) - 1 ^ winners ^ losers
    table.counts.bad_beats += 1
    kept = share_of(fund, jackpot.house_share, RATE_PARTS) // hand.rules.chip * hand.rules.chip
    table.jackpot_box -= kept
    table.rake_box += kept
    table.counts.jackpot_to_house += kept
    for takers, share in (
        (losers, jackpot.loser_share),
        (winners, jackpot.winner_share),
        (others, jackpot.table_share),
    ):
        each = share_of(fund, share, RATE_PARTS) // (max(1, count(takers)) * hand.rules.chip) * hand.rules.chip
        for player in range(hand.players):
            if takers >> player & 1:
                table.simulated.record.jackpot_won[player] = each
                table.stacks[table.simulated.record.seats[player]] += each
                table.jackpot_box -= each


@lean_jit
def _both_cards_play(hand: Hand, players: int) -> bool:
    for player in range(hand.players):
        is_tested = players >> player & 1 and hand.card_count[player] == 2
        if is_tested and two_and_three_strength(hand.held[player], hand.board_set, hand.rules) < hand.strength[player]:
            return False
    return True


@inline_jit
def hand_class(strength: int, ranking: int) -> int:
    """The class a showdown hand is counted in: a high hand's category, a badugi's size, or a low hand's top rank."""
    if ranking == RankingSystem.BADUGI:
        return strength >> RANK_COUNT
    if ranking in (RankingSystem.ACE_TO_FIVE.value, RankingSystem.DEUCE_TO_SEVEN.value):
        return PAIR_OR_WORSE if category_of(BEST_LOW - strength) else highest(main_ranks(BEST_LOW - strength))
    return category_of(strength)


@inline_jit
def count_hand(table: CashTableState) -> None:
    """Add a settled hand to the table's counts, from the settlement's own figures and never from the stacks."""
    hand, counts, variant = table.simulated.hand, table.counts, table.simulated.variant
    is_showdown = count(hand.live) > 1
    counts.hands[variant] += 1
    counts.second_rounds[variant] += hand.street > 0
    counts.showdowns[variant] += is_showdown
    counts.low_showdowns[variant] += is_showdown and hand.low_winners[0] != 0
    counts.pots[variant] += hand.final_pot
    counts.rake[variant] += hand.rake
    counts.side_pot_hands += hand.pot_count > 1
    counts.jackpot_drop += hand.jackpot_drop
    size = 0
    for bound in POT_SIZE_BOUNDS:
        size += hand.final_pot >= bound * table.config.big_blind
    counts.hands_by_pot[size] += 1
    counts.pots_by_pot[size] += hand.final_pot
    counts.rake_by_pot[size] += hand.rake
    counts.capped_by_pot[size] += hand.rake_is_capped
    for player in all_players(hand):
        _count_player(table, player)
    showing = hand.live if is_showdown else 0
    while showing:
        player = lowest(showing)
        showing &= showing - 1
        shown = hand_class(hand.strength[player], hand.rules.ranking)
        counts.showed_down[table.simulated.record.seats[player]] += 1
        counts.shown[variant][shown] += 1
        counts.shown_winners[variant][shown] += hand.high_winners[0] >> player & 1


@inline_jit
def _count_player(table: CashTableState, player: int) -> None:
    hand, counts, seat = table.simulated.hand, table.counts, table.simulated.record.seats[player]
    counts.dealt_in[seat] += 1
    counts.played[seat] += table.simulated.voluntary_players >> player & 1
    counts.raised[seat] += table.simulated.raisers >> player & 1
    counts.saw_second_round[seat] += table.simulated.saw_second_round >> player & 1
    counts.wagered[seat] += hand.put_in[player] + hand.dead[player]
    counts.uncalled[seat] += hand.uncalled[player]
    counts.won[seat] += winnings_of(hand, player)
    counts.deducted[seat] += hand.deducted[player]
    counts.jackpot_won[seat] += table.simulated.record.jackpot_won[player]
