# A tournament with a hundred entrants, one-hour levels and twelve places paid.
# The structure is an example, and does not come from any poker room.
#
# To change it, copy it with "housesim init tournament-100", edit the copy and
# try it with "housesim run tournament-100.yaml". Text after a # is a comment.

version: 1
game: poker
name: No-limit hold'em, 100 entrants at $1,000
variant: holdem
betting: no-limit

tournament:
  entrants: 100
  entry: 1,000    # the total that a player pays, including the fee
  fee: 5%         # or an amount, such as 50
  # guarantee: 100,000                                  # the minimum prize pool; the house pays any shortfall
  # re_entry: {until_level: 4, most: 1, chance: 50%}    # at most one re-entry, taken by half of those who bust

  # Each place's share of the prize pool, from first place down. {share: 2%, count: 6} pays 2% to each of six places.
  prizes: [20%, 15%, 11%, 10%, 9%, 8%, 7%, 6%, 5%, 4%, 3%, 2%]

  starting_chips: 10,000
  table_size: 9
  hands_per_hour: 30
  level_minutes: 60
  # breaks: {every: 2, minutes: 15}    # after every second level

  # A level can also have a big_blind_ante, its own minutes, and break_minutes after it.
  levels:
    - {small_blind: 10, big_blind: 25}
    - {small_blind: 25, big_blind: 50}
    - {small_blind: 50, big_blind: 100}
    - {small_blind: 100, big_blind: 200}
    - {small_blind: 100, big_blind: 200, ante: 25}
    - {small_blind: 150, big_blind: 300, ante: 25}
    - {small_blind: 200, big_blind: 400, ante: 50}
    - {small_blind: 300, big_blind: 600, ante: 75}
    - {small_blind: 400, big_blind: 800, ante: 100}
    - {small_blind: 600, big_blind: 1200, ante: 200}
    - {small_blind: 800, big_blind: 1600, ante: 200}
    - {small_blind: 1200, big_blind: 2400, ante: 300}
    - {small_blind: 1500, big_blind: 3000, ante: 400}
  growth: 25%    # how much the stakes rise at each level after these

# The proportions of the playing styles in the field. The styles are tight, loose, passive and aggressive.
seats:
  - {style: tight, count: 5}
  - {style: loose, count: 2}
  - {style: passive, count: 2}
  - {style: aggressive, count: 1}

# An event is one whole tournament. The same number of events and the same seed always deal the same cards.
simulation:
  events: 1,000
  seed: 1
