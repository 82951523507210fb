# Trips, in Ultimate Texas Hold'em, is on the best five of the player's cards and the board.
# Odds are net winnings per unit of the bet.
version: 1
wager: trips
# Reports quote the source below. If you change the odds, change or remove the source too.
source: 58 Pa. Code 653a.12, Trips table C

royal_flush: 50 to 1
straight_flush: 40 to 1
four_of_a_kind: 30 to 1
full_house: 8 to 1
flush: 7 to 1
straight: 4 to 1
three_of_a_kind: 3 to 1
