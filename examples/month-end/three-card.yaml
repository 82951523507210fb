# The approved rules of Three Card Poker, and the casino's clock.
extends: massachusetts
audit:
  gaming_day_starts: "08:00"
  shifts: {day: "08:00", night: "20:00"}
  tables_without_hands: [Blackjack, Roulette]
  house_edges: {Roulette: 5.26%}
  closed:
    - {tables: [TC1, CS1], until: 2026-02-28}
