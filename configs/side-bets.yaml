# Three Card Poker with every side bet. The paytables are ILLUSTRATIVE.
#
# To change this table, copy it with "housesim init side-bets", edit the copy and
# try it with "housesim edge side-bets.yaml". Text after a # is a comment.

version: 1
game: three-card-poker
name: Three Card Poker with side bets (illustrative paytables)
currency: USD

rules:
  # When the player folds, each side bet either "stays" in action and is paid, or is "forfeited" with the Ante.
  on_fold:
    pair_plus: stays
    six_card_bonus: stays
    prime: stays
    progressive: stays

  # The maximum winnings paid in one deal, for all seats together, or "none". It does not apply to the progressive.
  payout_cap: none

  progressive:
    bet: $1              # the fixed amount of the bet
    seed: $1,000         # the meter starts at this amount, and resets to it after a jackpot
    contribution: 17%    # the share of each bet that is added to the meter
    # meter: $8,250      # the current meter reading, used by "edge" and "settle"
    envy:                # paid to each other seat that made the bet
      jackpot: $100      # when a player has A-K-Q of spades
      mini_royal: $25    # when a player has any other suited A-K-Q

# A side bet is offered if it has a paytable. To drop one, remove its line here and its bet under seats.
paytables:
  ante_bonus: ante-bonus-5-4-1
  pair_plus: pair-plus-40-30-6-3-1
  six_card_bonus: six-card-bonus-1000-200-50-25-20-10-5
  prime: prime-4-3
  progressive: progressive-500-70-60-6

seats:
  - bets: {ante: 25, pair_plus: 5, six_card_bonus: 5, prime: 5, progressive: 1}
    strategy: optimal    # or hole-card, always-play, mimic-dealer, or {play_from: Q-6-4}
    count: 1             # how many seats play like this

simulation:
  hands: 10,000,000
  seed: 1
