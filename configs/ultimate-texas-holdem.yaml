# Ultimate Texas Hold'em with its usual paytables. Check them against your own before you rely on a figure.
#
# To change this table, copy it with "housesim init ultimate-texas-holdem", edit the copy and
# try it with "housesim edge ultimate-texas-holdem.yaml". Text after a # is a comment.

version: 1
game: ultimate-texas-holdem
name: Ultimate Texas Hold'em
currency: USD

rules:
  # The dealer needs this hand, or a better one, to qualify.
  dealer_qualifies: 2-2

  # When the player and the dealer tie, "push" returns the Ante, the Blind and the Play, and "player" pays them as a win.
  ties: push

  # When the player folds, Trips either "stays" in action and is paid, or is "forfeited" with the Ante.
  on_fold:
    trips: stays

  # A payout at odds such as 3 to 2 is rounded "down", "up" or to the "nearest" cent.
  # To round to a chip instead, remove the "# " before "to".
  rounding:
    direction: down
    # to: 0.50

  # No table limits and no cap on payouts are set. To set them, remove the "# " from the lines below.
  # limits:
  #   ante: {min: $5, max: $500}
  #   trips: {min: $5, max: $100}
  # payout_cap: $50,000

# For each bet, name a bundled paytable ("housesim list" shows them), give the path of your own, or write out
# its lines, as in {flush: 6, straight: 4}. To drop Trips, remove its line here and its bet under seats.
paytables:
  blind: ultimate-texas-holdem-blind-500-50-10-3-1.5-1
  trips: trips-50-40-30-9-7-4-3

# Up to six seats. Each "- bets:" starts another kind of player.
seats:
  - bets:
      ante: 10           # the Blind equals the Ante, and the Play is one to four times it
      trips: 5
    strategy: optimal    # or optimal-bet-less, always-play, or {play_from: pair}
    count: 1             # how many seats play like this

# A run with the same number of hands and the same seed always deals the same cards.
simulation:
  hands: 10,000,000
  seed: 1
