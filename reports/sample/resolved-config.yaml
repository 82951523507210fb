version: 1
game: three-card-poker
name: Three Card Poker, Massachusetts
jurisdiction: massachusetts
currency: USD
simulation:
  hands: 10000000
  seed: 1
rules:
  dealer_qualifies: Q
  ties: push
  on_fold:
    pair_plus: stays
    six_card_bonus: stays
    prime: stays
    progressive: stays
  pair_plus_alone: true
  limits:
    ante: {}
    pair_plus: {}
    six_card_bonus: {}
    prime: {}
  rounding:
    direction: down
    to: '0.01'
paytables:
  ante_bonus:
    wager: ante_bonus
    source: Massachusetts' basic table (Massachusetts Gaming Commission, Three Card Poker rules); Pennsylvania table A (58 Pa. Code 649a.12)
    straight_flush: 5 to 1
    three_of_a_kind: 4 to 1
    straight: 1 to 1
  pair_plus:
    wager: pair_plus
    source: The lowest table that Massachusetts permits (Massachusetts Gaming Commission, Three Card Poker rules)
    straight_flush: 35 to 1
    three_of_a_kind: 25 to 1
    straight: 5 to 1
    flush: 3 to 1
    pair: 1 to 1
seats:
- bets:
    ante: '100.00'
    pair_plus: '10.00'
    six_card_bonus: '0.00'
    prime: '0.00'
    progressive: '0.00'
  strategy: optimal
  mistaken_folds: 0%
  count: 1
