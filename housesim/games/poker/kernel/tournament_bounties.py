"""Pays a tournament's bounties: to those who knock a player out, and the last one to the winner of the event."""

from housesim.core.bits import count, lowest
from housesim.core.jit import inline_jit, lean_jit
from housesim.core.numbers import RATE_PARTS
from housesim.games.poker.kernel.pots import share_of
from housesim.games.poker.kernel.state import Hand
from housesim.games.poker.kernel.tournament_state import Entrant, TournamentArrays, TournamentState, TournamentTable


@lean_jit
def pay_knockout(event: TournamentState, arrays: TournamentArrays, table: TournamentTable, player: int) -> None:
    """Give the bounty of a player who has just busted to the winners of the pot that held their last chips."""
    hand, busted = event.simulated.hand, _entrant_of(event, arrays, table, player)
    pot = hand.pot_count - 1
    while not hand.pot_eligible[pot] >> player & 1:
        pot -= 1
    # A player can tie for a pot of very few chips, get none of them, and be out too.
    highs, lows = _with_chips(hand, hand.high_winners[pot]), _with_chips(hand, hand.low_winners[pot])
    low_half = busted.bounty // 2 if lows and not event.structure.bounty.high_hand_only else 0
    _split(event, arrays, table, lows, low_half)
    _split(event, arrays, table, highs, busted.bounty - low_half)
    busted.bounty = 0
    event.outcome.knockouts += 1


@lean_jit
def pay_own_bounty(event: TournamentState, arrays: TournamentArrays, winner: Entrant) -> None:
    """Give the winner of the event all of the bounty on their own head."""
    event.outcome.own_bounty = winner.bounty
    _pay_cash(event, arrays, winner, winner.bounty)
    winner.bounty = 0


@inline_jit
def _entrant_of(event: TournamentState, arrays: TournamentArrays, table: TournamentTable, player: int) -> Entrant:
    entrant: Entrant = arrays.entrants[table.entrants[event.simulated.record.seats[player]]]
    return entrant


@inline_jit
def _with_chips(hand: Hand, players: int) -> int:
    for player in range(hand.players):
        if hand.stack[player] == 0:
            players &= ~(1 << player)
    return players


@lean_jit
def _split(event: TournamentState, arrays: TournamentArrays, table: TournamentTable, winners: int, amount: int) -> None:
    """Split an amount equally, with odd cents to the first from the button. What is not cash goes on their heads."""
    while winners:
        winner, share = _entrant_of(event, arrays, table, lowest(winners)), -(-amount // count(winners))
        cash = share_of(share, event.structure.bounty.cash_share, RATE_PARTS)
        _pay_cash(event, arrays, winner, cash)
        winner.bounty += share - cash
        amount, winners = amount - share, winners & (winners - 1)


@inline_jit
def _pay_cash(event: TournamentState, arrays: TournamentArrays, winner: Entrant, cash: int) -> None:
    event.outcome.bounty_box -= cash
    event.outcome.bounties_won[winner.style] += cash
    if event.simulated.is_recording:
        arrays.contexts[winner.record_row].bounties_won[winner.record_player] += cash
