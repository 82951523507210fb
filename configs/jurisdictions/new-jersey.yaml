# New Jersey's rules for a poker jackpot, and what is known of those for its house games.
# To make your own pack, copy this with "housesim init jurisdictions/new-jersey" and edit the copy.
# "evidence" is primary where the rule's own text was read, and secondary where an account of it was.

version: 1
name: New Jersey

rules:
  - id: jackpot-fund
    game: poker
    says: All of a jackpot fund is owed to players.
    kind: jackpot-fund
    most_to_house: 0%
    citation: N.J.A.C. 13:69F-14.19
    evidence: primary

  - id: rake
    game: poker
    says: The limits on a rake are not known.
    kind: unknown
    about: rake

# Duties that no config can show to be met. A report lists them, and does not judge them.
notes:
  - says: >-
      The jackpot drop comes after the rake and goes to a separate fund. housesim has no setting for another way.
    game: poker
    citation: N.J.A.C. 13:69F-14.19
    evidence: primary

  - says: A mismatch of over $25 between a table's opener and its last closer is reported.
    citation: N.J.A.C. 13:69D-1.21(e)
    evidence: primary

  - says: A table may not have both a bad beat payout and a high hand payout.
    game: poker
    citation: N.J.A.C. 13:69F-14.19(a)
    evidence: primary

  - says: A-2-3 is the lowest straight, and the suits are equal. housesim has no setting for another order.
    game: three-card-poker
    citation: N.J.A.C. 13:69F-20.3
    evidence: primary

  - says: >-
      A sign at the table explains the $5,000 payout limit of 13:69F-16.12. That section was not read, so what the
      limit applies to is not known.
    game: caribbean-stud
    citation: N.J.A.C. 13:69E-1.13G(c)
    evidence: primary
