# The United Kingdom. Only guidance on monitoring is known to housesim, so every table is not checked.
# To make your own pack, copy this with "housesim init jurisdictions/united-kingdom" and edit the copy.
# "evidence" is primary where the rule's own text was read, and secondary where an account of it was.

version: 1
name: United Kingdom

# Duties that no config can show to be met. A report lists them, and does not judge them.
notes:
  - says: >-
      A remote operator compares the actual return with the designed one, within a band that narrows with the square
      root of the number of hands. The guidance is not for tables in a casino.
    citation: UK Gambling Commission, guidance on live return-to-player monitoring
    evidence: primary
