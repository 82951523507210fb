# The Hubei form of Thousand Points. It uses two decks, and two pairs of partners race to play all their cards.
# The stake and the fee are examples, not from any card room. "Assumed" marks what the published rules omit.
#
# To change it, copy it with "housesim init thousand-points-hubei", edit the copy and
# try it with "housesim run thousand-points-hubei.yaml". Text after a # is a comment.

version: 1
game: thousand-points
name: Thousand Points, Hubei
form: hubei

stake_per_point: 0.05
seat_fee: 2           # charged to each player for each match
deals_per_hour: 12    # used only to convert deals into hours

rules:
  king: 5               # the points for a king; or 10
  match_points: 1,000   # the score that ends a match; assumed to be the same as in the trump form
  tied_leaders: share   # assumed: tied leaders share each payment; or each-paid

hubei:
  first_and_second: 60    # the points that a side loses when its opponents go out first and second
  first_and_third: 30
  big_sweep: 60           # a further penalty for a side whose score for the deal is then zero or less
  small_sweep: 30
  small_sweep_under: 30   # a side below this score loses small_sweep instead; some places use 60

  # The rest of these settings are assumed.
  losses: struck-off                  # lost points disappear; with paid-over, they go to the other side
  first_lead: first-out               # whoever went out first in the previous deal; or random, or in-turn
  jokers: red-over-black              # or equal
  five_ten_king_beats_sets: yes       # whether 5-10-K beats any single, pair or three of a kind
  bomb_beats_five_ten_king: yes       # with no, 5-10-K beats a bomb
  pass_is_final: no                   # with yes, a player who passes is out of the trick
  lead_after_going_out: next-player   # who leads if the trick's winner has no cards left; or partner
  deal_ends: one-player-left          # or one-side-out
  points_left_in_hand: other-side     # or own-side, or first-out

seats:   # always four, in the order of play; the playing styles are steady, careful, bold and random
  - {style: steady, count: 4}

simulation:
  events: 10,000   # the number of matches
  seed: 1
