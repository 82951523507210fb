# Ante Bonus 5-4-1. Odds are net winnings per unit of the Ante.
version: 1
wager: ante_bonus
# Reports quote the source below. If you change the odds, change or remove the source too.
source: Massachusetts' basic table (Massachusetts Gaming Commission, Three Card Poker rules); Pennsylvania table A (58 Pa. Code 649a.12)

straight_flush: 5 to 1
three_of_a_kind: 4 to 1
straight: 1 to 1
