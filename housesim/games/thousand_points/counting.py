"""Adds up the outcomes of some matches."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from housesim.engine.chunks import Tally
from housesim.games.thousand_points.settings import Settings
from housesim.games.thousand_points.settlement import settle
from housesim.games.thousand_points.terms import PLAYERS, POINT_STEP

_TOTALS = ("thrown_in", "is_cut_short", "cards_counted", "points_left", "scores", "purses", "fee_box")
_RATIOS = {
    "results": "played",
    "plays": "played",
    "taken": "played",
    "role_wins": "role_deals",
    "role_gains": "role_deals",
    "role_firsts": "role_deals",
    "bids_made": "bids",
    "bid_points": "bids",
    "doubles_made": "doubles",
    "wins": "matches",
    "points_won": "matches",
    "net": "matches",
}
MOMENTS = ("top", "bottom", "top_squared", "bottom_squared", "products")


def tally_of(outcomes: NDArray[Any], settings: Settings) -> Tally:
    """Each ratio keeps its sums over matches, which are independent where the deals of one are not."""
    settled, matches = settle(settings, outcomes["scores"]), len(outcomes)
    by_match = {name: outcomes[name].reshape(matches, -1) for name in outcomes.dtype.names or ()}
    scores, leaders = by_match["scores"], settled.leads.sum(axis=1)
    by_match |= {
        "matches": np.ones((matches, 1), np.int64),
        "played": by_match["deals"] - by_match["thrown_in"],
        "wins": settled.leads.astype(np.int64),
        "points_won": PLAYERS * scores - scores.sum(axis=1, keepdims=True),
        # The square of an amount can pass 64 bits.
        "net": (settled.received - settled.paid - settings.seat_fee).astype(object),
    }
    tally = {name: by_match[name].sum(axis=0) for name in _TOTALS}
    for name, over in _RATIOS.items():
        top, bottom = np.broadcast_arrays(by_match[name], by_match[over])
        sums = (top, bottom, top * top, bottom * bottom, top * bottom)
        tally |= {f"{name}:{moment}": each.sum(axis=0) for moment, each in zip(MOMENTS, sums, strict=True)}
    steps = settled.points_owed // POINT_STEP
    return tally | {
        "hands": by_match["deals"].sum(axis=0),
        "paid": settled.paid.sum(axis=0),
        "received": settled.received.sum(axis=0),
        "length": np.bincount(by_match["played"][:, 0]),
        "owed": np.bincount(steps[~settled.leads]),
        **{f"won_by_{tied}": np.bincount(steps.sum(axis=1)[leaders == tied]) for tied in range(1, PLAYERS + 1)},
    }
