"""The command line: a thin shell over the Python API."""

from housesim.cli.shell import main

__all__ = ["main"]
