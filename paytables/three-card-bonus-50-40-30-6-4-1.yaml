# The Three Card Bonus is on the player's cards in Let It Ride, and on the board in Mississippi Stud.
# Odds are net winnings per unit of the bet.
version: 1
wager: three_card_bonus
# Reports quote the source below. If you change the odds, change or remove the source too.
source: Illustrative; not known to be approved anywhere

mini_royal: 50 to 1
straight_flush: 40 to 1
three_of_a_kind: 30 to 1
straight: 6 to 1
flush: 4 to 1
pair: 1 to 1
