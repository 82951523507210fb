# Stud in which the lowest hand wins, with aces low. The highest card showing brings in.
# The stakes and the rake are examples, not those of any room or regulation.
#
# To change this table, copy it with "housesim init razz", edit the copy and
# try it with "housesim run razz.yaml". Text after a # is a comment.

version: 1
game: poker
name: Razz, $10/$20
variant: razz
betting: limit

stakes: {ante: 1, bring_in: 5, small_bet: 10, big_bet: 20}
chip: 1    # the smallest amount that a pot is split into
buy_in: {min: 200, max: 1000}

rake:
  method: percentage       # or incremental, per-hand or time
  percent: 5
  cap: 5                   # a hand; or from each number of players, as in {2: 1, 4: 3, 6: 5}
  round_down_to: 1
  no_flop_no_drop: true    # a hand that ends in the first round is not raked

table:
  hands_per_hour: 30

# From 2 to 8 seats. The styles are tight, loose, passive and aggressive.
# What the rake earns depends on them more than on anything else here.
seats:
  - {style: tight, count: 4}
  - {style: loose, count: 4}

# The same hands and seed always deal the same cards.
simulation:
  hands: 1,000,000
  seed: 1
