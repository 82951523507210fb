# The AA Bonus, in Casino Hold'em, is on the player's two cards and the flop.
# Odds are net winnings per unit of the bet.
version: 1
wager: aa_bonus
# Reports quote the source below. If you change the odds, change or remove the source too.
source: The usual table; not checked against any regulation

royal_flush: 100 to 1
straight_flush: 50 to 1
four_of_a_kind: 40 to 1
full_house: 30 to 1
flush: 20 to 1
straight: 7 to 1
three_of_a_kind: 7 to 1
two_pair: 7 to 1
pair_of_aces: 7 to 1
