# The Ante and each street's bet in Mississippi Stud. A pair of sixes to tens pushes.
# Odds are net winnings per unit of the bet.
version: 1
wager: main
# Reports quote the source below. If you change the odds, change or remove the source too.
source: 58 Pa. Code 655a.12(a)

royal_flush: 500 to 1
straight_flush: 100 to 1
four_of_a_kind: 40 to 1
full_house: 10 to 1
flush: 6 to 1
straight: 4 to 1
three_of_a_kind: 3 to 1
two_pair: 2 to 1
jacks_or_better: 1 to 1
