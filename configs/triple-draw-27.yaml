# Three draws to the lowest hand. Aces are high, and straights and flushes count against it.
# The stakes and the rake are examples, not those of any room or regulation.
#
# To change this table, copy it with "housesim init triple-draw-27", edit the copy and
# try it with "housesim run triple-draw-27.yaml". Text after a # is a comment.

version: 1
game: poker
name: 2-7 triple draw, $4/$8
variant: triple-draw-27
betting: limit

stakes: {small_blind: 2, big_blind: 4, small_bet: 4, big_bet: 8}
chip: 1    # the smallest amount that a pot is split into
buy_in: {min: 80, max: 400}

rake:
  method: percentage       # or incremental, per-hand or time
  percent: 10
  cap: 5                   # a hand; or from each number of players, as in {2: 1, 4: 3, 6: 5}
  round_down_to: 1
  no_flop_no_drop: true    # a hand that ends in the first round is not raked

table:
  hands_per_hour: 30

# From 2 to 6 seats. The styles are tight, loose, passive and aggressive.
# What the rake earns depends on them more than on anything else here.
seats:
  - {style: tight, count: 3}
  - {style: loose, count: 3}

# The same hands and seed always deal the same cards.
simulation:
  hands: 1,000,000
  seed: 1
