# Ante Bonus 4-3-1. Odds are net winnings per unit of the Ante.
version: 1
wager: ante_bonus

straight_flush: 4 to 1
three_of_a_kind: 3 to 1
straight: 1 to 1
