# Casino Hold'em with its usual paytables. Check them against your own before you rely on a figure.
#
# To change this table, copy it with "housesim init casino-holdem", edit the copy and
# try it with "housesim edge casino-holdem.yaml". Text after a # is a comment.

version: 1
game: casino-holdem
name: Casino Hold'em
currency: USD

rules:
  # The dealer needs this hand, or a better one, to qualify.
  dealer_qualifies: 4-4

  # When the player and the dealer tie, "push" returns the Ante and the Call, and "player" pays them as a win.
  ties: push

  # When the player folds, the AA Bonus either "stays" in action and is paid, or is "forfeited" with the Ante.
  on_fold:
    aa_bonus: stays

  # A payout at odds such as 3 to 2 is rounded "down", "up" or to the "nearest" cent.
  # To round to a chip instead, remove the "# " before "to".
  rounding:
    direction: down
    # to: 0.50

  # No table limits and no cap on payouts are set. To set them, remove the "# " from the lines below.
  # limits:
  #   ante: {min: $5, max: $500}
  #   aa_bonus: {min: $5, max: $100}
  # payout_cap: $50,000

# For each bet, name a bundled paytable ("housesim list" shows them), give the path of your own, or write out
# its lines, as in {flush: 6, straight: 4}. To drop the AA Bonus, remove its line here and its bet under seats.
paytables:
  ante: casino-holdem-ante-100-20-10-3-2
  aa_bonus: aa-bonus-100-50-40-30-20-7

# Up to six seats. Each "- bets:" starts another kind of player.
seats:
  - bets:
      ante: 10           # the Call, when it is made, is twice the Ante
      aa_bonus: 5
    strategy: optimal    # or always-play, or {play_from: pair}
    count: 1             # how many seats play like this

# A run with the same number of hands and the same seed always deals the same cards.
simulation:
  hands: 10,000,000
  seed: 1
