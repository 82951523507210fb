# Four cards each and a board of five. A hand is exactly two of one's own and three of the board's.
# The stakes and the rake are examples, not those of any room or regulation.
#
# To change this table, copy it with "housesim init omaha", edit the copy and
# try it with "housesim run omaha.yaml". Text after a # is a comment.

version: 1
game: poker
name: Pot-limit Omaha, $1/$2
variant: omaha
betting: pot-limit    # or no-limit or limit

stakes: {small_blind: 1, big_blind: 2}
chip: 1    # the smallest amount that a pot is split into
buy_in: {min: 40, max: 200}

rake:
  method: percentage       # or incremental, per-hand or time
  percent: 10
  cap: 5                   # a hand; or from each number of players, as in {2: 1, 4: 3, 6: 5}
  round_down_to: 1
  no_flop_no_drop: true    # a hand that ends in the first round is not raked

table:
  hands_per_hour: 30

# From 2 to 10 seats. The styles are tight, loose, passive and aggressive.
# What the rake earns depends on them more than on anything else here.
seats:
  - {style: tight, count: 3}
  - {style: loose, count: 3}

# The same hands and seed always deal the same cards.
simulation:
  hands: 1,000,000
  seed: 1
