# Massachusetts' rules for Three Card Poker and blackjack.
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

  - id: blackjack-pays
    game: blackjack
    says: A blackjack pays 3 to 2 or 6 to 5.
    kind: setting
    setting: rules.blackjack_pays
    must_be: [3 to 2, 6 to 5]
    citation: Massachusetts Gaming Commission, Blackjack rules of 8 October 2020, 3(e), 6(j), 7(d), 9, 10(b), 11(d), 12(b)
    evidence: primary

  - id: blackjack-even-money
    game: blackjack
    says: There is no even money where a blackjack pays 6 to 5.
    kind: setting
    setting: rules.even_money
    must_be: [false, usual]
    only_if: {rules.blackjack_pays: 6 to 5}
    citation: Massachusetts Gaming Commission, Blackjack rules of 8 October 2020, 3(e), 6(j), 7(d), 9, 10(b), 11(d), 12(b)
    evidence: primary

  - id: blackjack-soft-17
    game: blackjack
    says: The dealer may hit soft 17, or stand on it.
    kind: setting
    setting: rules.dealer_hits_soft_17
    must_be: [false, true]
    citation: Massachusetts Gaming Commission, Blackjack rules of 8 October 2020, 3(e), 6(j), 7(d), 9, 10(b), 11(d), 12(b)
    evidence: primary

  - id: blackjack-hole-card
    game: blackjack
    says: A dealer's blackjack takes only the first bet.
    kind: setting
    setting: rules.hole_card
    must_be: peek
    citation: Massachusetts Gaming Commission, Blackjack rules of 8 October 2020, 3(e), 6(j), 7(d), 9, 10(b), 11(d), 12(b)
    evidence: primary

  - id: blackjack-double
    game: blackjack
    says: A player may double on any two cards but 21.
    kind: setting
    setting: rules.double_on
    must_be: any
    citation: Massachusetts Gaming Commission, Blackjack rules of 8 October 2020, 10(a), 11
    evidence: primary

  - id: blackjack-double-after-split
    game: blackjack
    says: A player may double after a split.
    kind: setting
    setting: rules.double_after_split
    must_be: true
    citation: Massachusetts Gaming Commission, Blackjack rules of 8 October 2020, 10(a), 11
    evidence: primary

  - id: blackjack-splits
    game: blackjack
    says: A pair may be split once or, by notice, into up to four hands.
    kind: setting
    setting: rules.split_to
    must_be: [2, 3, 4]
    citation: Massachusetts Gaming Commission, Blackjack rules of 8 October 2020, 10(a), 11
    evidence: primary

  - id: blackjack-splits-at-seven-boxes
    game: blackjack
    says: At a table of seven boxes, a pair may be split into three hands at most.
    kind: setting
    setting: rules.split_to
    must_be: [3, 2]
    only_if: {rules.boxes: 7}
    citation: Massachusetts Gaming Commission, Blackjack rules of 8 October 2020, 10(a), 11
    evidence: primary

  - id: blackjack-split-aces
    game: blackjack
    says: A split ace gets one card.
    kind: setting
    setting: rules.hit_split_aces
    must_be: false
    citation: Massachusetts Gaming Commission, Blackjack rules of 8 October 2020, 10(a), 11
    evidence: primary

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

  - says: >-
      Insurance pays 2 to 1, on up to half the bet. housesim has no setting for other odds; an audit finds them in a
      log. A blackjack pays 1 to 1 where the hole card is dealt face up, which housesim does not play. A later edition
      of these rules is reported, and was not read.
    game: blackjack
    citation: Massachusetts Gaming Commission, Blackjack rules of 8 October 2020, 3(e), 6(j), 7(d), 9, 10(b), 11(d), 12(b)
    evidence: primary

# What "housesim revenue" counts, and the tax on it. The treatment of a tournament's loss is not known.
revenue:
  formula:
    says: >-
      Revenue is what is received less the winnings paid, by gaming day. Table revenue is that of banked games, of poker
      and other unbanked games, and of tournaments.
    citation: 205 CMR 140.02(1), (2)
    evidence: primary
  coupons:
    treatment: deducted
    says: Promotional credit that is wagered does not count as received.
    citation: 205 CMR 140.02(1), (2)
    evidence: primary
  credit:
    treatment: when-issued
    says: Credit counts as received, though it is not collected.
    citation: 205 CMR 140.02(1), (2)
    evidence: primary
  taxes:
    - name: Gaming tax
      license_category: 1
      rate: 25%
      says: A category 1 licensee pays 25% of gross gaming revenue.
      citation: G.L. c. 23K, § 55
      evidence: primary
    - name: Gaming tax
      license_category: 2
      rate: 40%
      says: A category 2 licensee pays 40% of gross gaming revenue.
      citation: G.L. c. 23K, § 55
      evidence: primary
    - name: Assessment
      license_category: 2
      rate: 9%
      says: A category 2 licensee also pays an assessment of 9%.
      citation: G.L. c. 23K, § 55
      evidence: primary
