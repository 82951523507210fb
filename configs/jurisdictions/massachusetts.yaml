# Massachusetts' rules for Three Card Poker.
# To make your own pack, copy this with "housesim init jurisdictions/massachusetts" and edit the copy.
# "evidence" is primary where the rule's own text was read, and secondary where an account of it was.

version: 1
name: Massachusetts

rules:
  - id: dealer-qualifies
    game: three-card-poker
    says: The dealer qualifies with queen high or better.
    kind: setting
    setting: rules.dealer_qualifies
    must_be: Q
    citation: Massachusetts Gaming Commission, Three Card Poker rules, sections 1, 3, 6, 9, 10
    evidence: secondary

  - id: ties
    game: three-card-poker
    says: Equal hands push.
    kind: setting
    setting: rules.ties
    must_be: push
    citation: Massachusetts Gaming Commission, Three Card Poker rules, sections 1, 3, 6, 9, 10
    evidence: secondary

  - id: ante-bonus-payouts
    game: three-card-poker
    says: The basic Ante Bonus pays 5-4-1.
    kind: least-payout
    wager: ante_bonus
    lines: {straight_flush: 5, three_of_a_kind: 4, straight: 1}
    higher: unknown    # so a table that pays more is not checked
    citation: Massachusetts Gaming Commission, Three Card Poker rules, sections 1, 3, 6, 9, 10
    evidence: secondary

  - id: pair-plus-payouts
    game: three-card-poker
    says: Pair Plus pays at least 35-25-5-3-1, on each line.
    kind: least-payout
    wager: pair_plus
    lines: {straight_flush: 35, three_of_a_kind: 25, straight: 5, flush: 3, pair: 1}
    citation: Massachusetts Gaming Commission, Three Card Poker rules, sections 1, 3, 6, 9, 10
    evidence: secondary

  - id: pair-plus-alone
    game: three-card-poker
    says: Pair Plus may be bet without an Ante.
    kind: setting
    wager: pair_plus    # so the rule applies only where this is offered
    setting: rules.pair_plus_alone
    must_be: true
    citation: Massachusetts Gaming Commission, Three Card Poker rules, sections 1, 3, 6, 9, 10
    evidence: secondary

  - id: pair-plus-on-fold
    game: three-card-poker
    says: Pair Plus is still settled after a fold.
    kind: setting
    wager: pair_plus
    setting: rules.on_fold.pair_plus
    must_be: stays
    citation: Massachusetts Gaming Commission, Three Card Poker rules, section 9(b)
    evidence: secondary

  - id: rake
    game: poker
    says: The limits on a rake are not known.
    kind: unknown
    about: rake

# Duties that no config can show to be met. A report lists them, and does not judge them.
notes:
  - says: The Play equals the Ante. housesim has no setting for another Play; an audit finds one in a log.
    game: three-card-poker
    citation: Massachusetts Gaming Commission, Three Card Poker rules, sections 1, 3, 6, 9, 10
    evidence: secondary

  - says: >-
      A petition for a new game or variation states the true odds, the payout odds and the house advantage of every
      wager.
    citation: 205 CMR 147.04(3)(e)
    evidence: primary
