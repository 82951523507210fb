# The fixed prizes of a progressive. "For 1" includes the bet, which is never handed back.
# A-K-Q of spades wins the meter instead; that and the envy prizes are set under rules.progressive.
version: 1
wager: progressive
# Reports quote the source. If you change the odds, change or remove it too.
source: Illustrative, after a form played in Nevada

mini_royal: 500 for 1
straight_flush: 70 for 1
three_of_a_kind: 60 for 1
straight: 6 for 1
