# A tournament of limit hold'em, Omaha/8, razz, stud and stud/8 in rotation, with a guarantee and re-entry.
# The structure is an example, and does not come from any poker room.
#
# To change it, copy it with "housesim init tournament-horse", edit the copy and
# try it with "housesim run tournament-horse.yaml". Text after a # is a comment.

version: 1
game: poker
name: H.O.R.S.E., 64 entrants at $400
variant: horse
rules: {hands_per_variant: 8}

tournament:
  entrants: 64
  entry: 400    # the total that a player pays, including the fee
  fee: 60
  guarantee: 25,000    # the minimum prize pool; the house pays any shortfall
  re_entry: {until_level: 8, most: 1, chance: 50%}    # at most one re-entry, taken by half of those who bust

  prizes: [32%, 20%, 13%, 10%, 8%, 6%, {share: 5.5%, count: 2}]
  round_prizes_to: 5    # prizes are rounded down to this amount, and first place gets the remainder

  starting_chips: 20,000
  table_size: 8
  hands_per_hour: 25
  level_minutes: 30
  breaks: {every: 4, minutes: 15}

  # Hold'em and Omaha/8 use the blinds. The stud games use the ante and the bring-in.
  # The small bet equals the big blind, and the big bet is twice that.
  levels:
    - {small_blind: 100, big_blind: 200, ante: 50, bring_in: 50}
    - {small_blind: 150, big_blind: 300, ante: 50, bring_in: 100}
    - {small_blind: 200, big_blind: 400, ante: 100, bring_in: 100}
    - {small_blind: 300, big_blind: 600, ante: 100, bring_in: 200}
    - {small_blind: 400, big_blind: 800, ante: 200, bring_in: 200}
    - {small_blind: 500, big_blind: 1000, ante: 200, bring_in: 300}
    - {small_blind: 800, big_blind: 1600, ante: 300, bring_in: 500}
    - {small_blind: 1000, big_blind: 2000, ante: 400, bring_in: 600}
    - {small_blind: 1500, big_blind: 3000, ante: 600, bring_in: 1000}
    - {small_blind: 2000, big_blind: 4000, ante: 800, bring_in: 1200}
    - {small_blind: 3000, big_blind: 6000, ante: 1000, bring_in: 2000}
    - {small_blind: 4000, big_blind: 8000, ante: 2000, bring_in: 2000}
  growth: 30%    # how much the stakes rise at each level after these

seats:
  - {style: tight, count: 5}
  - {style: loose, count: 3}

simulation:
  events: 500
  seed: 1
