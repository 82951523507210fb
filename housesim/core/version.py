"""The version of housesim."""

__version__ = "0.2.0"
