# Baccarat's side bets. Its drawing rules, and the Player, Banker and Tie bets, are built in: a config sets them under
# "rules". To add a side bet, write it under "side_bets" in your config, in the same form as these.
#
# A bet is a list of lines. The first line whose conditions all hold is paid. If none holds, the bet loses.
# "player" and "banker" are the finished hands.

version: 1
defines: baccarat
name: Baccarat
drawing: baccarat
values: baccarat

# With "optional", a table offers the bet only if its config gives it a paytable or a seat bets it.
side_bets:
  player_pair:
    optional: true
    cards: player 1-2
    otherwise: No pair
    lines: [{name: Pair, same_rank: true, pays: 11}]
  banker_pair:
    optional: true
    cards: banker 1-2
    otherwise: No pair
    lines: [{name: Pair, same_rank: true, pays: 11}]
  dragon_7:
    optional: true
    cards: banker
    lines: [{name: Banker wins with a three-card 7, key: win, result: banker, total: 7, count: 3, pays: 40}]
  panda_8:
    optional: true
    cards: player
    lines: [{name: Player wins with a three-card 8, key: win, result: player, total: 8, count: 3, pays: 25}]
  dragon_bonus_player:
    name: Dragon Bonus on Player
    optional: true
    cards: player
    headings: [player dragon bonus, player bonus]
    lines:
      - {name: Natural win, result: player, natural: true, pays: 1}
      - {name: Natural tie, result: tie, natural: true, pays: push}
      - {name: Win by 9, result: player, margin: 9, pays: 30}
      - {name: Win by 8, result: player, margin: 8, pays: 10}
      - {name: Win by 7, result: player, margin: 7, pays: 6}
      - {name: Win by 6, result: player, margin: 6, pays: 4}
      - {name: Win by 5, result: player, margin: 5, pays: 2}
      - {name: Win by 4, result: player, margin: 4, pays: 1}
  dragon_bonus_banker:
    name: Dragon Bonus on Banker
    optional: true
    cards: banker
    headings: [banker dragon bonus, banker bonus]
    lines:
      - {name: Natural win, result: banker, natural: true, pays: 1}
      - {name: Natural tie, result: tie, natural: true, pays: push}
      - {name: Win by 9, result: banker, margin: 9, pays: 30}
      - {name: Win by 8, result: banker, margin: 8, pays: 10}
      - {name: Win by 7, result: banker, margin: 7, pays: 6}
      - {name: Win by 6, result: banker, margin: 6, pays: 4}
      - {name: Win by 5, result: banker, margin: 5, pays: 2}
      - {name: Win by 4, result: banker, margin: 4, pays: 1}

# Worked hands, under the default rules. Each "net" is the player's result, written down from the rules.
examples:
  # A natural ends the round. A Banker bet that wins pays 5% commission, and a tie pushes both hands' bets.
  - {player: 4h 5c, banker: Kd 3s, bets: {player: 100, banker: 20}, net: 80}
  - {player: 4h Kc, banker: Kd 8s, bets: {player: 20, banker: 100}, net: 75}
  - {player: 4h 3c, banker: Kd 7s, bets: {player: 20, banker: 100, tie: 10}, net: 80}
  # The Banker's 3 stands against an 8, and its 6 draws against a 7.
  - {player: Th Qc 8d, banker: Kd 3s, bets: {player: 10, panda_8: 5, tie: 5}, net: 130}
  - {player: 2h 2c 7d, banker: 3d 3s As, bets: {banker: 20, dragon_7: 5}, net: 219}
  # A pair is of one rank, so a ten and a king are none.
  - {player: 2h 2h 7d, banker: Td Ks 4s, bets: {player_pair: 5, banker_pair: 5}, net: 50}
  # The Dragon Bonus pays a natural even money, whatever it wins by.
  - {player: 4h 5c, banker: Kd Qs, bets: {dragon_bonus_player: 10, dragon_bonus_banker: 10}, net: 0}
  - {player: 4h Kc 5d, banker: Kd Qs Js, bets: {dragon_bonus_player: 10}, net: 300}
  - {player: 4h 4c, banker: Kd 8s, bets: {dragon_bonus_banker: 10}, net: 0}
  - {player: Th Qc 3d, banker: Kd 7s, bets: {dragon_bonus_banker: 10}, net: 10}
  - {player: Th Qc 4d, banker: Kd 7s, bets: {dragon_bonus_banker: 10}, net: -10}
