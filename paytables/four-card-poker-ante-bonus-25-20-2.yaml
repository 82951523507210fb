# The Ante Bonus of Four Card Poker is paid on a hand that is played, even if the dealer wins.
# Odds are net winnings per unit of the bet.
version: 1
wager: ante_bonus
# Reports quote the source below. If you change the odds, change or remove the source too.
source: The usual table; not checked against any regulation

four_of_a_kind: 25 to 1
straight_flush: 20 to 1
three_of_a_kind: 2 to 1
