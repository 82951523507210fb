# Thousand Points, the trump game: four players, and a house that charges for the seat.
# The stake and the fee are examples, not those of any room. "Assumed" marks a gap in the published rules.
#
# To change it, copy it with "housesim init thousand-points", edit the copy and
# try it with "housesim run thousand-points.yaml". Text after a # is a comment.

version: 1
game: thousand-points
name: Thousand Points, calling a friend
form: trump

stake_per_point: 0.05
seat_fee: 2           # from each player, for each match
deals_per_hour: 12    # only turns deals into hours

rules:
  king: 5               # or 10
  match_points: 1,000
  tied_leaders: share   # assumed; or each-paid

trump:
  partners: call-a-friend   # or fixed, or one-against-three
  doubling: redouble        # or double, or none
  bids:
    step: 5                 # min and max are half the deck's points and all of them, unless you add them here
  opener_if_in_kitty: first-player   # assumed: who opens if the two of diamonds is in the kitty; or lowest-diamond
  first_player_moves: yes            # assumed: the first player is each seat in turn
  pass_is_final: yes                 # assumed
  all_pass: deal-again               # assumed; or opener-bids

seats:   # always four, in the order of play: steady, careful, bold or random
  - {style: steady, count: 4}

simulation:
  events: 20,000   # matches
  seed: 1
