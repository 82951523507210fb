# Pair Plus 35-25-6-4-1. Odds are net winnings per unit of the bet.
version: 1
wager: pair_plus
# Reports quote the source below. If you change the odds, change or remove the source too.
source: Pennsylvania table A (58 Pa. Code 649a.12)

straight_flush: 35 to 1
three_of_a_kind: 25 to 1
straight: 6 to 1
flush: 4 to 1
pair: 1 to 1
