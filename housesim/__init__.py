"""Exact math, simulation and reconciled payout reports for casino house games.

The names in `__all__` are the public API. Every submodule is internal, and may change in any release.
"""

from housesim.api.commands import (
    audit,
    check,
    compare,
    design,
    edge,
    icm,
    rake,
    replay,
    revenue,
    risk,
    run,
    selftest,
    settle,
    sweep,
    verify,
)
from housesim.api.result import Result
from housesim.core.errors import InputError
from housesim.core.turn import Turn
from housesim.core.version import __version__

__all__ = [
    "InputError",
    "Result",
    "Turn",
    "__version__",
    "audit",
    "check",
    "compare",
    "design",
    "edge",
    "icm",
    "rake",
    "replay",
    "revenue",
    "risk",
    "run",
    "selftest",
    "settle",
    "sweep",
    "verify",
]
