# Pair Plus 40-30-6-3-1. Odds are net winnings per unit of the bet.
version: 1
wager: pair_plus
# Reports quote the source below. If you change the odds, change or remove the source too.
source: Pennsylvania table C (58 Pa. Code 649a.12); France (Arrêté du 14 mai 2007, article 55-21)

straight_flush: 40 to 1
three_of_a_kind: 30 to 1
straight: 6 to 1
flush: 3 to 1
pair: 1 to 1
