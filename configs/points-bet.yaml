# A side bet of your own, on the points of the player's three cards. The pays are illustrative.
extends: massachusetts
name: Three Card Poker with a bet on points
jurisdiction: none

side_bets:
  twenty_one:
    name: Twenty-One
    values: blackjack    # or baccarat, or points by rank, as in {A: 1, J: 10, Q: 10, K: 10}
    lines:               # these take their odds from the paytable below, by their names in snake case
      - {name: Three sevens, ranks: 7-7-7}
      - {name: Suited 21, total: 21, suited: true}
      - {name: Any 21, total: 21}
      - {name: Close, total: 19..20}

paytables:
  twenty_one: {three_sevens: 200, suited_21: 25, any_21: 3, close: 2}

seats:
  - bets: {ante: 10, twenty_one: 5}

examples:
  - {player: As Kh Qd, bets: {twenty_one: 5}, net: 15}    # the ace counts 1
  - {player: As 6h 3d, bets: {twenty_one: 5}, net: 10}    # the ace counts 11
  - {player: 7s 7h 7d, bets: {twenty_one: 5}, net: 1000}
  - {player: Kh 8h 3h, bets: {twenty_one: 5}, net: 125}
