# Prime: the player's three cards are of one color, or the dealer's are of that color too.
# Odds are net winnings per unit of the bet.
version: 1
wager: prime
# Reports quote the source. If you change the odds, change or remove it too.
source: Illustrative; not known to be approved anywhere

six_same_color: 4 to 1
three_same_color: 3 to 1
