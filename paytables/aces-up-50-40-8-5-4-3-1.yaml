# Aces Up, in Four Card Poker, is on the best four of the player's five cards.
# Odds are net winnings per unit of the bet.
version: 1
wager: aces_up
# Reports quote the source below. If you change the odds, change or remove the source too.
source: Illustrative; not known to be approved anywhere

four_of_a_kind: 50 to 1
straight_flush: 40 to 1
three_of_a_kind: 8 to 1
flush: 5 to 1
straight: 4 to 1
two_pair: 3 to 1
pair_of_aces: 1 to 1
