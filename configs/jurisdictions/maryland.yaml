# Maryland. Its standard rules for each game are not known to housesim, so every table is not checked.
# To make your own pack, copy this with "housesim init jurisdictions/maryland" and edit the copy.
# "evidence" is primary where the rule's own text was read, and secondary where an account of it was.

version: 1
name: Maryland

# Duties that no config can show to be met. A report lists them, and does not judge them.
notes:
  - says: >-
      Drop, win and hold are reported by table and by game type for the day, the month and the year to date. At least
      monthly, a hold outside a 95% interval around the last business year's win over drop (in the first year, last
      month's) is investigated, and the findings go to the Commission in writing.
    citation: COMAR 36.05.03.25
    evidence: primary

  - says: A shuffler passes a chi-square test at 95%.
    citation: COMAR 36.05.02.17
    evidence: primary

  - says: >-
      The chapters on each game, COMAR 36.05.04 to .19, were repealed on 10 October 2016. The Commission keeps standard
      rules instead.
    citation: COMAR 36.05.03.21
    evidence: primary

  - says: >-
      A bet that was accepted outside the limits is won or lost in full. Odds are printed "to", and not "for", unless an
      approved paytable says so.
    game: any-house-game
    citation: COMAR 36.05.03.14
    evidence: primary

  - says: >-
      A new game, wager or paytable needs its rules, the true odds, the payout odds and the house advantage of each
      wager, and an independent lab's review.
    citation: COMAR 36.05.03.20
    evidence: primary

# What "housesim revenue" counts. The tax rates are not known.
revenue:
  formula:
    says: >-
      A banked table's revenue is its closer, credits and drop box, less its opener, fills, repayments at the table and
      excludable promotions. Poker's is its rake, and a tournament's is its fees and buy-ins less its prizes.
    citation: COMAR 36.05.03.15
    evidence: primary
  coupons:
    treatment: deducted
    says: Promotions that may be excluded are deducted. Put only those in the count sheet's coupons column.
    citation: COMAR 36.05.03.15
    evidence: primary
  credit:
    treatment: when-issued
    says: The counter checks in a drop box are revenue, less those repaid at the table.
    citation: COMAR 36.05.03.15
    evidence: primary
  tournament_losses:
    treatment: not-deducted
    says: A tournament's loss offsets nothing.
    citation: COMAR 36.05.03.15
    evidence: primary
