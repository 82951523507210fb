# Hold'em, Omaha/8, razz, stud and stud/8 in rotation. The first two use blinds, and the rest an ante and a bring-in.
# The stakes and the rake are examples, and do not come from any poker room or regulation.
#
# To change this table, copy it with "housesim init horse", edit the copy and
# try it with "housesim run horse.yaml". Text after a # is a comment.

version: 1
game: poker
name: H.O.R.S.E., $10/$20
variant: horse    # or a list of your own, such as [holdem, razz]
betting: limit

stakes: {small_blind: 5, big_blind: 10, ante: 1, bring_in: 5, small_bet: 10, big_bet: 20}
chip: 1    # the smallest chip on the table; pots are split to this amount
buy_in: {min: 200, max: 1000}

rules:
  hands_per_variant: 8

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
