"""Exact math, simulation and reconciled payout reports for casino house games.

The names in `__all__`, and `list`, are the public API. Every submodule is internal, and may change in any release.
"""

from housesim.api.commands import (
    audit,
    check,
    compare,
    design,
    edge,
    icm,
    init,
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
from housesim.api.commands import list_bundled as _list_bundled
from housesim.api.result import Result
from housesim.core.errors import InputError
from housesim.core.progress import Cancelled, Estimate, Progress
from housesim.core.turn import Turn
from housesim.core.version import __version__
from housesim.web import serve

# Not in `__all__`, so that `from housesim import *` leaves Python's own `list` alone.
list = _list_bundled

__all__ = [
    "Cancelled",
    "Estimate",
    "InputError",
    "Progress",
    "Result",
    "Turn",
    "__version__",
    "audit",
    "check",
    "compare",
    "design",
    "edge",
    "icm",
    "init",
    "rake",
    "replay",
    "revenue",
    "risk",
    "run",
    "selftest",
    "serve",
    "settle",
    "sweep",
    "verify",
]
