# Macau's rules on what baccarat's Banker bet pays. An amendment of 2009 was not read.
# To make your own pack, copy this with "housesim init jurisdictions/macau" and edit the copy.
# "evidence" is primary where the rule's own text was read, and secondary where an account of it was.

version: 1
name: Macau

rules:
  - id: banker
    game: baccarat
    says: A winning Banker bet pays a commission, or else pays none and is paid half on a 6.
    kind: setting
    setting: rules.banker
    must_be: [commission, half-on-six]
    citation: Despacho 55/2004, article 18, as amended by 73/2005
    evidence: primary

  - id: commission
    game: baccarat
    says: The commission is 5% of a Banker win.
    kind: setting
    setting: rules.commission
    must_be: 5%
    only_if: {rules.banker: commission}
    citation: Despacho 55/2004, article 18, as amended by 73/2005
    evidence: primary

notes:
  - says: These rules were amended again in 2009, and that text was not read.
    game: baccarat
    citation: Despacho 55/2004, article 18, as amended by 73/2005
    evidence: primary
