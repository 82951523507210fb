# France's paytables for Three Card Poker.
# To make your own pack, copy this with "housesim init jurisdictions/france" and edit the copy.
# "evidence" is primary where the rule's own text was read, and secondary where an account of it was.

version: 1
name: France

rules:
  - id: ante-bonus-payouts
    game: three-card-poker
    says: The Ante Bonus pays 5-4-1.
    kind: approved-tables
    wager: ante_bonus
    tables:
      prescribed: {straight_flush: 5, three_of_a_kind: 4, straight: 1}
    complete: true
    citation: Arrêté du 14 mai 2007, article 55-21
    evidence: primary

  - id: pair-plus-payouts
    game: three-card-poker
    says: Pair Plus pays 40-30-6-3-1.
    kind: approved-tables
    wager: pair_plus
    tables:
      prescribed: {straight_flush: 40, three_of_a_kind: 30, straight: 6, flush: 3, pair: 1}
    complete: true
    citation: Arrêté du 14 mai 2007, article 55-21
    evidence: primary
