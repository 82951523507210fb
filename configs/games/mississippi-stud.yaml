# The rules of Mississippi Stud. A config names this game, and gives its paytables and seats.
#
# To make a game of your own, copy this file with "housesim init games/mississippi-stud", edit the copy,
# and name it in a config, as in "game: mississippi-stud-game.yaml".
#
# A bet is a list of lines. The first line whose conditions all hold is paid. If none holds, the bet loses.
# A line with no "pays" takes its odds from the config's paytable, and is skipped if that has none for it.

version: 1
defines: mississippi-stud
name: Mississippi Stud
seats: 6
cards: {player: 2, board: 3}    # the dealer has no hand
ranking: five-card

# Before each card of the board, the player folds or bets one to three Antes.
opening_bets: [ante]
decisions:
  - sees: [player]
    choices: [fold, {bet: third_street, times: 1..3}]
  - sees: [player, board 1]
    choices: [fold, {bet: fourth_street, times: 1..3}]
  - sees: [player, board 1-2]
    choices: [fold, {bet: fifth_street, times: 1..3}]

# All four are paid by the paytable "main". &hands names the list of lines, and *hands uses it again.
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
      - {name: Jacks or better, at_least: J-J}
      - {name: Sixes to tens, at_least: 6-6, pays: push}
  # "headings" are other names that a log's columns may give a bet.
  third_street: {name: 3rd Street, paytable: main, lines: *hands, headings: [third, 3rd]}
  fourth_street: {name: 4th Street, paytable: main, lines: *hands, headings: [fourth, 4th]}
  fifth_street: {name: 5th Street, paytable: main, lines: *hands, headings: [fifth, 5th]}

# A table offers each of these that its config gives a paytable.
side_bets:
  three_card_bonus:
    cards: board
    ranking: three-card
    headings: [3 card bonus, three card, 3 card]
    lines:
      - {hand: mini_royal}
      - {hand: straight_flush}
      - {hand: three_of_a_kind}
      - {hand: straight}
      - {hand: flush}
      - {hand: pair}

# Worked hands. Each "net" is the player's result, written down from the rules. Every run settles them all again.
examples:
  # Each line, with seven Antes at stake.
  - {player: Ah Kh, board: Qh Jh Th, bets: {ante: 10, third_street: 10, fourth_street: 20, fifth_street: 30},
     paytables: {main: {royal_flush: 500}}, net: 35000}
  - {player: 9h 8h, board: 7h 6h 5h, bets: {ante: 10, third_street: 10, fourth_street: 20, fifth_street: 30},
     paytables: {main: {straight_flush: 100}}, net: 7000}
  - {player: 9h 9c, board: 9d 9s 5h, bets: {ante: 10, third_street: 10, fourth_street: 20, fifth_street: 30},
     paytables: {main: {four_of_a_kind: 40}}, net: 2800}
  - {player: 9h 9c, board: 9d 5s 5h, bets: {ante: 10, third_street: 10, fourth_street: 20, fifth_street: 30},
     paytables: {main: {full_house: 10}}, net: 700}
  - {player: Qh 9h, board: 7h 6h 5h, bets: {ante: 10, third_street: 10, fourth_street: 20, fifth_street: 30},
     paytables: {main: {flush: 6}}, net: 420}
  - {player: Ah 5c, board: 4h 3h 2h, bets: {ante: 10, third_street: 10, fourth_street: 20, fifth_street: 30},
     paytables: {main: {straight: 4}}, net: 280}
  - {player: 9h 9c, board: 9d 6s 5h, bets: {ante: 10, third_street: 10, fourth_street: 20, fifth_street: 30},
     paytables: {main: {three_of_a_kind: 3}}, net: 210}
  - {player: 3h 3c, board: 2d 2s 5h, bets: {ante: 10, third_street: 10, fourth_street: 20, fifth_street: 30},
     paytables: {main: {two_pair: 2}}, net: 140}
  - {player: Jh Jc, board: 4d 3s 2h, bets: {ante: 10, third_street: 10, fourth_street: 20, fifth_street: 30},
     paytables: {main: {jacks_or_better: 1}}, net: 70}
  - {player: Th Tc, board: Ad Ks Qh, bets: {ante: 10, third_street: 10, fourth_street: 20, fifth_street: 30},
     paytables: {main: {jacks_or_better: 1}}, net: 0}
  - {player: 6h 6c, board: 4d 3s 2h, bets: {ante: 10, third_street: 10, fourth_street: 20, fifth_street: 30},
     paytables: {main: {jacks_or_better: 1}}, net: 0}
  - {player: 5h 5c, board: Ad Ks Qh, bets: {ante: 10, third_street: 10, fourth_street: 20, fifth_street: 30},
     paytables: {main: {jacks_or_better: 1}}, net: -70}
  # A fold loses all that has been bet so far, even if the hand would have won.
  - {player: 3h 2c, action: fold, bets: {ante: 10}, net: -10}
  - {player: Ah 2c, board: 7d 9s Ad, action: fold, bets: {ante: 10, third_street: 10, fourth_street: 30},
     paytables: {main: {jacks_or_better: 1}}, net: -50}
  # The Three Card Bonus is on the board.
  - {player: 9s 2c, board: Ah Kh Qh, bets: {three_card_bonus: 5},
     paytables: {three_card_bonus: {mini_royal: 50}}, net: 250}
  - {player: As Ac, board: Ah 9c 2d, bets: {three_card_bonus: 5}, paytables: {three_card_bonus: {pair: 1}}, net: -5}
