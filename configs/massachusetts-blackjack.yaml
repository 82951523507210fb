# A blackjack table under the Massachusetts rules. Splitting to four hands needs a table of six boxes or fewer.
# It offers no side bet, since the rule pack does not know their paytables.

version: 1
extends: blackjack
name: Blackjack, Massachusetts
jurisdiction: massachusetts

rules:
  boxes: 6

paytables:
  twenty_one_plus_three: none
  perfect_pairs: none
  lucky_ladies: none
