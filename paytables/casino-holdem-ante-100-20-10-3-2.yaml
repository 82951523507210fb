# The Ante of Casino Hold'em, when it wins. Any other win pays 1 to 1.
# Odds are net winnings per unit of the bet.
version: 1
wager: ante
# Reports quote the source below. If you change the odds, change or remove the source too.
source: The usual table; not checked against any regulation

royal_flush: 100 to 1
straight_flush: 20 to 1
four_of_a_kind: 10 to 1
full_house: 3 to 1
flush: 2 to 1
