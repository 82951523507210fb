"""Chunks, workers and statistics. Nothing here knows any particular game."""
