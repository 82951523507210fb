# The fixed prizes of a progressive. Odds "for 1" include the bet, which is not returned separately.
# A-K-Q of spades wins the meter instead. Set the meter and the envy prizes in the config, under rules.progressive.
version: 1
wager: progressive
# Reports quote the source below. If you change the odds, change or remove the source too.
source: Illustrative, after a form played in Nevada

mini_royal: 500 for 1
straight_flush: 70 for 1
three_of_a_kind: 60 for 1
straight: 6 for 1
