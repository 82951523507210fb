"""The log of a house-banked table: one row for each seat in each hand."""
