"""Adds a settled hand to the table's counts, from the settlement's own figures and never from the stacks."""

from housesim.core.bits import count, highest
from housesim.core.jit import inline_jit, lean_jit
from housesim.games.poker.kernel.felt import winnings_of
from housesim.games.poker.kernel.rankings import BEST_LOW, RANK_COUNT, category_of, main_ranks
from housesim.games.poker.kernel.state import Ranking
from housesim.games.poker.kernel.streets import everybody
from housesim.games.poker.kernel.table_state import POT_SIZE_BOUNDS, Table

PAIR_OR_WORSE = RANK_COUNT


@inline_jit
def hand_class(strength: int, ranking: int) -> int:
    """A high hand's category, a badugi's number of cards, or a low hand's top rank."""
    if ranking == Ranking.BADUGI:
        return strength >> RANK_COUNT
    if ranking in (Ranking.ACE_TO_FIVE.value, Ranking.DEUCE_TO_SEVEN.value):
        return PAIR_OR_WORSE if category_of(BEST_LOW - strength) else highest(main_ranks(BEST_LOW - strength))
    return category_of(strength)


@lean_jit
def count_hand(table: Table) -> None:
    hand, counts, variant = table.felt.hand, table.counts, table.felt.variant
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
        size += hand.final_pot >= bound * table.house.big_blind
    counts.hands_by_pot[size] += 1
    counts.pots_by_pot[size] += hand.final_pot
    counts.rake_by_pot[size] += hand.rake
    counts.capped_by_pot[size] += hand.rake_is_capped
    for player in everybody(hand):
        _count_player(table, player)
        if is_showdown and hand.live >> player & 1:
            shown = hand_class(hand.strength[player], hand.rules.ranking)
            counts.showed_down[table.felt.record.seats[player]] += 1
            counts.shown[variant][shown] += 1
            counts.shown_winners[variant][shown] += hand.high_winners[0] >> player & 1


@inline_jit
def _count_player(table: Table, player: int) -> None:
    hand, counts, seat = table.felt.hand, table.counts, table.felt.record.seats[player]
    counts.dealt_in[seat] += 1
    counts.played[seat] += table.felt.volunteers >> player & 1
    counts.raised[seat] += table.felt.raisers >> player & 1
    counts.saw_second_round[seat] += table.felt.saw_second_round >> player & 1
    counts.wagered[seat] += hand.put_in[player] + hand.dead[player]
    counts.uncalled[seat] += hand.uncalled[player]
    counts.won[seat] += winnings_of(hand, player)
    counts.deducted[seat] += hand.deducted[player]
    counts.jackpot_won[seat] += table.felt.record.jackpot_won[player]
