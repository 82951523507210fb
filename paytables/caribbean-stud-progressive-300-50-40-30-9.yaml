# The fixed prizes of a five-card progressive. A royal flush wins the meter, and a straight flush a tenth of it.
# Odds "for 1" include the bet, which is not returned separately.
version: 1
wager: progressive
# Reports quote the source below. If you change the odds, change or remove the source too.
source: Illustrative; not known to be approved anywhere

four_of_a_kind: 300 for 1
full_house: 50 for 1
flush: 40 for 1
straight: 30 for 1
three_of_a_kind: 9 for 1
