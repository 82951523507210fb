# A progressive with three meters, a reserve and fixed prizes, shared by four tables of Three Card Poker.
# It is settled on the player's three cards and two extra ones. The fixed prizes are those published for the
# Millionaire Progressive. The seeds and the contributions are illustrative.

version: 1
game: three-card-poker
name: Three Card Poker with three meters (illustrative)
currency: USD

rules:
  progressive:
    bet: $5
    tables: 4    # tables like this one that feed the same meters
    meters:
      mega: {seed: "$1,000,000", contribution: 10.5%, reserve: 2%}
      major: {seed: "$10,000", contribution: 4.25%}
      minor: {seed: "$2,500", contribution: 2.75%}

paytables:
  ante_bonus: ante-bonus-5-4-1

side_bets:
  five_card_jackpot:
    name: Five Card Jackpot
    extra_cards: 2
    cards: [player, extra]
    ranking: five-card
    lines:
      - {name: Royal flush in spades, hand: royal_flush, suit: spades, pays: 100% of mega meter}
      - {hand: royal_flush, pays: 100% of major meter}
      - {hand: straight_flush, pays: 100% of minor meter}
      - {hand: four_of_a_kind, pays: "$1,500"}
      - {hand: full_house, pays: $250}
      - {hand: flush, pays: $200}
      - {hand: straight, pays: $150}

seats:
  - {bets: {ante: 10, five_card_jackpot: 5}, count: 3}

simulation:
  hands: 10,000,000
  seed: 1
