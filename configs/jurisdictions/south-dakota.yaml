# South Dakota's limit on a poker rake.
# To make your own pack, copy this with "housesim init jurisdictions/south-dakota" and edit the copy.
# "evidence" is primary where the rule's own text was read, and secondary where an account of it was.

version: 1
name: South Dakota

rules:
  - id: rake
    game: poker
    says: The rake is at most 10% of a hand's wagers.
    kind: rake
    methods: {percentage: 10%, incremental: 10%}
    complete: false    # whether a seat may be charged a fee is not known
    citation: ARSD 20:18:16:16
    evidence: primary
