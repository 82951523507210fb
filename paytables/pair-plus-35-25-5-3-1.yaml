# Pair Plus 35-25-5-3-1. Odds are net winnings per unit of the bet.
version: 1
wager: pair_plus
# Reports quote the source below. If you change the odds, change or remove the source too.
source: The lowest table that Massachusetts permits (Massachusetts Gaming Commission, Three Card Poker rules)

straight_flush: 35 to 1
three_of_a_kind: 25 to 1
straight: 5 to 1
flush: 3 to 1
pair: 1 to 1
