# The rules of Casino Hold'em. A config names this game, and gives its paytables and seats.
#
# To make a game of your own, copy this file with "housesim init games/casino-holdem", edit the copy,
# and name it in a config, as in "game: casino-holdem-game.yaml".
#
# A bet is a list of lines. The first line whose conditions all hold is paid. If none holds, the bet loses.
# A line with no "pays" takes its odds from the config's paytable, and is skipped if that has none for it.

version: 1
defines: casino-holdem
name: Casino Hold'em
seats: 6
cards: {player: 2, dealer: 2, board: 5}
ranking: five-card
dealer_qualifies: 4-4           # a pair of fours

opening_bets: [ante]
decisions:
  - sees: [player, board 1-3]
    choices: [fold, {bet: call, times: 2}]

bets:
  # If the dealer does not qualify, the Ante is paid by its paytable even on the weaker hand.
  ante:
    lines:
      - {dealer_qualifies: true, result: lose, pays: lose}
      - {dealer_qualifies: true, result: tie, pays: push}
      - {hand: royal_flush}
      - {hand: straight_flush}
      - {hand: four_of_a_kind}
      - {hand: full_house}
      - {hand: flush}
      - {hand: straight, optional: true}    # a paytable may leave it out without a warning
      - {hand: three_of_a_kind, optional: true}
      - {hand: two_pair, optional: true}
      - {name: Any other win, pays: 1}
  call:
    headings: [play, raise]     # other names that a log's columns may give this bet
    lines:
      - {dealer_qualifies: false, pays: push}
      - {result: win, pays: 1}
      - {result: tie, pays: push}

# A table offers each of these that its config gives a paytable.
side_bets:
  aa_bonus:
    name: AA Bonus
    cards: [player, board 1-3]
    headings: [aa]
    lines:
      - {hand: royal_flush}
      - {hand: straight_flush}
      - {hand: four_of_a_kind}
      - {hand: full_house}
      - {hand: flush}
      - {hand: straight}
      - {hand: three_of_a_kind}
      - {hand: two_pair}
      - {name: Pair of aces, at_least: A-A}

# Worked hands. Each "net" is the player's result, written down from the rules. Every run settles them all again.
examples:
  # The dealer qualifies with a pair of fours, and then loses, ties or wins.
  - {player: As Kd, dealer: 4c 4d, board: Ah 8s 2s 9h Jd, bets: {ante: 10, call: 20}, net: 30}
  - {player: 4s 4h, dealer: 4c 4d, board: Ah 8s 2s 9h Jd, bets: {ante: 10, call: 20}, net: 0}
  - {player: Ks Qd, dealer: 4c 4d, board: Ah 8s 2s 9h Jd, bets: {ante: 10, call: 20}, net: -30}
  # A pair of threes is not enough. The Ante then wins and the Call is returned, even on a weaker hand.
  - {player: Ks Qd, dealer: 3c 3d, board: Ah 8s 2s 9h Jd, bets: {ante: 10, call: 20}, net: 10}
  - {player: Ks Qs, dealer: 3c 3d, board: As 8s 2s 9h Jd, bets: {ante: 10, call: 20},
     paytables: {ante: {flush: 2}}, net: 20}
  # A fold loses the Ante.
  - {player: 5s 3d, action: fold, bets: {ante: 10}, net: -10}
  # Each line of the Ante. A qualifying dealer's better hand beats it.
  - {player: As Ks, dealer: 7c 7d, board: Qs Js Ts 2h 3d, bets: {ante: 10, call: 20},
     paytables: {ante: {royal_flush: 100}}, net: 1020}
  - {player: 9s 8s, dealer: 7c 7d, board: Qs Js Ts 2h 3d, bets: {ante: 10, call: 20},
     paytables: {ante: {straight_flush: 20}}, net: 220}
  - {player: Qh Qd, dealer: 7c 7d, board: Qs Qc Ts 2h 3d, bets: {ante: 10, call: 20},
     paytables: {ante: {four_of_a_kind: 10}}, net: 120}
  - {player: Qh Td, dealer: 7c 7d, board: Qs Qc Ts 2h 3d, bets: {ante: 10, call: 20},
     paytables: {ante: {full_house: 3}}, net: 50}
  - {player: Ks 4s, dealer: 7c 7d, board: Qs 8s 2s 9h 3d, bets: {ante: 10, call: 20},
     paytables: {ante: {flush: 2}}, net: 40}
  - {player: Ks 4s, dealer: As 5s, board: Qs 8s 2s 9h 3d, bets: {ante: 10, call: 20},
     paytables: {ante: {flush: 2}}, net: -30}
  - {player: Jc Td, dealer: 7c 7d, board: Qs 8s 2s 9h 3d, bets: {ante: 10, call: 20},
     paytables: {ante: {flush: 2}}, net: 30}
  # The AA Bonus is on the hole cards and the flop. The turn and the river do not count.
  - {player: As 4d, board: Ah 8s 2s 9h Jd, bets: {aa_bonus: 5}, paytables: {aa_bonus: {pair_of_aces: 7}}, net: 35}
  - {player: As 4d, board: 9h 8s 2s Ah Ad, bets: {aa_bonus: 5}, paytables: {aa_bonus: {pair_of_aces: 7}}, net: -5}
  - {player: Ks Kd, board: Ah 8s 2s 9h Jd, bets: {aa_bonus: 5}, paytables: {aa_bonus: {pair_of_aces: 7}}, net: -5}
