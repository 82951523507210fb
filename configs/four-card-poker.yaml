# Four Card Poker with its usual paytables. Check them against your own before you rely on a figure.
#
# To change this table, copy it with "housesim init four-card-poker", edit the copy and
# try it with "housesim edge four-card-poker.yaml". Text after a # is a comment.

version: 1
game: four-card-poker
name: Four Card Poker
currency: USD

rules:
  # When the player and the dealer tie, "push" returns the Ante and the Play, and "player" pays them as a win.
  ties: player

  # When the player folds, Aces Up either "stays" in action and is paid, or is "forfeited" with the Ante.
  on_fold:
    aces_up: stays

  # A payout at odds such as 3 to 2 is rounded "down", "up" or to the "nearest" cent.
  # To round to a chip instead, remove the "# " before "to".
  rounding:
    direction: down
    # to: 0.50

  # No table limits and no cap on payouts are set. To set them, remove the "# " from the lines below.
  # limits:
  #   ante: {min: $5, max: $500}
  #   aces_up: {min: $5, max: $100}
  # payout_cap: $50,000

# For each bet, name a bundled paytable ("housesim list" shows them), give the path of your own, or write out
# its lines, as in {flush: 6, straight: 4}. To drop Aces Up, remove its line here and its bet under seats.
paytables:
  ante_bonus: four-card-poker-ante-bonus-25-20-2
  aces_up: aces-up-50-40-9-6-4-2-1

# Up to seven seats. Each "- bets:" starts another kind of player.
seats:
  - bets:
      ante: 10           # the Play is one, two or three times the Ante
      aces_up: 5
    strategy: optimal    # or ignore-up-card, always-play, or {play_from: pair}
    count: 1             # how many seats play like this

# A run with the same number of hands and the same seed always deals the same cards.
simulation:
  hands: 10,000,000
  seed: 1
