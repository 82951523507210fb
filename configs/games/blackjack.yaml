# Blackjack's side bets. Its rules of play and its own bets are built in: a config sets them under "rules".
# To add a side bet, write it under "side_bets" in your config, in the same form as these.
#
# A bet is a list of lines. The first line whose conditions all hold is paid. If none holds, the bet loses.
# "player" and "dealer" are the first two cards of each, and "dealer 1" is the up card.

version: 1
defines: blackjack
name: Blackjack
drawing: blackjack
values: blackjack

# With "optional", a table offers the bet only if its config gives it a paytable or a seat bets it.
side_bets:
  twenty_one_plus_three:
    name: 21+3
    optional: true
    cards: [player, dealer 1]
    ranking: three-card
    headings: [21 plus 3]
    lines:
      - {name: Suited trips, hand: three_of_a_kind, suited: true}    # with no odds, it is paid as the next that holds
      - {hand: straight_flush, pays: 9}
      - {hand: three_of_a_kind, pays: 9}
      - {hand: straight, pays: 9}
      - {hand: flush, pays: 9}
  perfect_pairs:
    optional: true
    otherwise: No pair
    lines:
      - {name: Perfect pair, same_rank: true, suited: true, pays: 25}
      - {name: Colored pair, same_rank: true, same_color: true, pays: 12}
      - {name: Mixed pair, same_rank: true, pays: 6}
  lucky_ladies:
    optional: true
    otherwise: No 20
    lines:
      - {name: Queens of hearts with a dealer's blackjack, key: queens_and_blackjack,
         ranks: Q-Q, suit: hearts, and: {cards: dealer, total: 21}, pays: 1000}
      - {name: Queens of hearts, ranks: Q-Q, suit: hearts, pays: 125}
      - {name: Matched 20, total: 20, same_rank: true, suited: true, pays: 19}
      - {name: Suited 20, total: 20, suited: true, pays: 9}
      - {name: Any 20, total: 20, pays: 4}

# Worked hands, under the default rules. Each "net" is the player's result, written down from the rules.
examples:
  - {player: Th 9c, dealer: 7d 5s 6h, bets: {main: 10}, net: 10}
  - {player: Th 8c, dealer: 7d As, bets: {main: 10}, net: 0}
  - {player: Th 2c, dealer: 6d Ts 9h, bets: {main: 10}, net: 10}
  - {player: Th 6c 9d, dealer: 7d 9s, bets: {main: 10}, net: -10}
  # A blackjack pays 3 to 2, beats any other 21, and ties another blackjack.
  - {player: Ah Kc, dealer: 7d 4s, bets: {main: 10}, net: 15}
  - {player: Ah Kc, dealer: Td As, bets: {main: 10}, net: 0}
  - {player: Ah Kc, dealer: Ad Ts, action: even-money, bets: {main: 10}, net: 10}
  # Insurance pays 2 to 1.
  - {player: Th 9c, dealer: Ad Ks, bets: {main: 10, insurance: 5}, net: 0}
  - {player: Th 9c, dealer: Ad 7s, bets: {main: 10, insurance: 5}, net: 5}
  # A double wins or loses both bets. Split hands are parted by a slash, and a 21 among them is no blackjack.
  - {player: 6h 5c 9d, dealer: 7d Ts, action: double, bets: {main: 10}, net: 20}
  - {player: 6h 5c 2d, dealer: 7d Ts, action: double, bets: {main: 10}, net: -20}
  - {player: Ah Kc / As 5d, dealer: 7d Ts, bets: {main: 10}, net: 0}
  - {player: 8h 3c 9d / 8s Td, dealer: 7d Ts, action: double / stand, bets: {main: 10}, net: 30}
  # Side bets are on the first two cards, even if they are split. A shoe can deal a flush with a pair in it.
  - {player: 8h Tc / 8h 9d, dealer: 7h Ts, bets: {main: 10, perfect_pairs: 5, twenty_one_plus_three: 5}, net: 180}
  - {player: 9h 9d, dealer: Th 7s, bets: {main: 10, perfect_pairs: 5, twenty_one_plus_three: 5}, net: 65}
  - {player: Qh Qh, dealer: Ad Ks, bets: {main: 10, lucky_ladies: 5}, net: 4990}
  - {player: Ah 9h, dealer: Td Ks, bets: {main: 10, lucky_ladies: 5}, net: 45}
