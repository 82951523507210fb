# The rules of Four Card Poker. A config names this game, and gives its paytables and seats.
#
# To make a game of your own, copy this file with "housesim init games/four-card-poker", edit the copy,
# and name it in a config, as in "game: four-card-poker-game.yaml".
#
# A bet is a list of lines. The first line whose conditions all hold is paid. If none holds, the bet loses.
# A line with no "pays" takes its odds from the config's paytable, and is skipped if that has none for it.

version: 1
defines: four-card-poker
name: Four Card Poker
seats: 7
cards: {player: 5, dealer: 6}
ranking: four-card              # each side's best four cards count
ties: player                    # a tie is paid as a win, unless a config sets rules.ties to push

opening_bets: [ante]
decisions:
  - sees: [player, dealer 1]    # the dealer's first card is face up
    choices: [fold, {bet: play, times: 1..3}]

bets:
  ante:
    lines:
      - {result: win, pays: 1}
      - {result: tie, pays: push}
  play:
    headings: [raise]           # other names that a log's columns may give this bet
    lines:
      - {result: win, pays: 1}
      - {result: tie, pays: push}

# A bonus has no stake of its own. It is paid on a hand that is played, even if the dealer wins.
bonuses:
  ante_bonus:
    on: ante
    headings: [bonus]
    lines:
      - {hand: four_of_a_kind}
      - {hand: straight_flush}
      - {hand: three_of_a_kind}
      - {hand: flush, optional: true}    # a paytable may leave it out without a warning
      - {hand: straight, optional: true}
      - {hand: two_pair, optional: true}

# A table offers each of these that its config gives a paytable.
side_bets:
  aces_up:
    lines:
      - {hand: four_of_a_kind}
      - {hand: straight_flush}
      - {hand: three_of_a_kind}
      - {hand: flush}
      - {hand: straight}
      - {hand: two_pair}
      - {name: Pair of aces, at_least: A-A}

# Worked hands. Each "net" is the player's result, written down from the rules. Every run settles them all again.
examples:
  # The dealer always qualifies. Only four cards count, so the fifth breaks no tie, and the player wins it.
  - {player: 3h 3d 9s Qh 7s, dealer: Kd Jc 8d 6c 4s 2c, bets: {ante: 10, play: 30}, net: 40}
  - {player: Kh Jd 8s 6h 3s, dealer: Kd Jc 8d 6c 4s 2c, bets: {ante: 10, play: 10}, net: 20}
  - {player: Kh Jd 8s 5h 3s, dealer: Kd Jc 8d 6c 4s 2c, bets: {ante: 10, play: 20}, net: -30}
  # A fold loses the Ante, and earns no bonus.
  - {player: 9h 9c 9d 5h 3s, action: fold, bets: {ante: 10}, paytables: {ante_bonus: {three_of_a_kind: 2}}, net: -10}
  # Three of a kind beats a flush, a flush a straight, a straight two pair, and four of a kind a straight flush.
  - {player: 2h 2c 2d 5h 9s, dealer: As Ks Qs 8s 7d 3c, bets: {ante: 10, play: 10}, net: 20}
  - {player: 7h 5h 3h 2h 9s, dealer: As Kd Qs Jc 7d 3c, bets: {ante: 10, play: 10}, net: 20}
  - {player: Ah 4c 3h 2d 9s, dealer: As Ad Ks Kc 7d 3c, bets: {ante: 10, play: 10}, net: 20}
  - {player: 2h 2c 2d 2s 9s, dealer: As Ks Qs Js 7d 3c, bets: {ante: 10, play: 10}, net: 20}
  # Each line of the Ante Bonus. It is paid even if the dealer wins.
  - {player: 9h 9c 9d 9s 3s, dealer: Kd Jc 8d 6c 4s 2c, bets: {ante: 10, play: 30},
     paytables: {ante_bonus: {four_of_a_kind: 25}}, net: 290}
  - {player: Ah Kh Qh Jh 3s, dealer: Kd Jc 8d 6c 4s 2c, bets: {ante: 10, play: 30},
     paytables: {ante_bonus: {straight_flush: 20}}, net: 240}
  - {player: 9h 9c 9d 5h 3s, dealer: Kd Kc Ks 6c 4s 2c, bets: {ante: 10, play: 30},
     paytables: {ante_bonus: {three_of_a_kind: 2}}, net: -20}
  # Aces Up needs a pair of aces or better.
  - {player: Ah Ac 9d 5h 3s, bets: {aces_up: 5}, paytables: {aces_up: {pair_of_aces: 1}}, net: 5}
  - {player: Kh Kc 9d 5h 3s, bets: {aces_up: 5}, paytables: {aces_up: {pair_of_aces: 1}}, net: -5}
  - {player: Kh Kc Kd 5h 5s, bets: {aces_up: 5}, paytables: {aces_up: {three_of_a_kind: 9}}, net: 45}
