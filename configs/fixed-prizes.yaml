# A side bet of your own, with fixed prizes for its top hands. It is made on the six cards of the player and the dealer.
extends: massachusetts
name: Three Card Poker with fixed prizes
jurisdiction: none

side_bets:
  super_six:
    name: Super Six
    cards: [player, dealer]
    ranking: five-card   # the best five of the six cards
    lines:
      # A prize has its currency sign, and is the same whatever was bet. The stake comes back too.
      - {name: Super royal in diamonds, ranks: 9-T-J-Q-K-A, suit: diamonds, pays: "$1,000,000"}
      - {name: Super royal, ranks: 9-T-J-Q-K-A, suited: true, pays: "$100,000"}
      - {hand: royal_flush, pays: 1000}
      - {hand: straight_flush, pays: 200}
      - {hand: four_of_a_kind, pays: 50}
      - {hand: full_house, pays: 20}
      - {hand: flush, pays: 15}
      - {hand: straight, pays: 10}
      - {hand: three_of_a_kind, pays: 5}

rules:
  # A fixed prize is worth more to a smaller bet, so the house edge depends on the amount.
  limits: {super_six: {min: 5, max: 5}}

seats:
  - bets: {ante: 10, super_six: 5}

examples:
  - {player: 9d Td Jd, dealer: Qd Kd Ad, bets: {super_six: 5}, net: "1,000,000"}
  - {player: 2c Ts Js, dealer: Qs Ks As, bets: {super_six: 5}, net: 5000}
  - {player: 9c Tc Jc, dealer: Qc Kc Ac, bets: {super_six: 5}, net: "100,000"}
  - {player: 5h 6h 7h, dealer: 8h 9h Kc, bets: {super_six: 5}, net: 1000}
  - {player: 7s 7h 7d, dealer: 7c 2h Kd, bets: {super_six: 5}, net: 250}
  - {player: 7s 7h 2d, dealer: 7c 2h Kd, bets: {super_six: 5}, net: 100}
  - {player: 2h 5h 9h, dealer: Jh Kh 3c, bets: {super_six: 5}, net: 75}
  - {player: 4s 5h 6d, dealer: 7c 8h Kd, bets: {super_six: 5}, net: 50}
  - {player: 7s 7h 4d, dealer: 7c 2h Kd, bets: {super_six: 5}, net: 25}
