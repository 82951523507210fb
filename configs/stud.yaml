# Seven-card stud. Each player has seven cards, four of them face up. The lowest upcard brings in.
# The stakes and the rake are examples, and do not come from any poker room or regulation.
#
# To change this table, copy it with "housesim init stud", edit the copy and
# try it with "housesim run stud.yaml". Text after a # is a comment.

version: 1
game: poker
name: Seven-card stud, $10/$20
variant: stud
betting: limit

stakes: {ante: 1, bring_in: 5, small_bet: 10, big_bet: 20}
chip: 1    # the smallest chip on the table; pots are split to this amount
buy_in: {min: 200, max: 1000}

rules:
  open_pair_doubles: true    # an open pair on fourth street allows the big bet

rake:
  method: percentage       # or incremental, per-hand or time
  percent: 5
  cap: 5                   # the maximum per hand; or give it by number of players, as in {2: 1, 4: 3, 6: 5}
  round_down_to: 1
  no_flop_no_drop: true    # a hand that ends in the first betting round is not raked

table:
  hands_per_hour: 30

# From 2 to 8 seats. The playing styles are tight, loose, passive and aggressive.
# Rake revenue depends more on these styles than on anything else in this file.
seats:
  - {style: tight, count: 4}
  - {style: loose, count: 4}

# A run with the same number of hands and the same seed always deals the same cards.
simulation:
  hands: 1,000,000
  seed: 1
