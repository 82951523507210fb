# A single-table tournament for nine players, with a big-blind ante from the fourth level.
# The structure is an example, and does not come from any poker room.
#
# To change it, copy it with "housesim init sit-and-go", edit the copy and
# try it with "housesim run sit-and-go.yaml". Text after a # is a comment.

version: 1
game: poker
name: No-limit hold'em sit-and-go, $100 + $10
variant: holdem
betting: no-limit

tournament:
  entrants: 9
  entry: 110    # the total that a player pays, including the fee
  fee: 10       # or a percentage, such as 10%
  prizes: [50%, 30%, 20%]

  starting_chips: 3,000
  hands_per_hour: 30
  level_minutes: 15
  levels:
    - 25/50     # the small and the big blind
    - 50/100
    - 75/150
    - {small_blind: 100, big_blind: 200, big_blind_ante: 200}
    - {small_blind: 150, big_blind: 300, big_blind_ante: 300}
    - {small_blind: 200, big_blind: 400, big_blind_ante: 400}
    - {small_blind: 300, big_blind: 600, big_blind_ante: 600}
    - {small_blind: 500, big_blind: 1000, big_blind_ante: 1000}
  growth: 50%    # how much the stakes rise at each level after these

seats:
  - {style: tight, count: 5}
  - {style: loose, count: 4}

simulation:
  events: 10,000
  seed: 1
