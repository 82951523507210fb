"""Turns the final scores of Thousand Points matches into payments between the players."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from housesim.games.thousand_points.settings import Settings, TiedLeaders


@dataclass(frozen=True)
class Settlement:
    """The payments that end some matches, before the seat fee. Each array has a row per match and a column per seat."""

    leads: NDArray[Any]
    """Whether the seat has the top score."""
    points_owed: NDArray[Any]
    paid: NDArray[Any]
    received: NDArray[Any]


def settle(settings: Settings, scores: ArrayLike) -> Settlement:
    """Settle the final scores of one match or many.

    Each other player owes the leader the difference. Odd cents go to tied leaders in the order of their seats.
    """
    totals = np.atleast_2d(scores)
    behind = totals.max(axis=1, keepdims=True) - totals
    leads = behind == 0
    leaders = leads.sum(axis=1, keepdims=True)
    owed = behind if settings.rules.tied_leaders is TiedLeaders.SHARE else behind * leaders
    paid = owed * settings.stake_per_point
    share, odd = np.divmod(paid.sum(axis=1, keepdims=True), leaders)
    return Settlement(leads, owed, paid, leads * (share + (leads.cumsum(axis=1) <= odd)))
