# Texas hold'em. Each player has two cards and shares a board of five. The best five-card hand wins.
# The stakes and the rake are examples, and do not come from any poker room or regulation.
#
# To change this table, copy it with "housesim init holdem", edit the copy and
# try it with "housesim run holdem.yaml". Text after a # is a comment.

version: 1
game: poker
name: No-limit hold'em, $1/$2
variant: holdem
betting: no-limit    # or pot-limit or limit

stakes: {small_blind: 1, big_blind: 2}
chip: 1    # the smallest chip on the table; pots are split to this amount
buy_in: {min: 40, max: 200}

rake:
  method: percentage       # or incremental, per-hand or time
  percent: 10
  cap: 5                   # the maximum per hand; or give it by number of players, as in {2: 1, 4: 3, 6: 5}
  round_down_to: 1
  no_flop_no_drop: true    # a hand that ends in the first betting round is not raked

table:
  hands_per_hour: 30

# From 2 to 10 seats. The playing styles are tight, loose, passive and aggressive.
# Rake revenue depends more on these styles than on anything else in this file.
seats:
  - {style: tight, count: 3}
  - {style: loose, count: 3}

# A run with the same number of hands and the same seed always deals the same cards.
simulation:
  hands: 1,000,000
  seed: 1
