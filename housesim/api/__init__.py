"""Joins configs, games and reports into commands."""
