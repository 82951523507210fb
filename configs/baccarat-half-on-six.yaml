# Baccarat with no commission, in which a Banker bet is paid half when the Banker wins with a 6.

version: 1
extends: baccarat
name: Baccarat, half on six

rules:
  banker: half-on-six
