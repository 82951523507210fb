# The rules for the audit of the example log and count sheet.
extends: massachusetts
name: Three Card Poker, as approved
audit:
  gaming_day_starts: "06:00"
  shifts: {day: "06:00", swing: "14:00", grave: "22:00"}
