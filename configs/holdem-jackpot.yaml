# The holdem table with a bad-beat jackpot. Its fund is owed to the players, and is not revenue.

version: 1
extends: holdem
name: No-limit hold'em, $1/$2, bad-beat jackpot

jackpot:
  drop: 1                   # taken after the rake
  min_pot: 20               # a smaller pot pays no drop and cannot win
  bad_beat: A-A-A-J-J       # the weakest hand whose loss is a bad beat
  both_cards_play: false    # whether loser and winner must use both their own cards
  shares: {loser: 50%, winner: 25%, table: 25%}
