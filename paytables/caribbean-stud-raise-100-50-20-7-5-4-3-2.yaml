# The Raise of Caribbean Stud, when it beats a dealer who qualifies. Any other win pays 1 to 1.
# Odds are net winnings per unit of the bet.
version: 1
wager: raise
# Reports quote the source below. If you change the odds, change or remove the source too.
source: The usual table; not checked against any regulation

royal_flush: 100 to 1
straight_flush: 50 to 1
four_of_a_kind: 20 to 1
full_house: 7 to 1
flush: 5 to 1
straight: 4 to 1
three_of_a_kind: 3 to 1
two_pair: 2 to 1
