# The Blind of Ultimate Texas Hold'em, when the player beats the dealer. On any other win it pushes.
# Odds are net winnings per unit of the bet.
version: 1
wager: blind
# Reports quote the source below. If you change the odds, change or remove the source too.
source: 58 Pa. Code 653a.12, Blind table B

royal_flush: 500 to 1
straight_flush: 50 to 1
four_of_a_kind: 10 to 1
full_house: 3 to 1
flush: 3 to 2
straight: push
