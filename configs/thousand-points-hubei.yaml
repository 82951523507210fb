# Thousand Points, the Hubei form: two decks, partners opposite, and a race to shed every card.
# The stake and the fee are examples, not those of any room. "Assumed" marks a gap in the published rules.
#
# To change it, copy it with "housesim init thousand-points-hubei", edit the copy and
# try it with "housesim run thousand-points-hubei.yaml". Text after a # is a comment.

version: 1
game: thousand-points
name: Thousand Points, Hubei
form: hubei

stake_per_point: 0.05
seat_fee: 2           # from each player, for each match
deals_per_hour: 12    # only turns deals into hours

rules:
  king: 5               # or 10
  match_points: 1,000   # assumed to be as in the trump game
  tied_leaders: share   # assumed; or each-paid

hubei:
  first_and_second: 60    # what the other side loses when partners go out so
  first_and_third: 30
  big_sweep: 60           # lost by a side that is then at zero or below
  small_sweep: 30
  small_sweep_under: 30   # 60 in some places

  # The rest are assumed.
  losses: struck-off                  # or paid-over, to the other side
  first_lead: first-out               # drawn, then the last deal's first player out; or random, or in-turn
  jokers: red-over-black              # or equal
  five_ten_king_beats_sets: yes       # any single, pair or triple
  bomb_beats_five_ten_king: yes       # with no, 5-10-K beats a bomb
  pass_is_final: no                   # with yes, a player who passes is out of the trick
  lead_after_going_out: next-player   # or partner
  deal_ends: one-player-left          # or one-side-out
  points_left_in_hand: other-side     # or own-side, or first-out

seats:   # always four, in the order of play: steady, careful, bold or random
  - {style: steady, count: 4}

simulation:
  events: 10,000   # matches
  seed: 1
