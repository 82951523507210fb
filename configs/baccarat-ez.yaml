# EZ baccarat. There is no commission, and a Banker bet pushes when the Banker wins with a three-card 7.

version: 1
extends: baccarat
name: EZ Baccarat

rules:
  banker: ez

seats:
  - bets: {banker: 100, dragon_7: 5, panda_8: 5}
