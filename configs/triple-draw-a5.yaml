# Five-card lowball with three draws. Aces are low, and straights and flushes are ignored.
# The stakes and the rake are examples, and do not come from any poker room or regulation.
#
# To change this table, copy it with "housesim init triple-draw-a5", edit the copy and
# try it with "housesim run triple-draw-a5.yaml". Text after a # is a comment.

version: 1
game: poker
name: A-5 triple draw, $4/$8
variant: triple-draw-a5
betting: limit

stakes: {small_blind: 2, big_blind: 4, small_bet: 4, big_bet: 8}
chip: 1    # the smallest chip on the table; pots are split to this amount
buy_in: {min: 80, max: 400}

rake:
  method: percentage       # or incremental, per-hand or time
  percent: 10
  cap: 5                   # the maximum per hand; or give it by number of players, as in {2: 1, 4: 3, 6: 5}
  round_down_to: 1
  no_flop_no_drop: true    # a hand that ends in the first betting round is not raked

table:
  hands_per_hour: 30

# From 2 to 6 seats. The playing styles are tight, loose, passive and aggressive.
# Rake revenue depends more on these styles than on anything else in this file.
seats:
  - {style: tight, count: 3}
  - {style: loose, count: 3}

# A run with the same number of hands and the same seed always deals the same cards.
simulation:
  hands: 1,000,000
  seed: 1
