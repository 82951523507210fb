# Three Card Poker with Washington's rule that a fold forfeits Pair Plus. The paytables are ILLUSTRATIVE,
# because housesim does not know which ones Washington has approved.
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

  # When the player and the dealer tie, "push" returns the Ante and the Play, and "player" pays them as a win.
  ties: push

  # When the player folds, Pair Plus either "stays" in action and is paid, or is "forfeited" with the Ante.
  # Washington forfeits it (Light & Wonder's rules on file with the Gambling Commission, pages 7-9).
  on_fold:
    pair_plus: forfeited

  # Whether Pair Plus may be bet without an Ante. Some versions of the game require an Ante, so check yours.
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

# For each bet, name a bundled paytable ("housesim list" shows them), give the path of your own, or
# write out its lines, as in {straight_flush: 40, three_of_a_kind: 30, straight: 6, flush: 4, pair: 1}.
# A "mini_royal" line pays suited A-K-Q separately from the other straight flushes.
paytables:
  ante_bonus: ante-bonus-5-4-1        # illustrative
  pair_plus: pair-plus-40-30-6-3-1    # illustrative

# Up to seven seats. Each "- bets:" starts another kind of player.
seats:
  - bets:
      ante: 100          # the Play bet, when it is made, equals the Ante
      pair_plus: 10
    strategy: optimal    # or always-play, mimic-dealer, or {play_from: Q-6-4}
    mistaken_folds: 0%   # the percentage of playable hands that this player folds by mistake
    count: 1             # how many seats play like this

# A run with the same number of hands and the same seed always deals the same cards.
simulation:
  hands: 10,000,000
  seed: 1
