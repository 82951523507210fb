# Each bet that rides in Let It Ride.
# Odds are net winnings per unit of the bet.
version: 1
wager: main
# Reports quote the source below. If you change the odds, change or remove the source too.
source: Illustrative; not known to be approved anywhere

royal_flush: 500 to 1
straight_flush: 100 to 1
four_of_a_kind: 25 to 1
full_house: 15 to 1
flush: 10 to 1
straight: 5 to 1
three_of_a_kind: 3 to 1
two_pair: 2 to 1
tens_or_better: 1 to 1
