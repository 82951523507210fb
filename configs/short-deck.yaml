# Hold'em with sixes and up, where a flush beats a full house. All ante, and the button posts a blind.
# The stakes and the rake are examples, not those of any room or regulation.
#
# To change this table, copy it with "housesim init short-deck", edit the copy and
# try it with "housesim run short-deck.yaml". Text after a # is a comment.

version: 1
game: poker
name: Short deck, $1 ante
variant: short-deck
betting: no-limit

stakes: {ante: 1, button_blind: 2}
chip: 1    # the smallest amount that a pot is split into
buy_in: {min: 40, max: 200}

rules:
  straight_beats_three_of_a_kind: true

rake:
  method: percentage       # or incremental, per-hand or time
  percent: 10
  cap: 5                   # a hand; or from each number of players, as in {2: 1, 4: 3, 6: 5}
  round_down_to: 1
  no_flop_no_drop: true    # a hand that ends in the first round is not raked

table:
  hands_per_hour: 30

# From 2 to 9 seats. The styles are tight, loose, passive and aggressive.
# What the rake earns depends on them more than on anything else here.
seats:
  - {style: tight, count: 3}
  - {style: loose, count: 3}

# The same hands and seed always deal the same cards.
simulation:
  hands: 1,000,000
  seed: 1
