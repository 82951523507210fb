# Six-deck blackjack. Check its rules and paytables against your own before you rely on a figure.
#
# To change this table, copy it with "housesim init blackjack", edit the copy and
# try it with "housesim edge blackjack.yaml". Text after a # is a comment.

version: 1
game: blackjack
name: Blackjack
currency: USD

rules:
  decks: 6
  penetration: fresh          # a new shoe for each round; or the share that is dealt before the cut card, such as 75%
  dealer_hits_soft_17: false
  blackjack_pays: 3:2
  double_on: any              # or hard totals: 9-11, 10-11
  double_after_split: true
  split_to: 4                 # hands
  resplit_aces: false
  hit_split_aces: false
  surrender: none             # or late
  hole_card: peek             # or none, where a dealer's blackjack takes doubles and splits too

  # No table limits are set. To set them, remove the "# " from the lines below.
  # limits:
  #   main: {min: $10, max: $1,000}

# The side bets that the table offers. To drop one, write none.
paytables:
  twenty_one_plus_three: {straight_flush: 9, three_of_a_kind: 9, straight: 9, flush: 9}
  perfect_pairs: {perfect_pair: 25, colored_pair: 12, mixed_pair: 6}
  lucky_ladies: {queens_and_blackjack: 1000, queens_of_hearts: 125, matched_20: 19, suited_20: 9, any_20: 4}

# Up to seven seats. Each "- bets:" starts another kind of player.
seats:
  - bets:
      main: 10
    strategy: optimal    # by the cards held; or basic, by their total; or {chart: my-chart.csv}
    insurance: never     # or even-money, always
    count: 1

simulation:
  hands: 10,000,000
  seed: 1
