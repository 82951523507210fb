# Maryland. Only duties of monitoring are known to housesim, so every table is not checked.
# To make your own pack, copy this with "housesim init jurisdictions/maryland" and edit the copy.
# "evidence" is primary where the rule's own text was read, and secondary where an account of it was.

version: 1
name: Maryland

# Duties that no config can show to be met. A report lists them, and does not judge them.
notes:
  - says: >-
      Drop, win and hold are reported by table for the day, the month and the year to date, and what lies outside a
      95% interval is investigated.
    citation: COMAR 36.05.03.25
    evidence: primary

  - says: A shuffler passes a chi-square test at 95%.
    citation: COMAR 36.05.02.17
    evidence: primary
