# Prime wins if the player's three cards are all one color, and pays more if the dealer's three are that color too.
# Odds are net winnings per unit of the bet.
version: 1
wager: prime
# Reports quote the source below. If you change the odds, change or remove the source too.
source: Illustrative; not known to be approved anywhere

six_same_color: 4 to 1
three_same_color: 3 to 1
