# The poker room's posted rake.
game: poker
rake: {percent: 10, cap: 3}
jackpot: {drop: 1}
