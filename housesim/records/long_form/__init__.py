"""Sheets with a row for each wager or transaction, whose rows are joined before a reader sees them."""
