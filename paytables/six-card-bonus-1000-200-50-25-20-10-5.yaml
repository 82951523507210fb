# The Six Card Bonus pays on the best five-card hand from the player's three cards and the dealer's three.
# Odds are net winnings per unit of the bet.
version: 1
wager: six_card_bonus
# Reports quote the source below. If you change the odds, change or remove the source too.
source: Illustrative; not known to be approved anywhere

royal_flush: 1,000 to 1
straight_flush: 200 to 1
four_of_a_kind: 50 to 1
full_house: 25 to 1
flush: 20 to 1
straight: 10 to 1
three_of_a_kind: 5 to 1
