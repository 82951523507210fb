# A progressive bounty tournament, with late registration, re-entry, an add-on, a staff fee and a guarantee.
# The structure is an example, and does not come from any poker room.
#
# To change it, copy it with "housesim init tournament-bounty", edit the copy and
# try it with "housesim run tournament-bounty.yaml". Text after a # is a comment.

version: 1
game: poker
name: No-limit hold'em, $300 progressive bounty
variant: holdem
betting: no-limit

tournament:
  entrants: 120     # everybody who plays, with those who register late
  entry: 300        # the total that a player pays, including the fee and the bounty
  fee: 30           # the house's part
  staff_fee: 3%     # of the prize pool; or an amount from each entry, such as 10
  bounty:
    amount: 100
    cash_share: 50%    # the rest goes on the winner's head; remove this line for a flat bounty
  guarantee: 28,000    # for the prizes, not counting bounties

  late_registration: {until_level: 6, entrants: 30%}    # or a number of entrants, such as 36
  re_entry: {until_level: 6, most: 1, chance: 50%}
  add_on:
    after_level: 6
    cost: 100       # including the fee
    fee: 10
    chips: 15,000
    chance: 70%     # the share of the players left who buy it

  prizes: [24%, 17%, 12%, 9%, 7%, 5.5%, 4.5%, 3.5%, {share: 2.5%, count: 7}]
  round_prizes_to: 1

  starting_chips: 25,000
  table_size: 9
  hands_per_hour: 30
  level_minutes: 20
  breaks: {every: 6, minutes: 15}
  levels:
    - {small_blind: 100, big_blind: 100}
    - {small_blind: 100, big_blind: 200, big_blind_ante: 200}
    - {small_blind: 200, big_blind: 300, big_blind_ante: 300}
    - {small_blind: 200, big_blind: 400, big_blind_ante: 400}
    - {small_blind: 300, big_blind: 600, big_blind_ante: 600}
    - {small_blind: 400, big_blind: 800, big_blind_ante: 800}
    - {small_blind: 500, big_blind: 1000, big_blind_ante: 1000}
    - {small_blind: 800, big_blind: 1600, big_blind_ante: 1600}
    - {small_blind: 1000, big_blind: 2000, big_blind_ante: 2000}
    - {small_blind: 1500, big_blind: 3000, big_blind_ante: 3000}
    - {small_blind: 2000, big_blind: 4000, big_blind_ante: 4000}
    - {small_blind: 3000, big_blind: 6000, big_blind_ante: 6000}
  growth: 30%    # how much the stakes rise at each level after these

seats:
  - {style: tight, count: 5}
  - {style: loose, count: 3}
  - {style: aggressive, count: 2}

simulation:
  events: 1,000
  seed: 1
