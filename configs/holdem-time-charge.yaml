# The bundled holdem table with a time charge in place of its rake.
# Compare the two with "housesim compare holdem holdem-time-charge".

version: 1
extends: holdem
name: No-limit hold'em, $1/$2, time charge

rake:
  method: time
  fee: 6         # charged to each player at the start of each period
  minutes: 30
