# The bundled holdem table with a bad-beat jackpot. The jackpot fund is owed to the players, and is not revenue.

version: 1
extends: holdem
name: No-limit hold'em, $1/$2, bad-beat jackpot

jackpot:
  drop: 1                   # taken from each pot for the jackpot fund, after the rake
  min_pot: 20               # a smaller pot pays no drop and cannot win the jackpot
  bad_beat: A-A-A-J-J       # the minimum losing hand that qualifies
  both_cards_play: false    # whether the loser and the winner must each use both hole cards
  shares: {loser: 50%, winner: 25%, table: 25%}
