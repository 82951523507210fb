# Seven-card stud high-low. The best low hand of eight or lower takes half of the pot.
# The stakes and the rake are examples, and do not come from any poker room or regulation.
#
# To change this table, copy it with "housesim init stud-8", edit the copy and
# try it with "housesim run stud-8.yaml". Text after a # is a comment.

version: 1
game: poker
name: Stud/8, $10/$20
variant: stud-8
betting: limit

stakes: {ante: 1, bring_in: 5, small_bet: 10, big_bet: 20}
chip: 1    # the smallest chip on the table; pots are split to this amount
buy_in: {min: 200, max: 1000}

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
