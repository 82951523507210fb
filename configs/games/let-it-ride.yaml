# The rules of Let It Ride. A config names this game, and gives its paytables and seats.
#
# To make a game of your own, copy this file with "housesim init games/let-it-ride", edit the copy,
# and name it in a config, as in "game: let-it-ride-game.yaml".
#
# A bet is a list of lines. The first line whose conditions all hold is paid. If none holds, the bet loses.
# A line with no "pays" takes its odds from the config's paytable, and is skipped if that has none for it.

version: 1
defines: let-it-ride
name: Let It Ride
seats: 7
cards: {player: 3, board: 2}    # the dealer has no hand
ranking: five-card

# Three equal bets. The Ante always stays, and each of the others may be taken back.
opening_bets: [ante, bet_1, bet_2]
decisions:
  - sees: [player]
    choices: [check, {withdraw: bet_1}]
  - sees: [player, board 1]
    choices: [check, {withdraw: bet_2}]

# All three are paid by the paytable "main". &hands names the list of lines, and *hands uses it again.
bets:
  ante:
    paytable: main
    lines: &hands
      - {hand: royal_flush}
      - {hand: straight_flush}
      - {hand: four_of_a_kind}
      - {hand: full_house}
      - {hand: flush}
      - {hand: straight}
      - {hand: three_of_a_kind}
      - {hand: two_pair}
      - {name: Tens or better, at_least: T-T}
  bet_1: {paytable: main, lines: *hands, headings: [bet no 1]}
  bet_2: {paytable: main, lines: *hands, headings: [bet no 2]}

# A table offers each of these that its config gives a paytable.
side_bets:
  three_card_bonus:
    cards: player
    ranking: three-card
    headings: [3 card bonus, three card, 3 card]    # other names that a log's columns may give this bet
    lines:
      - {hand: mini_royal}
      - {hand: straight_flush}
      - {hand: three_of_a_kind}
      - {hand: straight}
      - {hand: flush}
      - {hand: pair}

# Worked hands. Each "net" is the player's result, written down from the rules. Every run settles them all again.
examples:
  # Each line, with all three bets riding.
  - {player: Ah Kh Qh, board: Jh Th, bets: {ante: 10, bet_1: 10, bet_2: 10},
     paytables: {main: {royal_flush: 1000}}, net: 30000}
  - {player: 9h 8h 7h, board: 6h 5h, bets: {ante: 10, bet_1: 10, bet_2: 10},
     paytables: {main: {straight_flush: 200}}, net: 6000}
  - {player: 9h 9c 9d, board: 9s 5h, bets: {ante: 10, bet_1: 10, bet_2: 10},
     paytables: {main: {four_of_a_kind: 50}}, net: 1500}
  - {player: 9h 9c 9d, board: 5s 5h, bets: {ante: 10, bet_1: 10, bet_2: 10},
     paytables: {main: {full_house: 11}}, net: 330}
  - {player: Qh 9h 7h, board: 6h 5h, bets: {ante: 10, bet_1: 10, bet_2: 10}, paytables: {main: {flush: 8}}, net: 240}
  - {player: Ah 5c 4h, board: 3h 2h, bets: {ante: 10, bet_1: 10, bet_2: 10}, paytables: {main: {straight: 5}}, net: 150}
  - {player: 9h 9c 9d, board: 6s 5h, bets: {ante: 10, bet_1: 10, bet_2: 10},
     paytables: {main: {three_of_a_kind: 3}}, net: 90}
  - {player: 3h 3c 2d, board: 2s 5h, bets: {ante: 10, bet_1: 10, bet_2: 10}, paytables: {main: {two_pair: 2}}, net: 60}
  - {player: Th Tc 4d, board: 3s 2h, bets: {ante: 10, bet_1: 10, bet_2: 10},
     paytables: {main: {tens_or_better: 1}}, net: 30}
  - {player: 9h 9c Ad, board: Ks Qh, bets: {ante: 10, bet_1: 10, bet_2: 10},
     paytables: {main: {tens_or_better: 1}}, net: -30}
  # A bet that is withdrawn is neither won nor lost. A pair on the board counts as the player's.
  - {player: 9h 4c 2d, board: Ks Kh, bets: {ante: 10, bet_1: 0, bet_2: 0},
     paytables: {main: {tens_or_better: 1}}, net: 10}
  - {player: Kd 4c 2d, board: Ks 7h, bets: {ante: 10, bet_1: 0, bet_2: 10},
     paytables: {main: {tens_or_better: 1}}, net: 20}
  - {player: Ah Kh Qh, board: 2s 7c, bets: {ante: 10, bet_1: 10, bet_2: 0},
     paytables: {main: {tens_or_better: 1}}, net: -20}
  # The Three Card Bonus is on the player's own cards.
  - {player: Ah Kh Qh, bets: {three_card_bonus: 5}, paytables: {three_card_bonus: {mini_royal: 50}}, net: 250}
  - {player: Ah 3c 2d, bets: {three_card_bonus: 5}, paytables: {three_card_bonus: {straight: 6}}, net: 30}
  - {player: Ah 9c 2d, board: As Ad, bets: {three_card_bonus: 5}, paytables: {three_card_bonus: {pair: 1}}, net: -5}
