# Washington's rules for Three Card Poker and blackjack, for the payout cap of any house game, and for poker rooms.
# To make your own pack, copy this with "housesim init jurisdictions/washington" and edit the copy.
# "evidence" is primary where the rule's own text was read, and secondary where an account of it was.

version: 1
name: Washington
currency: USD

rules:
  - id: pair-plus-on-fold
    game: three-card-poker
    says: Pair Plus is lost on a fold.
    kind: setting
    wager: pair_plus
    setting: rules.on_fold.pair_plus
    must_be: forfeited
    citation: Light & Wonder's packet on file with the Gambling Commission, pages 7-9
    evidence: secondary

  - id: ante-bonus-payouts
    game: three-card-poker
    says: The approved Ante Bonus paytables are not known.
    kind: unknown
    about: ante_bonus

  - id: pair-plus-payouts
    game: three-card-poker
    says: The approved Pair Plus paytables are not known.
    kind: unknown
    about: pair_plus

  - id: payout-cap
    game: any-house-game
    says: >-
      A cap on a deal's total payout is at least the greatest bet times the top odds, counted up to 50 to 1.
      Where the top odds are under 50 to 1, there is no cap.
    kind: payout-cap
    odds_counted_up_to: 50
    no_cap_under: 50
    citation: WAC 230-15-490
    evidence: primary

  - id: rake
    game: poker
    says: >-
      A table takes one kind of fee at a time: up to 10% of a hand's wagers, $1 from each player for a hand,
      or $10 from each player for an hour.
    kind: rake
    methods: {percentage: 10%, incremental: 10%, per-hand: $1, time: $10}
    complete: true
    citation: WAC 230-15-080
    evidence: primary

  - id: payout-cap-scope
    game: any-house-game
    says: A cap may not span different types of odds-based prize.
    kind: cap-scope
    citation: WAC 230-15-490(3)(a)
    evidence: primary

  - id: blackjack-decks
    game: blackjack
    says: Blackjack is dealt from at most eight decks.
    kind: setting
    setting: rules.decks
    max: 8
    citation: Washington State Gambling Commission, Blackjack rules (2018), 1, 7
    evidence: primary

# Duties that no config can show to be met. A report lists them, and does not judge them.
notes:
  - says: Only a Class F or a house-banked licensee may take a rake, or charge by the hand.
    game: poker
    citation: WAC 230-15-080
    evidence: primary

  - says: The licensee posts what a blackjack pays, and how a payout is rounded.
    game: blackjack
    citation: Washington State Gambling Commission, Blackjack rules (2018), 1, 7
    evidence: primary
