"""Runs the command line, for `python -m housesim`."""

from housesim.cli import main

main()
