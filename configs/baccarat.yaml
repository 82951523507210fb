# Eight-deck baccarat with a commission. Check its rules and paytables against your own before you rely on a figure.
#
# To change this table, copy it with "housesim init baccarat", edit the copy and
# try it with "housesim edge baccarat.yaml". Text after a # is a comment.

version: 1
game: baccarat
name: Baccarat
currency: USD

rules:
  decks: 8
  penetration: fresh    # a new shoe for each round; or the share that is dealt before the cut card, such as 80%
  banker: commission    # or ez, half-on-six
  commission: 5%
  tie_pays: 8

  # To round the commission up to a chip, round the payout down to it: remove the "# " before "to".
  rounding:
    direction: down
    # to: 0.25

# The side bets that the table offers. To drop one, write none.
paytables:
  player_pair: {pair: 11}
  banker_pair: {pair: 11}
  dragon_7: {win: 40}
  panda_8: {win: 25}
  dragon_bonus_player: &dragon_bonus
    {natural_win: 1, natural_tie: push, win_by_9: 30, win_by_8: 10, win_by_7: 6, win_by_6: 4, win_by_5: 2, win_by_4: 1}
  dragon_bonus_banker: *dragon_bonus

# Up to fourteen seats. Each "- bets:" starts another kind of player.
seats:
  - bets: {banker: 100, player: 100, tie: 10}

simulation:
  hands: 10,000,000
  seed: 1
