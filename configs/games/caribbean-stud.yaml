# The rules of Caribbean Stud. A config names this game, and gives its paytables and seats.
#
# To make a game of your own, copy this file with "housesim init games/caribbean-stud", edit the copy,
# and name it in a config, as in "game: caribbean-stud-game.yaml".
#
# A bet is a list of lines. The first line whose conditions all hold is paid. If none holds, the bet loses.
# A line with no "pays" takes its odds from the config's paytable, and is skipped if that has none for it.

version: 1
defines: caribbean-stud
name: Caribbean Stud
seats: 7
cards: {player: 5, dealer: 5}
ranking: five-card
dealer_qualifies: A-K

opening_bets: [ante]
decisions:
  - sees: [player, dealer 1]    # the dealer's first card is face up
    choices: [fold, {bet: raise, times: 2}]

bets:
  ante:
    lines:
      - {dealer_qualifies: false, pays: 1}
      - {result: win, pays: 1}
      - {result: tie, pays: push}
  raise:
    headings: [call, play]      # other names that a log's columns may give this bet
    lines:
      - {dealer_qualifies: false, pays: push}
      - {result: lose, pays: lose}
      - {result: tie, pays: push}
      - {hand: royal_flush}
      - {hand: straight_flush}
      - {hand: four_of_a_kind}
      - {hand: full_house}
      - {hand: flush}
      - {hand: straight}
      - {hand: three_of_a_kind}
      - {hand: two_pair}
      - {hand: pair, optional: true}    # a paytable may leave it out without a warning
      - {name: Any other win, pays: 1}

# A table offers each of these that its config gives a paytable.
side_bets:
  progressive:
    headings: [prog]
    lines:
      # With "envy", a config may give the other seats a prize when the line holds.
      - {hand: royal_flush, pays: 100% of meter, envy: true}
      - {hand: straight_flush, pays: 10% of meter, envy: true}
      - {hand: four_of_a_kind}
      - {hand: full_house}
      - {hand: flush}
      - {hand: straight, optional: true}
      - {hand: three_of_a_kind, optional: true}
      - {hand: two_pair, optional: true}

# Worked hands. Each "net" is the player's result, written down from the rules. Every run settles them all again.
examples:
  # The dealer needs ace-king. Without it the Ante wins and the Raise is returned, whatever the player holds.
  - {player: 7h 5c 4d 3s 2h, dealer: Ad Qc Jd Tc 9s, bets: {ante: 10, raise: 20}, net: 10}
  - {player: 9h 9c 9d 9s 2h, dealer: Ad Qc Jd Tc 8s, bets: {ante: 10, raise: 20},
     paytables: {raise: {four_of_a_kind: 20}}, net: 10}
  # The dealer qualifies with the least that will do, and then loses, ties or wins.
  - {player: Ah Kh 5c 3d 2d, dealer: Ad Kc 4d 3c 2s, bets: {ante: 10, raise: 20}, net: 30}
  - {player: Ah Kh 4c 3d 2d, dealer: Ad Kc 4d 3c 2s, bets: {ante: 10, raise: 20}, net: 0}
  - {player: Ah Qh Jc Td 9d, dealer: Ad Kc 4d 3c 2s, bets: {ante: 10, raise: 20}, net: -30}
  # A fold loses the Ante.
  - {player: Ah Qh Jc Td 9d, action: fold, bets: {ante: 10}, net: -10}
  # Each line of the Raise. Its odds are paid only on a win.
  - {player: Ah Kh Qh Jh Th, dealer: Ad Kc 4d 3c 2s, bets: {ante: 10, raise: 20},
     paytables: {raise: {royal_flush: 100}}, net: 2010}
  - {player: 9h 8h 7h 6h 5h, dealer: Ad Kc 4d 3c 2s, bets: {ante: 10, raise: 20},
     paytables: {raise: {straight_flush: 50}}, net: 1010}
  - {player: 9h 9c 9d 9s 5h, dealer: Ad Kc 4d 3c 2s, bets: {ante: 10, raise: 20},
     paytables: {raise: {four_of_a_kind: 20}}, net: 410}
  - {player: 9h 9c 9d 5s 5h, dealer: Ad Kc 4d 3c 2s, bets: {ante: 10, raise: 20},
     paytables: {raise: {full_house: 7}}, net: 150}
  - {player: Qh 9h 7h 6h 5h, dealer: Ad Kc 4d 3c 2s, bets: {ante: 10, raise: 20},
     paytables: {raise: {flush: 5}}, net: 110}
  - {player: Ah 5c 4h 3h 2h, dealer: Ad Kc 4d 3c 2s, bets: {ante: 10, raise: 20},
     paytables: {raise: {straight: 4}}, net: 90}
  - {player: 9h 9c 9d 6s 5h, dealer: Ad Kc 4d 3c 2s, bets: {ante: 10, raise: 20},
     paytables: {raise: {three_of_a_kind: 3}}, net: 70}
  - {player: 9h 9c 6d 6s 5h, dealer: Ad Kc 4d 3c 2s, bets: {ante: 10, raise: 20},
     paytables: {raise: {two_pair: 2}}, net: 50}
  - {player: 9h 9c 7d 6s 5h, dealer: Ad Kc 4d 3c 2s, bets: {ante: 10, raise: 20},
     paytables: {raise: {two_pair: 2}}, net: 30}
  - {player: 9h 9c 7d 6s 5h, dealer: Ad Kc 4d 3c 2s, bets: {ante: 10, raise: 20},
     paytables: {raise: {pair: 1.5}}, net: 40}
  - {player: Qh 9h 7h 6h 5h, dealer: Ks 8s 4s 3s 2s, bets: {ante: 10, raise: 20},
     paytables: {raise: {flush: 5}}, net: -30}
  # The progressive keeps its stake.
  - {player: As Ks Qs Js Ts, meter: 80000, bets: {progressive: 1}, net: 79999}
  - {player: 9s 8s 7s 6s 5s, meter: 80000, bets: {progressive: 1}, net: 7999}
  - {player: Qs 8s 7s 6s 5s, bets: {progressive: 1}, paytables: {progressive: {flush: 40 for 1}}, net: 39}
