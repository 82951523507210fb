# A six-deck table that pays 6 to 5 on a blackjack, and whose dealer hits soft 17. It offers no even money.

version: 1
extends: blackjack
name: Blackjack, 6 to 5

rules:
  blackjack_pays: 6:5
  dealer_hits_soft_17: true
