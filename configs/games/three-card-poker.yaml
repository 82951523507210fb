# The rules of Three Card Poker. A config names this game, and gives its paytables and seats.
#
# To make a game of your own, copy this file with "housesim init games/three-card-poker", edit the copy,
# and name it in a config, as in "game: three-card-poker-game.yaml".
#
# A bet is a list of lines. The first line whose conditions all hold is paid. If none holds, the bet loses.
# A line with no "pays" takes its odds from the config's paytable, and is skipped if that has none for it.

version: 1
defines: three-card-poker   # the game's key, which configs and rule packs use
name: Three Card Poker
seats: 7
cards: {player: 3, dealer: 3}
ranking: three-card
dealer_qualifies: Q
wager: ante_play         # what reports call the game's own bets together

opening_bets: [ante]
decisions:
  - sees: [player]
    choices: [fold, {bet: play, times: 1}]

bets:
  ante:
    lines:
      - {dealer_qualifies: false, pays: 1}
      - {result: win, pays: 1}
      - {result: tie, pays: push}
  play:
    headings: [raise]    # other names that a log's columns may give this bet
    lines:
      - {dealer_qualifies: false, pays: push}
      - {result: win, pays: 1}
      - {result: tie, pays: push}

# A bonus has no stake of its own. It is paid on a hand that is played, even if the dealer wins.
bonuses:
  ante_bonus:
    on: ante
    headings: [bonus]
    lines:
      - {hand: mini_royal}
      - {hand: straight_flush}
      - {hand: three_of_a_kind}
      - {hand: straight}
      - {hand: flush, optional: true}    # a paytable may leave it out without a warning
      - {hand: pair, optional: true}

# A table offers each of these that its config gives a paytable.
side_bets:
  pair_plus:
    standard: true       # reports list it even at a table that does not offer it
    alone: true          # it may be bet without an Ante, unless a config sets rules.pair_plus_alone to false
    headings: [pairs plus, pp]
    lines:
      - {hand: mini_royal}
      - {hand: straight_flush}
      - {hand: three_of_a_kind}
      - {hand: straight}
      - {hand: flush}
      - {hand: pair}

  six_card_bonus:
    cards: [player, dealer]
    ranking: five-card
    otherwise: Nothing   # what reports call a hand that no line fits
    headings: [6 card bonus, six card, 6 card, 6cb]
    lines:
      - {hand: royal_flush}
      - {hand: straight_flush}
      - {hand: four_of_a_kind}
      - {hand: full_house}
      - {hand: flush}
      - {hand: straight}
      - {hand: three_of_a_kind}

  prime:
    otherwise: Mixed colors
    lines:
      # The player's cards are tested by themselves too, so a mixed hand loses even if the dealer's are never shown.
      - key: six_same_color
        name: Six of one color
        same_color: true
        and: {cards: [player, dealer], same_color: true}
      - {key: three_same_color, name: Three of one color, same_color: true}

  progressive:
    headings: [prog]
    lines:
      # "key" is the name of a line in paytables. With "envy", a config may give the other seats a prize when it holds.
      - {key: jackpot, name: A-K-Q of spades, ranks: A-K-Q, suit: spades, pays: 100% of meter, envy: true}
      - {hand: mini_royal, envy: true}
      - {hand: straight_flush}
      - {hand: three_of_a_kind}
      - {hand: straight}
      - {hand: flush, optional: true}
      - {hand: pair, optional: true}

# Worked hands. Each "net" is the player's result, written down from the rules. Every run settles them all again.
examples:
  # The dealer does not qualify: the Ante wins and the Play is returned, even on a weaker hand.
  - {player: Kh 9c 4d, dealer: Js Td 8c, bets: {ante: 10, play: 10}, net: 10}
  - {player: 7h 4c 2d, dealer: Js Td 8c, bets: {ante: 10, play: 10}, net: 10}
  - {player: Jh 9c 4d, dealer: Js 9d 4c, bets: {ante: 10, play: 10}, net: 10}
  # The dealer qualifies with the least that will do, and then loses, ties or wins.
  - {player: Qh 4c 2d, dealer: Qs 3d 2c, bets: {ante: 10, play: 10}, net: 20}
  - {player: Qh 3c 2d, dealer: Qs 3d 2c, bets: {ante: 10, play: 10}, net: 0}
  - {player: Jh Tc 8d, dealer: Qs 3d 2c, bets: {ante: 10, play: 10}, net: -20}
  # A fold loses the Ante, and earns no bonus.
  - {player: 9h 8c 7d, dealer: Js Td 2c, bets: {ante: 10}, action: fold, paytables: {ante_bonus: {straight: 1}}, net: -10}
  # The weakest hand of each kind beats the strongest of the kind below.
  - {player: 2h 2c 3d, dealer: As Kd Jc, bets: {ante: 10, play: 10}, net: 20}
  - {player: 5h 3h 2h, dealer: As Ad Kc, bets: {ante: 10, play: 10}, net: 20}
  - {player: Ah 3c 2d, dealer: As Ks Js, bets: {ante: 10, play: 10}, net: 20}
  - {player: 2h 2c 2d, dealer: As Kd Qc, bets: {ante: 10, play: 10}, net: 20}
  - {player: Ah 3h 2h, dealer: As Ad Ac, bets: {ante: 10, play: 10}, net: 20}
  # A-2-3 is the lowest straight, K-A-2 is none, a pair counts before its kicker, and suits are equal.
  - {player: Ah 3c 2d, dealer: 4s 3d 2c, bets: {ante: 10, play: 10}, net: -20}
  - {player: Kh Ac 2d, dealer: 3s 3d 2c, bets: {ante: 10, play: 10}, net: -20}
  - {player: 9h 9c 2d, dealer: 8s 8d Ac, bets: {ante: 10, play: 10}, net: 20}
  - {player: 9h 9c 5d, dealer: 9s 9d 6c, bets: {ante: 10, play: 10}, net: -20}
  - {player: Kh 9h 4h, dealer: Ks 9s 4s, bets: {ante: 10, play: 10}, net: 0}
  # Each line of the Ante Bonus. Without a line of its own, a mini royal is paid as a straight flush.
  - {player: Ah Kh Qh, dealer: Qs 3d 2c, bets: {ante: 10, play: 10}, paytables: {ante_bonus: {mini_royal: 50}}, net: 520}
  - {player: Ah Kh Qh, dealer: Qs 3d 2c, bets: {ante: 10, play: 10}, paytables: {ante_bonus: {straight_flush: 5}}, net: 70}
  - {player: 7h 7c 7d, dealer: Js 3d 2c, bets: {ante: 10, play: 10}, paytables: {ante_bonus: {three_of_a_kind: 4}}, net: 50}
  - {player: 6h 5c 4d, dealer: 9s 9d 9c, bets: {ante: 10, play: 10}, paytables: {ante_bonus: {straight: 1}}, net: -10}
  - {player: Jh 5h 4h, dealer: Qs 3d 2c, bets: {ante: 10, play: 10}, paytables: {ante_bonus: {flush: 1.5}}, net: 35}
  - {player: Jh Jc 4h, dealer: Qs 3d 2c, bets: {ante: 10, play: 10}, paytables: {ante_bonus: {pair: 1}}, net: 30}
  # The side bets.
  - {player: 5s 5h Kc, bets: {ante: 10, pair_plus: 5}, action: fold, paytables: {pair_plus: {pair: 1}}, net: -5}
  - {player: Ks 9h 5c, bets: {pair_plus: 5}, paytables: {pair_plus: {pair: 1}}, net: -5}
  - {player: As 2h 3c, dealer: 4d 5s Kh, bets: {six_card_bonus: 5}, paytables: {six_card_bonus: {straight: 10}}, net: 50}
  - {player: 9s 9h 4c, dealer: 9d 4s 4h, bets: {six_card_bonus: 5}, paytables: {six_card_bonus: {full_house: 25}}, net: 125}
  - {player: 9h 8h 7h, dealer: 6h 2h 5c, bets: {six_card_bonus: 5}, paytables: {six_card_bonus: {flush: 20}}, net: 100}
  - {player: As Ks Qs, dealer: Js Ts 9s, bets: {six_card_bonus: 5}, paytables: {six_card_bonus: {royal_flush: 1000}}, net: 5000}
  - {player: 9h 4d 2h, dealer: Kd Qd 3h, bets: {prime: 5}, paytables: {prime: {six_same_color: 4}}, net: 20}
  - {player: 9h 4d 2h, dealer: Ks Qc 3s, bets: {prime: 5}, paytables: {prime: {three_same_color: 3}}, net: 15}
  - {player: As Ks Qs, bets: {progressive: 1}, meter: 8000, net: 7999}
  - {player: 6h 5c 4d, bets: {progressive: 1}, paytables: {progressive: {straight: 6 for 1}}, net: 5}
