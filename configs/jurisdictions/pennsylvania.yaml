# Pennsylvania's rules for Three Card Poker.
# To make your own pack, copy this with "housesim init jurisdictions/pennsylvania" and edit the copy.
# "evidence" is primary where the rule's own text was read, and secondary where an account of it was.

version: 1
name: Pennsylvania

rules:
  - id: pair-plus-on-fold
    game: three-card-poker
    says: Pair Plus is lost on a fold.
    kind: setting
    wager: pair_plus
    setting: rules.on_fold.pair_plus
    must_be: forfeited
    citation: 58 Pa. Code 649a.11(b)(1)
    evidence: secondary

  - id: ante-bonus-payouts
    game: three-card-poker
    says: The Ante Bonus is paid by an approved table.
    kind: approved-tables
    wager: ante_bonus
    tables:
      A: {straight_flush: 5, three_of_a_kind: 4, straight: 1}
    complete: false    # the list may be longer, so another table is not checked
    citation: 58 Pa. Code 649a.12(b), (d)
    evidence: secondary

  - id: pair-plus-payouts
    game: three-card-poker
    says: Pair Plus is paid by an approved table.
    kind: approved-tables
    wager: pair_plus
    tables:
      A: {straight_flush: 35, three_of_a_kind: 25, straight: 6, flush: 4, pair: 1}
      B: {straight_flush: 40, three_of_a_kind: 30, straight: 5, flush: 4, pair: 1}
      C: {straight_flush: 40, three_of_a_kind: 30, straight: 6, flush: 3, pair: 1}
      D: {straight_flush: 40, three_of_a_kind: 30, straight: 6, flush: 4, pair: 1}
      E: {straight_flush: 40, three_of_a_kind: 25, straight: 6, flush: 4, pair: 1}
    complete: false
    citation: 58 Pa. Code 649a.12(b), (d)
    evidence: secondary

  - id: rake
    game: poker
    says: The limits on a rake are not known.
    kind: unknown
    about: rake
