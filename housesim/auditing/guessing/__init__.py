"""Writes a columns file with the best guess at a sheet that was not understood."""
