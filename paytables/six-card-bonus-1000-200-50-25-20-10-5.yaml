# Six Card Bonus, on the best five of the player's and the dealer's six cards.
# Odds are net winnings per unit of the bet.
version: 1
wager: six_card_bonus
# Reports quote the source. If you change the odds, change or remove it too.
source: Illustrative; not known to be approved anywhere

royal_flush: 1,000 to 1
straight_flush: 200 to 1
four_of_a_kind: 50 to 1
full_house: 25 to 1
flush: 20 to 1
straight: 10 to 1
three_of_a_kind: 5 to 1
