# Iowa's rules on a cap on payouts. Its paytables are not known to housesim.
# To make your own pack, copy this with "housesim init jurisdictions/iowa" and edit the copy.
# "evidence" is primary where the rule's own text was read, and secondary where an account of it was.

version: 1
name: Iowa
currency: USD

rules:
  - id: payout-cap
    game: any-house-game
    says: A cap on a round's payouts is at least the greater of $25,000 and the top award at the minimum bet.
    kind: cap-amount
    at_least: $25,000
    citation: IAC 491-11.7(2)(c)
    evidence: primary

  - id: payout-cap-scope
    game: any-house-game
    says: A cap applies only to payouts at odds over 50 to 1, and the winners share it pro rata.
    kind: cap-scope
    citation: IAC 491-11.7(2)(c)
    evidence: primary
