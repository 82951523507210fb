# Three Card Poker with Washington's fold rule. The paytables are ILLUSTRATIVE:
# the ones that Washington has approved are not known to housesim.
#
# To change this table, copy it with "housesim init washington", edit the copy and
# try it with "housesim edge washington.yaml". Text after a # is a comment.

version: 1
game: three-card-poker
name: Three Card Poker, Washington (illustrative paytables)
jurisdiction: washington
currency: USD

rules:
  # The dealer needs this high card, or a better hand, to qualify.
  dealer_qualifies: Q

  # Equal hands: "push" returns the Ante and the Play, "player" pays them.
  ties: push

  # Pair Plus after a fold: it "stays" and is paid, or is "forfeited" with the Ante.
  # Washington forfeits it (Light & Wonder's rules on file with the Gambling Commission, pages 7-9).
  on_fold:
    pair_plus: forfeited

  # Whether Pair Plus may be bet without an Ante. Some variants need one: check yours.
  pair_plus_alone: true

  # A payout at odds such as 3 to 2 is rounded "down", "up" or to the "nearest" cent.
  # To round to a chip instead, remove the "# " before "to".
  rounding:
    direction: down
    # to: 0.50

  # No table limits are set. To set some, remove the "# " from these three lines.
  # limits:
  #   ante: {min: $5, max: $500}
  #   pair_plus: {min: $5, max: $100}

# Name a paytable ("housesim list" shows them), give the path of your own, or in place of the name
# write its lines, as in {straight_flush: 40, three_of_a_kind: 30, straight: 6, flush: 4, pair: 1}.
# A "mini_royal" line pays suited A-K-Q apart from the other straight flushes.
paytables:
  ante_bonus: ante-bonus-5-4-1        # illustrative
  pair_plus: pair-plus-40-30-6-3-1    # illustrative

# Up to seven seats. Each "- bets:" starts another kind of player.
seats:
  - bets:
      ante: 100          # the Play, when it is made, is the same amount
      pair_plus: 10
    strategy: optimal    # or always-play, mimic-dealer, or {play_from: Q-6-4}
    mistaken_folds: 0%   # the share of playable hands that this player folds anyway
    count: 1             # how many seats play like this

# The same hands and seed always deal the same cards.
simulation:
  hands: 10,000,000
  seed: 1
