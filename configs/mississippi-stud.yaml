# Mississippi Stud with its usual paytables. Check them against your own before you rely on a figure.
#
# To change this table, copy it with "housesim init mississippi-stud", edit the copy and
# try it with "housesim edge mississippi-stud.yaml". Text after a # is a comment.

version: 1
game: mississippi-stud
name: Mississippi Stud
currency: USD

rules:
  # When the player folds, the Three Card Bonus either "stays" in action and is paid, or is "forfeited" with the Ante.
  on_fold:
    three_card_bonus: stays

  # A payout at odds such as 3 to 2 is rounded "down", "up" or to the "nearest" cent.
  # To round to a chip instead, remove the "# " before "to".
  rounding:
    direction: down
    # to: 0.50

  # No table limits and no cap on payouts are set. To set them, remove the "# " from the lines below.
  # limits:
  #   ante: {min: $5, max: $500}
  #   three_card_bonus: {min: $5, max: $100}
  # payout_cap: $50,000

# For each bet, name a bundled paytable ("housesim list" shows them), give the path of your own, or write out
# its lines, as in {flush: 6, straight: 4}. To drop the Three Card Bonus, remove its line here and its bet under seats.
paytables:
  main: mississippi-stud-main-500-100-40-10-6-4-3-2-1
  three_card_bonus: three-card-bonus-50-40-30-6-3-1

# Up to six seats. Each "- bets:" starts another kind of player.
seats:
  - bets:
      ante: 10           # each street's bet is one, two or three times the Ante
      three_card_bonus: 5
    strategy: optimal    # or optimal-bet-less, always-play, or {play_from: J}
    count: 1             # how many seats play like this

# A run with the same number of hands and the same seed always deals the same cards.
simulation:
  hands: 10,000,000
  seed: 1
