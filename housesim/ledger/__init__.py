"""Accounts, transfers and reconciliation, in integers."""
