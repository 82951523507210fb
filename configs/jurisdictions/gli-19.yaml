# What the GLI-19 standard asks of the math of a house-banked game that is played online. It is a test lab's standard,
# and binds a table only where a regulator adopts it.
# To make your own pack, copy this with "housesim init jurisdictions/gli-19" and edit the copy.
# "evidence" is primary where the rule's own text was read, and secondary where an account of it was.

version: 1
name: GLI-19
currency: USD

rules:
  - id: minimum-return
    game: any-house-game
    says: Every wager returns at least 75%, at best play and with the jackpot at its lowest.
    kind: minimum-return
    wager: all
    min: 75%
    citation: GLI-19 v3.0, 4.7.1
    evidence: primary

  - id: top-award
    game: any-house-game
    says: The top advertised award comes at least once in 100 million games, or else its odds are shown to the player.
    kind: top-award
    wager: all
    one_in: 100,000,000
    rarer: unknown
    citation: GLI-19 v3.0, 4.7.3
    evidence: primary

# Duties that no config can show to be met. A report lists them, and does not judge them.
notes:
  - says: The operator keeps a PAR sheet and a dated history of changes, and compares the actual return with the theory.
    game: any-house-game
    citation: GLI-19 v3.0, A.6.1, A.6.2
    evidence: primary
