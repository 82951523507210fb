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
