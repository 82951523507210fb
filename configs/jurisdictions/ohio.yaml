# Ohio's rule on rounding a payout. Its paytables are not known to housesim.
# To make your own pack, copy this with "housesim init jurisdictions/ohio" and edit the copy.
# "evidence" is primary where the rule's own text was read, and secondary where an account of it was.

version: 1
name: Ohio

rules:
  - id: rounding
    game: any-house-game
    says: A payout that the chips cannot make is rounded up to the next chip.
    kind: setting
    setting: rules.rounding.direction
    must_be: up
    only_with_fractional_odds: true    # whole odds are never rounded
    citation: OAC 3772-11-04(C)
    evidence: primary
