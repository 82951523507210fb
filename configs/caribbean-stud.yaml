# Caribbean Stud with its usual paytables. Check them against your own before you rely on a figure.
#
# To change this table, copy it with "housesim init caribbean-stud", edit the copy and
# try it with "housesim edge caribbean-stud.yaml". Text after a # is a comment.

version: 1
game: caribbean-stud
name: Caribbean Stud
currency: USD

rules:
  # The dealer needs this hand, or a better one, to qualify.
  dealer_qualifies: A-K

  # When the player and the dealer tie, "push" returns the Ante and the Raise, and "player" pays them as a win.
  ties: push

  # When the player folds, the progressive either "stays" in action and is paid, or is "forfeited" with the Ante.
  on_fold:
    progressive: stays

  # These amounts are illustrative. To drop the progressive, remove them too.
  progressive:
    bet: $1              # the fixed amount of the bet
    seed: $10,000        # the meter starts at this amount, and resets to it after a royal flush
    contribution: 20%    # the share of each bet that is added to the meter
    # meter: $82,500     # the current meter reading, used by "edge" and "settle"

  # A payout at odds such as 3 to 2 is rounded "down", "up" or to the "nearest" cent.
  # To round to a chip instead, remove the "# " before "to".
  rounding:
    direction: down
    # to: 0.50

  # No table limits and no cap on payouts are set. To set them, remove the "# " from the lines below.
  # limits:
  #   ante: {min: $5, max: $500}
  # payout_cap: $50,000

# For each bet, name a bundled paytable ("housesim list" shows them), give the path of your own, or write out
# its lines, as in {flush: 6, straight: 4}. To drop the progressive, remove its line here and its bet under seats.
paytables:
  raise: caribbean-stud-raise-100-50-20-7-5-4-3-2
  progressive: caribbean-stud-progressive-300-50-40-30-9

# Up to seven seats. Each "- bets:" starts another kind of player.
seats:
  - bets:
      ante: 10           # the Raise, when it is made, is twice the Ante
      progressive: 1
    strategy: optimal    # or always-play, ignore-up-card, or {play_from: A-K-J-8-3}
    count: 1             # how many seats play like this

# A run with the same number of hands and the same seed always deals the same cards.
simulation:
  hands: 10,000,000
  seed: 1
