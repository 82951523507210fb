# The trump form of Thousand Points, a card game for four players. The house earns a seat fee.
# The stake and the fee are examples, not from any card room. "Assumed" marks what the published rules omit.
#
# To change it, copy it with "housesim init thousand-points", edit the copy and
# try it with "housesim run thousand-points.yaml". Text after a # is a comment.

version: 1
game: thousand-points
name: Thousand Points, calling a friend
form: trump

stake_per_point: 0.05
seat_fee: 2           # charged to each player for each match
deals_per_hour: 12    # used only to convert deals into hours

rules:
  king: 5               # the points for a king; or 10
  match_points: 1,000
  tied_leaders: share   # assumed: tied leaders share each payment; or each-paid

trump:
  partners: call-a-friend   # or fixed, or one-against-three
  doubling: redouble        # or double, or none
  bids:
    step: 5                 # bids run from half the deck's points to all of them, unless you add min and max here
  opener_if_in_kitty: first-player   # assumed: who opens if the two of diamonds is in the kitty; or lowest-diamond
  first_player_moves: yes            # assumed: each seat in turn is the first player
  pass_is_final: yes                 # assumed: a player who passes is out of the bidding
  all_pass: deal-again               # assumed: what happens if everyone passes; or opener-bids

seats:   # always four, in the order of play; the playing styles are steady, careful, bold and random
  - {style: steady, count: 4}

simulation:
  events: 20,000   # the number of matches
  seed: 1
