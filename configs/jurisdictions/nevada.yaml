# Nevada. None of its limits is known to housesim, so every table is not checked.
# To make your own pack, copy this with "housesim init jurisdictions/nevada" and edit the copy.
# "evidence" is primary where the rule's own text was read, and secondary where an account of it was.

version: 1
name: Nevada

rules:
  - id: rake
    game: poker
    says: The limits on a rake are not known.
    kind: unknown
    about: rake

# What "housesim revenue" counts, and the tax on it. The treatment of coupons is not known.
revenue:
  formula:
    says: Gross revenue counts credit when it is repaid, and leaves out baccarat commission that is not collected.
    citation: NRS 463.0161
    evidence: primary
  credit:
    treatment: when-repaid
    says: Credit is revenue when it is repaid.
    citation: NRS 463.0161
    evidence: primary
  tournament_losses:
    treatment: not-deducted
    says: A tournament's prizes are deducted only up to its entry money.
    citation: NRS 463.0161
    evidence: primary
  taxes:
    - name: License fee
      base: all-gaming-revenue
      brackets:
        - {up_to: 50000, rate: 3.5%}
        - {up_to: 134000, rate: 4.5%}
        - {rate: 6.75%}
      says: Each month, 3.5% of the first $50,000 of gross revenue, 4.5% up to $134,000, and 6.75% above that.
      citation: NRS 463.370
      evidence: primary
