# The rules of Ultimate Texas Hold'em. A config names this game, and gives its paytables and seats.
#
# To make a game of your own, copy this file with "housesim init games/ultimate-texas-holdem", edit the copy,
# and name it in a config, as in "game: ultimate-texas-holdem-game.yaml".
#
# A bet is a list of lines. The first line whose conditions all hold is paid. If none holds, the bet loses.
# A line with no "pays" takes its odds from the config's paytable, and is skipped if that has none for it.

version: 1
defines: ultimate-texas-holdem
name: Ultimate Texas Hold'em
seats: 6
cards: {player: 2, dealer: 2, board: 5}
ranking: five-card
dealer_qualifies: 2-2           # any pair

# The Blind equals the Ante. The Play is made once at most: "last" ends the decisions.
opening_bets: [ante, blind]
decisions:
  - sees: [player]
    choices: [check, {bet: play, times: [3, 4], last: true}]
  - sees: [player, board 1-3]
    choices: [check, {bet: play, times: 2, last: true}]
  - sees: [player, board]
    choices: [fold, {bet: play, times: 1}]

bets:
  ante:
    lines:
      - {dealer_qualifies: false, pays: push}
      - {result: win, pays: 1}
      - {result: tie, pays: push}
  play:
    headings: [raise]           # other names that a log's columns may give this bet
    lines:
      - {result: win, pays: 1}
      - {result: tie, pays: push}
  blind:
    lines:
      - {result: lose, pays: lose}
      - {result: tie, pays: push}
      - {hand: royal_flush}
      - {hand: straight_flush}
      - {hand: four_of_a_kind}
      - {hand: full_house}
      - {hand: flush}
      - {hand: straight}
      - {hand: three_of_a_kind, optional: true}    # a paytable may leave it out without a warning
      - {hand: two_pair, optional: true}
      - {name: Any other win, pays: push}

# A table offers each of these that its config gives a paytable.
side_bets:
  trips:
    lines:
      - {hand: royal_flush}
      - {hand: straight_flush}
      - {hand: four_of_a_kind}
      - {hand: full_house}
      - {hand: flush}
      - {hand: straight}
      - {hand: three_of_a_kind}
      - {hand: two_pair, optional: true}

# Worked hands. Each "net" is the player's result, written down from the rules. Every run settles them all again.
examples:
  # The dealer has a pair, and loses, ties or wins. Under a straight, the Blind of a winning hand pushes.
  - {player: As Kd, dealer: 7c 7d, board: Ah 8s 2s 9h 3d, bets: {ante: 10, blind: 10, play: 40}, net: 50}
  - {player: As 4d, dealer: Ac 5d, board: Ah Ks Qs 9h 8d, bets: {ante: 10, blind: 10, play: 20}, net: 0}
  - {player: As 4d, dealer: 2c 2d, board: Jh Ks 6s 9h 8d, bets: {ante: 10, blind: 10, play: 30}, net: -50}
  # Without a pair the Ante is returned, win or lose. The Play and the Blind still turn on the hands.
  - {player: As Kd, dealer: Qc 7d, board: Jh 8s 2s 9h 3d, bets: {ante: 10, blind: 10, play: 40}, net: 40}
  - {player: Kd 4c, dealer: Ac 7d, board: Jh 8s 2s 9h 3d, bets: {ante: 10, blind: 10, play: 10}, net: -20}
  # A pair on the board is the dealer's too.
  - {player: As Kd, dealer: Qc 7d, board: Jh 2d 2s 9h 3d, bets: {ante: 10, blind: 10, play: 40}, net: 50}
  # A fold loses the Ante and the Blind.
  - {player: 5s 4d, board: Jh Ks 7s 9h 2d, action: fold, bets: {ante: 10, blind: 10}, net: -20}
  # Each line of the Blind. Its odds are paid on a win, whether or not the dealer qualifies, and not on a tie.
  - {player: As Ks, dealer: 7c 7d, board: Qs Js Ts 2h 3d, bets: {ante: 10, blind: 10, play: 40},
     paytables: {blind: {royal_flush: 500}}, net: 5050}
  - {player: 9s 8s, dealer: 7c 7d, board: Qs Js Ts 2h 3d, bets: {ante: 10, blind: 10, play: 20},
     paytables: {blind: {straight_flush: 50}}, net: 530}
  - {player: Qh Qd, dealer: 7c 7d, board: Qs Qc Ts 2h 3d, bets: {ante: 10, blind: 10, play: 40},
     paytables: {blind: {four_of_a_kind: 10}}, net: 150}
  - {player: Qh Td, dealer: 7c 7d, board: Qs Qc Ts 2h 3d, bets: {ante: 10, blind: 10, play: 20},
     paytables: {blind: {full_house: 3}}, net: 60}
  - {player: As Ks, dealer: 7c 7d, board: Qs 8s 2s 9h 3d, bets: {ante: 10, blind: 10, play: 40},
     paytables: {blind: {flush: 1.5}}, net: 65}
  - {player: 5s 4d, dealer: Kc 7d, board: Ah 8s 2s 9h 3d, bets: {ante: 10, blind: 10, play: 10},
     paytables: {blind: {straight: 1}}, net: 20}
  - {player: 2s 2d, dealer: 3c 3d, board: 9h 8s 7s 6h 5d, bets: {ante: 10, blind: 10, play: 10},
     paytables: {blind: {straight: 1}}, net: 0}
  # Trips is paid on the player's hand alone, even if it loses or is folded.
  - {player: 7s 7d, dealer: As Ad, board: Ah 7h 2s 9h 3d, bets: {ante: 10, blind: 10, play: 40, trips: 5},
     paytables: {trips: {three_of_a_kind: 3}}, net: -45}
  - {player: 4s 3d, board: Kh Ks Kd 9h 8d, action: fold, bets: {ante: 10, blind: 10, trips: 5},
     paytables: {trips: {three_of_a_kind: 3}}, net: -5}
  - {player: As Ad, board: Kh Ks 2d 9h 8d, bets: {trips: 5}, paytables: {trips: {three_of_a_kind: 3}}, net: -5}
