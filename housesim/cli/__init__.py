"""The command line: a thin shell over the Python API."""

from housesim.cli import (
    compliance,  # noqa: F401 (it adds its commands)
    icm,  # noqa: F401 (it adds its command)
    risks,  # noqa: F401 (it adds its command)
    verification,  # noqa: F401 (it adds its commands)
)
from housesim.cli.shell import main

__all__ = ["main"]
