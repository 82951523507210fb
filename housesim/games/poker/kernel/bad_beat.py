"""Pays the jackpot when a qualifying hand is beaten at a showdown."""

from housesim.core.bits import count, lowest
from housesim.core.jit import lean_jit
from housesim.core.numbers import RATE_PARTS
from housesim.games.poker.kernel.best_hands import two_and_three_strength
from housesim.games.poker.kernel.pots import strongest
from housesim.games.poker.kernel.rake import share_of
from housesim.games.poker.kernel.state import Hand
from housesim.games.poker.kernel.table_state import Table


@lean_jit
def pay_bad_beat(table: Table) -> None:
    """Only a hand that paid the drop can win. What rounding leaves, or nobody is there to take, stays in the fund."""
    hand, jackpot = table.felt.hand, table.house.jackpot
    qualifier = jackpot.qualifiers[table.felt.variant]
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
                table.felt.record.jackpot_won[player] = each
                table.stacks[table.felt.record.seats[player]] += each
                table.jackpot_box -= each


@lean_jit
def _both_cards_play(hand: Hand, players: int) -> bool:
    for player in range(hand.players):
        is_tested = players >> player & 1 and hand.card_count[player] == 2
        if is_tested and two_and_three_strength(hand.held[player], hand.board_set, hand.rules) < hand.strength[player]:
            return False
    return True
