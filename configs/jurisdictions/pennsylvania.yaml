# Pennsylvania's rules for Three Card Poker, Ultimate Texas Hold'em, Mississippi Stud and minibaccarat.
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

  - id: blind-payouts
    game: ultimate-texas-holdem
    says: The Blind is paid by table A or table B.
    kind: approved-tables
    wager: blind
    tables:
      A: {royal_flush: 500, straight_flush: 50, four_of_a_kind: 10, full_house: 3, flush: 3 to 2, straight: 1}
      B: {royal_flush: 500, straight_flush: 50, four_of_a_kind: 10, full_house: 3, flush: 3 to 2, straight: push}
    complete: true
    citation: 58 Pa. Code 653a.12(a)-(c)
    evidence: primary

  - id: trips-payouts
    game: ultimate-texas-holdem
    says: Trips is paid by one of the tables A to D.
    kind: approved-tables
    wager: trips
    tables:
      A: {royal_flush: 50, straight_flush: 40, four_of_a_kind: 30, full_house: 9, flush: 7, straight: 4, three_of_a_kind: 3}
      B: {royal_flush: 50, straight_flush: 40, four_of_a_kind: 30, full_house: 8, flush: 6, straight: 5, three_of_a_kind: 3}
      C: {royal_flush: 50, straight_flush: 40, four_of_a_kind: 30, full_house: 8, flush: 7, straight: 4, three_of_a_kind: 3}
      D: {royal_flush: 50, straight_flush: 40, four_of_a_kind: 20, full_house: 7, flush: 6, straight: 5, three_of_a_kind: 3}
    complete: true
    citation: 58 Pa. Code 653a.12(a)-(c)
    evidence: primary

  - id: mississippi-stud-payouts
    game: mississippi-stud
    says: Each bet pays 500-100-40-10-6-4-3-2-1, down to jacks or better, and a pair of sixes to tens pushes.
    kind: approved-tables
    wager: main
    tables:
      prescribed: {royal_flush: 500, straight_flush: 100, four_of_a_kind: 40, full_house: 10, flush: 6, straight: 4,
        three_of_a_kind: 3, two_pair: 2, jacks_or_better: 1, sixes_to_tens: push}
    complete: true
    citation: 58 Pa. Code 655a.12(a), (b)
    evidence: primary

  - id: mississippi-stud-cap
    game: mississippi-stud
    says: The limit on a hand's total payout is the greater of $50,000 and one player's top win at the minimum bet.
    kind: cap-amount
    at_least: $50,000
    other: unknown    # the text words it as a ceiling, so any other cap is not checked
    citation: 58 Pa. Code 655a.12(a), (b)
    evidence: primary

  - id: baccarat-tie
    game: baccarat
    says: In minibaccarat the Tie pays 8 to 1, and on a tie the Player and the Banker push.
    kind: setting
    setting: rules.tie_pays
    must_be: 8 to 1
    citation: 58 Pa. Code 627a.12
    evidence: secondary

# Duties that no config can show to be met. A report lists them, and does not judge them.
notes:
  - says: The Ante and the Play pay 1 to 1. housesim has no setting for other odds; an audit finds them in a log.
    game: ultimate-texas-holdem
    citation: 58 Pa. Code 653a.12(a)-(c)
    evidence: primary

  - says: In minibaccarat the commission may be rounded. The step is not confirmed.
    game: baccarat
    citation: 58 Pa. Code 627a.12
    evidence: secondary

# What "housesim revenue" counts, and the tax on it. The treatment of coupons and of a tournament's loss is not known.
revenue:
  formula:
    says: >-
      A banked table adds its closer, its credits, and the currency and counter checks in its box. What it subtracts
      is not known here, and is taken to be its opener and fills. An unbanked table's revenue is its rake.
    citation: 58 Pa. Code 601a.9(c), (d)
    evidence: primary
  credit:
    treatment: when-issued
    says: The counter checks in a drop box are revenue.
    citation: 58 Pa. Code 601a.9(c)
    evidence: primary
  taxes:
    - name: Tax
      rate: 12%
      says: The tax is 12% of gross table game revenue.
      citation: 4 Pa.C.S. 13A62; 72 P.S. 9502
      evidence: primary
    - name: Additional tax
      rate: 2%
      says: Another 2% of gross table game revenue is added.
      citation: 4 Pa.C.S. 13A62; 72 P.S. 9502
      evidence: primary
    - name: Tax on fully automated tables
      base: automated-tables
      rate: 34%
      says: Fully automated tables pay a further 34%.
      citation: 4 Pa.C.S. 13A62; 72 P.S. 9502
      evidence: primary
  taxes_leave_out: the local share, whose rate is not known
